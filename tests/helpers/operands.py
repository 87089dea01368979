"""Random programs that give an operator a lambda made of the built-ins, and a way to run them.

The writer knows the type and shape of each expression, so that most programs succeed. It sometimes
asks for the wrong shape on purpose, or lets a shape depend on the data.
"""

import random
import re
from math import prod

from running import new_interpreter

from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.text.printing import text_of
from xetal.language.values.arrays import shape_of

INT, FLOAT, CHAR = "Int", "Float", "Char"
USUAL = {
    INT: "0 1 1 2 2 3 4 5 7 -1 -3 12".split(),
    FLOAT: "0.0 1.0 0.1 0.7 2.5 -1.5 3.3 -0.3 100.25 1e-3".split(),
    CHAR: list("abcz A"),
}
EXTREME = {
    INT: [str(n) for n in (2**63 - 1, -(2**63), 2**62, -(2**62), 2**53 + 1, 2**31, 3037000500)],
    FLOAT: "-0.0 -0.0 nan inf -inf 1e308 -1e308 5e-324 1e16 710.0".split(),
    CHAR: list("é字"),
}
PRELUDE = """"nn:" u_se< "NN"
"a:" u_se< "Arrays"
"g:" u_se< "Grad"
u:t_wice := { f_ x -> f_ f_ x }
u:w_hen := { c ~yes ~no -> c ? yes; no }
u:l_ater := { ~x -> n := 0; { @ -> x } }
u:f_ib := { n -> n < 2 ? n; (u:f_ib n - 1) + u:f_ib n - 2 }
u:g_cd := { a b -> b = 0 ? a; b u:g_cd a m_od b }
u:s_um := { n x -> n < 1 ? x; x + (n - 1) u:s_um x }
count! := 0
"""

# In a form, $ has the result's type and shape. I, F, N and C are an Int, a Float, either, and a
# Char of its shape. In lower case they are scalars, and % is a scalar of the result's type.
ON_ANYTHING = """
i_d $ ¦ $ l_eft I ¦ F r_ight $ ¦ r_ev $ ¦ i o_- $ ¦ 1 o_- $ ¦ d_isclose e_nclose $ ¦ m_ix e_nclose $
{ (p, _) -> p } ($, N) ¦ { (_, (q, _)) -> q } (C, ($, i)) ¦ (u:l_ater $)_ @ ¦ 'r_ev u:t_wice $
$ (u:w_hen i > i)_ $ ¦ 'r_ev 'i_d c_ompose $ ¦ I 'l_eft s_wap $ ¦ 3 'r_ev p_ower $
(I > I) a:c_hoose ($, $) ¦ (i > i) a:c_hoose ($, $) ¦ 'r_ight s_\\ $ ¦ 'l_eft s_\\ $
"""
ON_NUMBERS = """
$ + $ ¦ $ - $ ¦ $ * $ ¦ % + $ ¦ $ - % ¦ $ * % ¦ $ m_ax $ ¦ $ m_in $ ¦ % m_ax $ ¦ n_eg $ ¦ a_bs $
'+ s_\\ $ ¦ '- s_\\ $ ¦ '* s_\\ $ ¦ 'm_ax s_\\ $ ¦ 'm_in s_\\ $ ¦ $ '+ e_ach $ ¦ 'n_eg e_ach $
(i m_od 4) u:s_um $ ¦ (i m_od 3) 'n_eg p_ower $
"""
ON_KIND = {
    INT: """
$ d_iv 3 ¦ $ m_od 4 ¦ $ d_iv $ ¦ $ m_od 1 + a_bs $ ¦ $ ^ 2 ¦ 2 ^ $ ¦ f_loor N ¦ c_eiling F
I < I ¦ F <= F ¦ C > C ¦ F >= f ¦ I = I ¦ F != F ¦ C = c ¦ F e_q~ F ¦ (I > i) & F < f
(C = C) | I < I ¦ n_ot I > i ¦ I m_ember? 1 2 3 ¦ "abc" i_ndexOf C ¦ (r_avel I) i_ndexOf I
F m_ember? F ¦ '!= s_\\ I > i ¦ '< s_\\ I > i ¦ a:m_issing? F
""",
    FLOAT: """
f_loat I ¦ f_loat I > i ¦ $ / 3.0 ¦ $ / $ ¦ I / 7 ¦ $ ^ 2.0 ¦ (a_bs $) ^ $ ¦ e_xp N ¦ e_xpm1 N
l_og 1.0 + a_bs $ ¦ l_og N ¦ l_og1p a_bs $ ¦ s_qrt a_bs N ¦ s_in N ¦ c_os N ¦ a_tan N ¦ t_anh N
e_rf N ¦ e_rfc N ¦ $ * p_i @ ¦ nn:r_elu $ ¦ f nn:l_eaky $ ¦ nn:s_igmoid N ¦ nn:t_anh $
nn:s_oftmax N ¦ nn:l_ogSoftmax $ ¦ 1 a:r_ound N ¦ f a:f_ill $ ¦ '/ s_\\ 1.0 + a_bs $
""",
    CHAR: "",
}
ON_ARRAYS = """
s_ort $ ¦ (g_rade $) s_elect $ ¦ $ a_mend (1, %) ¦ $ a_mend (1 + i m_od LENGTH, %)
$ a_mend (i, %) ¦ $ a_mend (1 1, %) ¦ LENGTH t_ake i d_rop $ ¦ LENGTH t_ake u_nique $
LENGTH t_ake (i m_od 3) r_eplicate $ ¦ 1 d_rop % c_at $ ¦ -1 d_rop $ c_at % ¦ -1 o_-_RANK $
r_ev_RANK $ ¦ 1 'r_ev r_ank $ ¦ 1 's_ort r_ank $ ¦ (SHAPE) r_equireShape $ ¦ o_\\ o_\\ $
3 '{ v -> v a_mend (LENGTH, f_irst r_avel v) } p_ower $ ¦ $ 'r_ight a:r_ows $
"""
ON_SCALARS = {
    INT: "u:f_ib $ m_od 6 ¦ $ u:g_cd $ ¦ t_ally f_ormat $ ¦ $ s_elect 5 6 7 8 9",
    FLOAT: "f_irst n_umbers f_ormat $ ¦ (1 + i m_od 3) s_elect 0.5 -0.0 2.0",
    CHAR: 'f_irst f_ormat n ¦ f_irst r_avel d_isplay i ¦ (1 + i m_od 3) s_elect "xyz"',
}
# These take a vector V of the result's type, or J of Ints, or G of Floats, all of one length.
FROM_VECTORS = {
    INT: """
t_ally J ¦ f_irst s_hape G ¦ nn:a_rgmax G ¦ nn:a_rgmax J ¦ J m_atch J ¦ G m_atch G ¦ 3 d_ecode J
f_irst g_rade G ¦ '+ r_/ w_here J > i ¦ '+ r_/ 2 3 4 e_ncode i ¦ '& r_/ J > i ¦ '| r_/ G > f
'+ r_/ r_ange i m_od 4 ¦ '+ r_/ o_ffsets 3 ¦ t_ally (J > i) p_artition G ¦ '+ r_/ G > f
J '+ '= i_nner J ¦ t_ally 'r_ev m_ap J ¦ '= r_/ J ¦ J '+ '* i_nner J > i
""",
    FLOAT: """
G nn:m_se G ¦ (a_bs G) nn:c_rossEntropy a_bs G ¦ '/ r_/ G ¦ f d_ecode G ¦ a:m_eanPresent G
f_irst 3 nn:o_neHot 1 + i m_od 3 ¦ 1 1 nn:a_ccuracy 2 2 r_eshape G ¦ f_irst G nn:b_ias G
f_irst r_avel (2 2 r_eshape G) nn:d_ense 3 2 r_eshape G ¦ f_irst (1, G) nn:a_ddAxis G
1 2 nn:l_ogitLoss 2 3 r_eshape G ¦ f_irst 0.5 nn:d_ropout! G
""",
    CHAR: "f_irst V ¦ f_irst r_ev s_ort V",
}
EFFECTS = """
p_rint! $ ¦ $ l_eft r_oll! 6 ¦ { x -> count! := count! + 1; x } $ ¦ $ l_eft count!
{ x -> y! := x; y! := r_ev y!; y! } $ ¦ '{ @ -> $ } []T_RAP '{ e -> []R_ECOVER $ }
"""
HOLE = re.compile(r"(?<![^ (])[$%VIFCNJGifcn](?![^ ),])")
CHAINED, TRANSPOSE = "+ + - * m_ax m_in".split(), "o_\\"


def forms(text):
    return [form.strip() for line in text.splitlines() for form in line.split("¦") if form.strip()]


class Writer:
    """`names` maps each variable in sight to its type and shape."""

    def __init__(self, seed, kinds=(INT, FLOAT, CHAR), without=()):
        self.chance, self.kinds, self.without = random.Random(seed), kinds, without
        self.pick, self.made = self.chance.choice, 0
        self.extremes = self.pick([0, 0, 0, 0.02, 0.3])

    def seldom(self, probability):
        return self.chance.random() < probability

    def kind(self):
        return self.pick([*self.kinds, *self.kinds[:2] * 2])

    def length(self):
        return 0 if self.seldom(0.01) else self.pick([1, 2, 2, 3, 3, 4])

    def shape(self, ranks=(0, 1, 1, 2)):
        return tuple(self.length() for _ in range(self.pick(ranks)))

    def name(self):
        self.made += 1
        return f"v{self.made}"

    def data(self, kind, shape):
        count = max(min(prod(shape), 41), 1)
        pools = [EXTREME if self.seldom(self.extremes) else USUAL for _ in range(count)]
        items = [self.pick(pool[kind]) for pool in pools]
        text = f'"{"".join(items)}"' if kind == CHAR else " ".join(items)
        if kind == FLOAT and "n" in text:
            text = f'n_umbers "{text}"'
        elif kind == INT and self.seldom(0.1):
            text = f"0 + 2 < {text}" if self.seldom(0.5) else f"2 < {text}"
        return reshaped(shape, text)

    def leaf(self, kind, shape, names):
        if self.seldom(0.15):
            return self.data(kind, shape)
        fitting = [name for name in names if names[name] == (kind, shape)]
        if fitting and self.seldom(0.8):
            return self.pick(fitting)
        own, own_shape = names[name := self.pick(list(names))]
        if own != kind:
            ints = {INT: name, FLOAT: f"0 + {name} > 0.5", CHAR: f'"ab" i_ndexOf {name}'}[own]
            chars = f'(1 + ({ints}) m_od 3) s_elect "pab"'
            name = {INT: ints, FLOAT: f"0.3 * f_loat {ints}", CHAR: chars}[kind]
        return name if own_shape == shape else reshaped(shape, name)

    def expression(self, kind, shape, names, depth):
        if self.seldom(0.004):
            shape = self.shape()
        if depth <= 0 or self.seldom(0.1):
            return f"({self.leaf(kind, shape, names)})"
        ways = [self.form] * 3 + [self.moved, self.folded, self.called, self.mapped]
        return f"({self.pick(ways)(kind, shape, names, depth - 1)})"

    def form(self, kind, shape, names, depth):
        tables = [ON_ANYTHING, ON_KIND[kind], ON_KIND[kind]]
        tables += [ON_NUMBERS] * 2 if kind != CHAR else []
        tables += [ON_ARRAYS] * 2 if shape else [ON_SCALARS[kind], FROM_VECTORS[kind]]
        table = EFFECTS if self.seldom(0.03) else self.pick(list(filter(None, tables)))
        allowed = [it for it in forms(table) if not any(word in it for word in self.without)]
        form, vector = self.pick(allowed or ["i_d $"]), (self.length(),)
        form = form.replace("LENGTH", str(shape and shape[0])).replace("RANK", str(len(shape)))
        form = form.replace("SHAPE", " ".join(map(str, shape)))
        real = FLOAT if FLOAT in self.kinds else INT
        holes = {"$": (kind, shape), "%": (kind, ()), "V": (kind, vector)}
        for letter, its in zip("IFCN", [INT, FLOAT, CHAR, self.pick([INT, real])], strict=True):
            holes |= {letter: (its, shape), letter.lower(): (its, ())}
        holes |= {"J": (INT, vector), "G": (FLOAT, vector)}
        return HOLE.sub(lambda hole: self.expression(*holes[hole[0]], names, depth), form)

    def moved(self, kind, shape, names, depth):
        def part(its_shape, its_kind=kind):
            return self.expression(its_kind, its_shape, names, depth)

        n, way = self.length(), self.chance.randrange(8 if shape else 3)
        cut = self.chance.randint(1, max(shape[0] - 1, 1)) if shape else 0
        match way:
            case 0:
                return f"f_irst {part((n, *shape))}"
            case 1:
                return f"(1 + {part((), INT)} m_od {n}) s_elect {part((n, *shape))}"
            case 2:
                return f"(1 + {part(shape, INT)} m_od {n}) s_elect {part((n,))}"
            case 3:
                return f"{self.pick(['', '-'])}{shape[0]} t_ake {part((n, *shape[1:]))}"
            case 4:
                return f"{self.pick(['', '-'])}{n} d_rop {part((shape[0] + n, *shape[1:]))}"
            case 5 if shape[0] > 1:
                return f"{part((cut, *shape[1:]))} c_at {part((shape[0] - cut, *shape[1:]))}"
            case 6 if len(shape) == 2:
                return f"{self.pick(['2 1 t_ranspose', TRANSPOSE])} {part(shape[::-1])}"
        return reshaped(shape, part(self.shape()))

    def folded(self, kind, shape, names, depth):
        def part(its_shape):
            return self.expression(kind, its_shape, names, depth)

        def operand(cell, usual="+ + - * m_ax m_in"):
            if kind != CHAR and self.seldom(0.7):
                return "'" + self.pick(usual.split())
            return "'" + self.function([(kind, cell)] * 2, kind, cell, names, depth)

        n, cut = self.length(), self.chance.randint(0, len(shape))
        match self.chance.randrange(6):
            case 0 if shape:
                wide = part((max(shape[0] + n - 1, 0), *shape[1:]))
                return f"{self.pick([n, -n])} {operand(shape[1:])} n_wise {wide}"
            case 1 if shape:
                return f"{operand(shape[1:])} s_\\ {part(shape)}"
            case 2 | 3:
                operands = f"{operand((), '+ + + m_ax')} {operand((), '* * * + -')}"
                return f"{part((*shape[:cut], n))} {operands} i_nner {part((n, *shape[cut:]))}"
        return f"{operand(shape)} r_/_{cut + 1} {part((*shape[:cut], n, *shape[cut:]))}"

    def function(self, parameters, kind, shape, names, depth):
        """A lambda, with perhaps bindings and guards. It may use the names outside it."""
        own = {self.name(): it for it in parameters}
        names, lines = (names | own if self.seldom(0.5) else dict(own)), []
        for _ in range(self.pick([0, 0, 1, 1, 2])):
            if self.seldom(0.6):
                tested = self.kind()
                left, right = (self.expression(tested, (), names, min(depth, 1)) for _ in "lr")
                result = self.expression(kind, shape, names, depth - 1)
                lines.append(f"{left} {self.pick(['<', '>', '=', '!='])} {right} ? {result}")
            else:
                local = self.kind(), self.shape()
                lines.append(f"{(name := self.name())} := {self.expression(*local, names, depth)}")
                names = names | {name: local}
        if not (lines and "?" in lines[-1] and self.seldom(0.03)):
            lines.append(self.expression(kind, shape, names, depth))
        return f"{{ {' '.join(own)} -> {'; '.join(lines)} }}"

    def called(self, kind, shape, names, depth):
        given = self.kind(), self.shape()
        function = self.function([given], kind, shape, names, depth)
        if self.seldom(0.2):
            function = function.replace("{ ", "{ ~", 1)
        return f"{function} {self.expression(*given, names, depth)}"

    def mapped(self, kind, shape, names, depth):
        cut = self.chance.randint(0, len(shape))

        def argument(*given):
            return self.expression(*given, names, depth)

        return self.operator(kind, shape[:cut], shape[cut:], names, depth, argument)

    def operator(self, kind, frame, cell, names, depth, argument):
        """An operator that gives a cell for each place of the frame."""

        def operand(*parameters):
            return "'" + self.function(parameters, kind, () if way < 4 else cell, names, depth)

        left, right, way = self.kind(), self.kind(), self.chance.randrange(8)
        whole, one, other = frame + cell, self.shape(), self.shape()
        match way:
            case 0:
                return f"{operand((right, ()))} e_ach {argument(right, whole)}"
            case 1:
                f = operand((left, ()), (right, ()))
                return (
                    f"{argument(left, self.pick([whole, ()]))} {f} e_ach {argument(right, whole)}"
                )
            case 2:
                f = operand((left, ()), (right, ()))
                return f"{argument(left, frame)} {f} t_able {argument(right, cell)}"
            case 3 if kind != CHAR:
                f, n = operand((left, ()), (right, ())), self.length()
                return f"{argument(left, (*frame, n))} '+ {f} i_nner {argument(right, (n, *cell))}"
            case 4 if "a:" not in self.without:
                sides = [
                    f"({len(own)}, {argument(its, self.pick([frame, frame, more]) + own)})"
                    for its, own, more in ((left, one, ()), (right, other, frame))
                ]
                return f"{sides[0]} {operand((left, one), (right, other))} a:c_ells {sides[1]}"
            case 5 if len(frame) == 1:
                f, wide = operand((kind, cell), (kind, cell)), (frame[0] + 2, *cell)
                return f"{self.pick([3, -3])} {f} n_wise {argument(kind, wide)}"
        way = 7
        return f"{len(one)} {operand((right, one))} r_ank {argument(right, frame + one)}"

    def program(self, count, depth=2):
        """An operator over about so many places."""
        frame = (count,) if count < 4 or self.seldom(0.8) else (2, (count + 1) // 2)
        names = {"w": (self.kind(), self.shape())}
        lines = [f"w := {self.data(*names['w'])}"]

        def argument(*given):
            lines.append(f"{(name := self.name())} := {self.data(*given)}")
            return name

        call = self.operator(self.kind(), frame, self.shape([0, 0, 1, 2]), names, depth, argument)
        return self.finished([*lines, call])

    def gradient(self, count, depth=2):
        """The slope of an operator's total, with respect to a name that its operand may use."""
        names = {"w": (FLOAT, self.shape())}

        def argument(*given):
            return f"({self.leaf(*given, names) if self.seldom(0.3) else self.data(*given)})"

        call = self.operator(FLOAT, (count,), self.shape([0, 0, 1]), names, depth, argument)
        total = f"'{{ w -> '+ r_/ r_avel {call} }}"
        return self.finished([f"r_avel {total} g:g_rad {self.data(*names['w'])}"])

    def chain(self, count, depth=3):
        """A function of large arrays, called directly and then often."""
        shape, kind = (count, *self.shape([0, 1])), self.pick(self.kinds[:2])
        names = {name: (self.pick([kind, self.kind()]), shape) for name in "xy"}
        lines = [f"{name} := {self.data(*names[name])}" for name in names]

        def scalars(depth):
            if depth <= 0:
                return self.expression(kind, self.pick([shape, shape, ()]), names, self.seldom(0.2))
            one, other = scalars(depth - 1), scalars(self.chance.randrange(depth))
            return f"({self.pick(['', '', 'n_eg ', 'a_bs '])}{one} {self.pick(CHAINED)} {other})"

        ending = self.pick(["", "'+ r_/_2 ", "'m_ax r_/_2 "]) if len(shape) > 1 else ""
        body = f"t := {scalars(depth - 1)}; ({ending}t + {scalars(depth)}, {scalars(1)} * t)"
        return self.finished([*lines, f"u:f_ := {{ x y -> {body} }}", "x u:f_ y"])

    def finished(self, lines):
        """With as much of the prelude as it needs."""
        text = "\n".join([*lines, "count!"])
        needed = [it for it in PRELUDE.splitlines() if it.split()[0].strip('"') in text]
        return "\n".join([*needed, text])


def reshaped(shape, text):
    return f"{' '.join(map(str, shape))} r_eshape {text}" if shape else f"f_irst r_avel {text}"


def behaviour(program, **settings):
    """All that a run shows: its values with their shapes, what it prints, and its error."""
    interpreter = new_interpreter(**settings)
    host = interpreter.host
    try:
        interpreter.run(
            Source("-e", program),
            report=lambda it: host.console.print(f"{shape_of(it)} {text_of(it)}"),
        )
    except XetalError as error:
        place = error.line, error.column, error.notes
        return host.console.output.getvalue(), error.code, error.message, *place
    return host.console.output.getvalue(), None
