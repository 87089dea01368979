"""The bundled libraries: their examples, their types, and their results against Python's."""

import itertools
import math
import re
from functools import reduce

import numpy as np
import pytest
from bundled import assert_same, dot, normal, total

from xetal import libraries
from xetal.interactive.documentation import library_entries

FILES = sorted(libraries.FOLDER.glob("*.xtl*"))
ALIASES = {
    "act": "Activations",
    "at": "Attention",
    "c": "Combinators",
    "cv": "Conv",
    "f": "Format",
    "g": "Geometry3D",
    "k": "Check",
    "m": "Maybe",
    "nm": "Norm",
    "s": "Stats",
    "sm": "Sample",
    "t": "Strings",
    "tu": "Turtle",
    "v": "Svg",
    "x": "Macros",
}


def program(lines):
    """The lines, after an import for each alias that they use."""
    used = set(re.findall(r"\b(\w+):\w+_", "\n".join(lines))) & ALIASES.keys()
    return "\n".join([*(f'"{alias}:" u_se< "{ALIASES[alias]}"' for alias in sorted(used)), *lines])


def literal(value):
    if isinstance(value, str):
        return '"' + value.replace("\n", r"\n").replace("\t", r"\t") + '"'
    value = np.asarray(value)
    items = " ".join(map(repr, value.ravel().tolist()))
    return f"({' '.join(map(str, value.shape))} r_eshape {items})" if value.ndim else items


@pytest.fixture
def run(xetal):
    """The lines that some lines of code print."""

    def run(*lines):
        status, out, err = xetal("main.xtl", files={"main.xtl": program(lines)})
        assert (status, err) == (0, "")
        return out.split("\n")[:-1]

    return run


@pytest.fixture
def array(run):
    """The value of an expression whose variables are the keyword arguments."""

    def array(code, **variables):
        bindings = [f"{name} := {literal(value)}" for name, value in variables.items()]
        shape, items = run(*bindings, f"result := {code}", "s_hape result", "r_avel result")
        return np.array(items.split(), float).reshape([int(extent) for extent in shape.split()])

    return array


exp, tanh, erf, log, power = map(np.vectorize, (math.exp, math.tanh, math.erf, math.log, math.pow))


def softmax(x):
    e = exp(x - x.max(-1, keepdims=True))
    return e / total(e)[..., None]


# Documentation and types


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_doc_examples_pass(xetal, file):
    status, out, err = xetal("doc", "--test", file)
    assert (status, err) == (0, ""), out


@pytest.mark.parametrize("name", libraries.names())
def test_every_export_is_explained_and_shown(name):
    about, *exports = library_entries(name)
    assert about.summary
    for export in exports:
        assert export.summary, export.name
        assert any(f":{export.name}" in example.code for example in export.examples), export.name
        assert any(example.output for example in export.examples), export.name


@pytest.mark.parametrize(
    ("name", "heading", "library"),
    [
        ("s_olve", "s_olve : Num a => a -> a -> Float", "Matrix"),
        ("k:c_ases<", "c_ases< : macro", "Check"),
        ("w_hen<", "w_hen< : macro", "Macros"),
        ("RED", "RED : Color", "Terminal"),
    ],
)
def test_help_finds_an_export_without_its_library(xetal, name, heading, library):
    first, *_, last = xetal("doc", name).out.splitlines()
    assert (first, last) == (heading, f"  From the library {library}.")


ACTIVATIONS = "r_elu s_elu t_anh s_ilu g_elu g_eluErf m_ish h_ardSigmoid h_ardSwish".split()
WITH_SETTING = "l_eaky p_relu e_lu s_wish".split()


def derivative(name):
    return "d_" + name.replace("_", "")


def with_derivatives(names):
    return " ".join([*names, *map(derivative, names)])


TYPES = {
    "Activations": {
        "Float -> Float": with_derivatives(ACTIVATIONS) + " s_oftplus",
        "Float -> Float -> Float": with_derivatives(WITH_SETTING),
        "Num a => a -> Float": "s_igmoid d_sigmoid d_softplus",
        "(Float, Float) -> Float -> Float": "g_lu r_eglu g_eglu s_wiglu",
    },
    "Attention": {
        "(Float, Float) -> Float -> Float": "s_cores",
        "Float -> Float -> Float": "w_eights",
        "Int -> Float": "c_ausal a_ll",
        "(Float, Float, Float) -> (Float, Float) -> Float": "h_ead",
    },
    "Check": {
        "Match a => a -> a -> Char": "i_s",
        "Num a => a -> a -> Char": "n_ear",
        "(Num a, Num b, Num c) => a -> (b, c) -> Char": "w_ithin",
        "Char -> Unit": "r_equire",
        "Truthy a => a -> Char": "t_rue",
        "Char -> Char -> Char": "t_est a_nd",
        "Char -> Int": "c_ount f_ailures",
        "Truthy a => Char -> a": "p_assed?",
        "Char -> Char": "r_eport",
    },
    "Conv": {
        "a -> a": "w_indows",
        "Num a => (a, a) -> a -> a": "c_onv",
        "Num a => a -> a": "p_ool",
        "Num a => a -> Float -> Float": "u_npool",
        "Num a => a -> a -> (a, a)": "g_rads",
    },
    "Format": {
        "Num a => Int -> a -> Box Char": "f_ixed a_mount p_ercent",
        "Num a => a -> Box Char": "t_housands",
        "Box a -> a": "c_olumn",
        "Box Char -> Char": "t_able",
    },
    "Geometry3D": {
        "Num a => a -> Float": "r_otX r_otY r_otZ c_ube f_ar",
        "Num a => a -> a -> a": "t_urn",
        "Num a => a -> Float -> Float": "p_roject",
        "Num a => Unit -> a": "c_ubeFaces",
        "Int -> a -> a": "f_ace s_olid",
        "Num a => a -> Int": "o_rder",
    },
    "Grouping": {
        "Eq a => a -> b -> Box b": "g_roups",
        "Eq c => (a -> b) -> c -> a -> b": "b_y",
        "Eq a => a -> Int": "c_ount",
        "(Eq a, Num b) => a -> b -> b": "s_um l_east g_reatest",
        "(Eq a, Num b) => a -> b -> Float": "m_ean",
    },
    "Learn": {
        "Float -> Float -> Int": "a_ssign",
        "Float -> Float -> Float": "k_step i_nertia",
        "Int -> Float -> Float": "f_arthest",
        "(Int, Int) -> Float -> Float": "k_means",
        "(Int, Float, Int) -> Float -> Int": "k_nn",
        "Int -> Float -> (Float, Float, Float)": "p_ca",
        "(Num a, Any b) => (a, a, b) -> a -> a": "p_roject",
        "(Int, Float) -> (Float, Int) -> Float": "l_ogistic",
        "Num a => a -> a -> Int": "p_redict",
    },
    "Matrix": {
        "Num a => Int -> a": "i_dentity",
        "a -> a": "d_iag",
        "Num a => a -> a": "t_race",
        "Num a => a -> a -> a": "m_ul",
        "Num a => a -> a -> Float": "s_olve",
        "Num a => a -> Float": "i_nverse d_et o_rthonormal e_igenvalues e_igenvectors s_ingular",
        "Num a => a -> Int": "r_ank",
        "(Num a, Num b) => a -> b -> Float": "p_roject r_emainder c_oordinates a_ngles",
        "Num a => a -> (Float, Float, Float)": "s_vd",
        "Num a => Int -> a -> Float": "t_runcate",
    },
    "Maybe": {
        "(Any a, Any b) => a -> b -> a": "n_othing",
        "(Any a, Any b, Any c) => a -> b -> (a -> c) -> c": "j_ust",
        "(Any a, Any b, Any c) => a -> (a -> (b -> b) -> c) -> c": "o_r",
        "(Any a, Any b, Any c) => a -> b -> (b -> a -> c) -> c": "m_aybe",
        "(Any a, Any b, Any c, Any d, Any e, Any f, Any g) => "
        "(a -> b) -> ((c -> d -> c) -> (a -> e -> (b -> f) -> f) -> g) -> g": "m_ap",
        "(Any a, Any b, Any c, Any d) => a -> ((b -> c -> b) -> a -> d) -> d": "b_ind",
    },
    "Norm": {
        "Float -> Float": "s_tandard",
        "(Float, Float) -> Float -> Float": "l_ayer",
        "Float -> Float -> Float": "r_ms",
    },
    "Optim": {
        "Num a => a -> (a, a) -> a": "s_gd",
        "(Float, Float) -> (Float, Float, Float, Float) -> (Float, Float, Float)": "a_dam",
        "(Float, Float, Float, Float) -> (Float, Float, Float, Float) -> "
        "(Float, Float, Float)": "a_damWith",
    },
    "Random": {
        "a -> a": "s_huffle! c_hoice!",
        "Int -> Int -> Int": "d_eal! p_hilox s_ampleKeys",
        "Int -> a -> a": "s_ample!",
        "Int -> Float": "u_niform! n_ormal!",
        "Num a => a -> Int -> Int": "w_eighted!",
        "Int -> Int -> Float": "s_amples",
        "Num a => a -> Float": "d_isk",
    },
    "Sample": {
        "Num a => a -> Int": "g_reedy",
        "Num a => a -> a -> Float": "p_robs",
        "Int -> Float -> Float": "t_op",
        "Num a => a -> a -> Int": "d_raw",
    },
    "Statistics": {
        "(Num a, Num b) => a -> b -> Float": "q_uantile c_ovariance c_orrelation f_it",
        "Num a => a -> Float": "m_edian s_ummary f_ive z_scores",
        "Num a => Int -> a -> Int": "b_ins",
    },
    "Stats": {"Num a => a -> Float": "m_ean v_ariance s_d", "Num a => a -> a": "r_ange"},
    "Strings": {
        "Char -> Char": "u_pper l_ower t_rim t_rimStart t_rimEnd s_queeze",
        "Char -> Box Char": "w_ords l_ines",
        "Char -> Box Char -> Char": "j_oin",
        "Eq a => a -> a -> Box a": "s_plit",
        "Eq a => a -> a -> Int": "f_ind o_ccurrences",
        "Box Char -> Char -> Char": "r_eplace",
        "(Match a, Truthy b) => a -> a -> b": "p_refix? s_uffix?",
        "(Eq a, Truthy b) => a -> a -> b": "i_nfix?",
        "Int -> a -> a": "p_adLeft p_adRight c_enter r_epeat",
        "Box a -> a": "m_ix",
    },
    "Svg": {
        "Char -> Char": "e_scape f_ill",
        "Char -> Char -> Char": "a_ttr t_ext m_arkup s_pan g_roup c_lipped",
        "Char -> a -> Char": "s_troke p_olygon p_olyline c_lip",
        "Num a => a -> Char": "r_gb m_atrix",
        "a -> Char": "a_t t_ranslate r_otate s_cale",
        "a -> Char -> Char": "s_ized p_icture",
        "Char -> Box Char -> Char": "g_radient",
        "a -> Box Char -> Char": "p_ictureWith",
    },
    "Turtle": {
        "(Num a, Num b) => a -> b -> Float": "w_alk",
        "Num a => a -> Float": "p_oints",
        "Num a => a -> a -> a": "t_urn",
        "Int -> Float": "p_olygon",
    },
}


def types_in(xetal, file, **files):
    status, out, err = xetal("type", file, files=files)
    assert (status, err) == (0, "")
    return dict(line.removeprefix("l:").split(" : ") for line in out.splitlines())


@pytest.mark.parametrize("name", TYPES)
def test_types(xetal, name):
    expected = {each: type_ for type_, names in TYPES[name].items() for each in names.split()}
    assert types_in(xetal, libraries.FOLDER / f"{name}.xtl") == expected


RULES = """
I_ a = a; K_ a b = a; T_ a f = f a; W_ f a = f a a; W_1 a f = f a a; C_ f a b = f b a;
B_ f g a = f (g a); B_1 f g a b = f (g a b); B_2 f g a b c = f (g a b c);
B_3 f g h a = f (g (h a)); D_ f a g b = f a (g b); D_1 f a b g c = f a b (g c);
D_2 f g a h b = f (g a) (h b); E_ f a g b c = f a (g b c);
E_h f g a b h c d = f (g a b) (h c d); F_ a b f = f b a; R_ a f b = f b a; V_ a b f = f a b;
G_ f g a b = f b (g a); H_ f a b = f a b a; J_ f a b c = f a (f c b); O_ f g = g (f g);
S_ f g a = f a (g a); Q_ f g a = g (f a); Q_1 f a g = f (g a); Q_2 a f g = f (g a);
Q_3 f a g = g (f a); Q_4 a f g = g (f a); P_hi f g h a = f (g a) (h a);
P_si f g a b = f (g a) (g b); C_s f a b c = f a c b; R_s f a b c = f b c a;
F_s f a b c = f c b a; V_s f a b c = f c a b; W_s f a b = f a b b;
C_ss f a b c d = f a b d c; R_ss f a b c d = f a c d b; F_ss f a b c d = f a d c b;
V_ss f a b c d = f a d b c; W_ss f a b c = f a b c c
"""


def applications(words):
    """Juxtaposed words, up to a closing bracket, as code."""
    terms = []
    while words and (word := words.pop(0)) != ")":
        terms.append(applications(words) if word == "(" else word)
    return reduce(lambda f, x: f"(({f})_ {x})", terms)


def test_combinators_have_the_types_of_their_rules(xetal):
    definitions = []
    for rule in RULES.split(";"):
        (name, *parameters), body = (re.findall(r"\w+|[()]", side) for side in rule.split("="))
        definitions.append(f"l:{name} := {{ {' '.join(parameters)} -> {applications(body)} }}")
    expected = types_in(xetal, "rules.xtl", **{"rules.xtl": "\n".join(definitions)})
    expected["Y_"] = "Any a => (a -> a) -> a"
    assert types_in(xetal, libraries.FOLDER / "Combinators.xtl") == expected


# Numbers. Small arrays agree to the last bit, which pins the order of operations.


def activation_formulas(x, a):
    def sigmoid(x):
        return 1 / (1 + exp(-x))

    def elu(a):
        return above + a * (exp(below) - 1)

    def d_elu(a):
        return (x > 0) + a * ((x <= 0) * exp(below))

    above, below = np.maximum(x, 0), np.minimum(x, 0)
    scale, alpha, c = 1.0507009873554805, 1.6732632423543772, 0.7978845608028654
    softplus = above + log(1 + exp(-abs(x)))
    s, sa, hard = sigmoid(x), sigmoid(a * x), np.clip(x + 3, 0, 6) / 6
    g, m = tanh(c * (x + 0.044715 * (x * (x * x)))), tanh(softplus)
    e, inside = 1 + erf(x / math.sqrt(2)), abs(x) < 3
    return {
        "r_elu": (above, x > 0),
        "l_eaky": (above + a * below, 1 + (a - 1) * (x <= 0)),
        "p_relu": (above + a * below, 1 + (a - 1) * (x <= 0)),
        "e_lu": (elu(a), d_elu(a)),
        "s_elu": (scale * elu(alpha), scale * d_elu(alpha)),
        "s_igmoid": (s, s * (1 - s)),
        "t_anh": (tanh(x), 1 - tanh(x) * tanh(x)),
        "s_oftplus": (softplus, s),
        "s_ilu": (x * s, s * (1 + x * (1 - s))),
        "s_wish": (x * sa, sa + a * (x * (sa * (1 - sa)))),
        "g_elu": (
            0.5 * (x * (1 + g)),
            0.5 * (1 + g) + 0.5 * (x * ((1 - g * g) * (c * (1 + 0.134145 * (x * x))))),
        ),
        "g_eluErf": (0.5 * (x * e), 0.5 * e + x * (0.3989422804014327 * exp(-(x * (x / 2))))),
        "m_ish": (x * m, m + x * ((1 - m * m) * s)),
        "h_ardSigmoid": (hard, inside / 6),
        "h_ardSwish": (x * hard, (x >= 3) + inside * ((2 * x + 3) / 6)),
    }


@pytest.mark.parametrize("name", [*ACTIVATIONS, *WITH_SETTING, "s_igmoid", "s_oftplus"])
def test_activation_and_its_derivative(array, name):
    x = np.vstack([3 * normal(20, 3), [-3, 0, 3]])
    value, slope = activation_formulas(x, 0.3)[name]
    setting = "0.3" if name in WITH_SETTING else ""
    assert_same(array(f"{setting} act:{name} x", x=x), value)
    assert_same(array(f"{setting} act:{derivative(name)} x", x=x), slope)
    rise = activation_formulas(x + 1e-7, 0.3)[name][0] - value
    np.testing.assert_allclose(rise[:-1] / 1e-7, slope[:-1], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "gate"),
    [("g_lu", "s_igmoid"), ("r_eglu", "r_elu"), ("g_eglu", "g_elu"), ("s_wiglu", "s_ilu")],
)
def test_gated_layer(array, name, gate):
    x, (w, v) = normal(3, 4), normal(2, 4, 5)
    expected = activation_formulas(dot(x, w), 0)[gate][0] * dot(x, v)
    assert_same(array(f"(w, v) act:{name} x", x=x, w=w, v=v), expected)


def test_attention(array):
    x, (q, k), v = normal(5, 4), normal(2, 4, 3), normal(4, 2)
    scores = dot(dot(x, q), dot(x, k).T) / 3**0.5
    assert_same(array("(q, k) at:s_cores x", x=x, q=q, k=k), scores)
    for code, mask in (("at:c_ausal 5", np.tri(5)), ("at:a_ll 5", 1), ("1.0", 1), ("0.0", 0)):
        expected = dot(softmax(scores - 1e9 * (1 - mask)), dot(x, v))
        assert_same(array(f"(q, k, v) at:h_ead (x, {code})", x=x, q=q, k=k, v=v), expected)


def test_norm(array):
    def rescaled(m):
        return m / power(1e-5 + total(m * m) / 7, 0.5)[:, None]

    m, g, b = normal(4, 7), normal(7), normal(3)
    standard = rescaled(m - total(m)[:, None] / 7)
    assert_same(array("nm:s_tandard m", m=m), standard)
    assert_same(array("(g, b) nm:l_ayer m", m=m, g=g, b=b), g * standard + np.resize(b, m.shape))
    assert_same(array("g nm:r_ms m", m=m, g=g), g * rescaled(m))


def test_convolution_and_its_gradients(array):
    x, k, b, d = normal(2, 5, 4), normal(3, 9), normal(3), normal(2, 3, 3, 2)
    patches = np.lib.stride_tricks.sliding_window_view(x, (3, 3), (1, 2)).reshape(-1, 9).T
    assert_same(array("cv:w_indows x", x=x), patches)
    maps = (dot(k, patches) + b[:, None]).reshape(3, 2, 3, 2).swapaxes(0, 1)
    assert_same(array("(k, b) cv:c_onv x", x=x, k=k, b=b), maps)
    e = d.swapaxes(0, 1).reshape(3, -1)
    for part, expected in (("dk", dot(e, patches.T)), ("db", total(e))):
        assert_same(array(f"{{ (dk, db) -> {part} }} v cv:g_rads d", v=patches, d=d), expected)


def test_pooling_and_its_gradient(array):
    maps, d = normal(2, 3, 4, 6).round(), normal(2, 3, 2, 3)
    pooled, spread = np.zeros_like(d), np.zeros_like(maps)
    for n, f, i, j in np.ndindex(d.shape):
        place = np.s_[n, f, 2 * i : 2 * i + 2, 2 * j : 2 * j + 2]
        pooled[n, f, i, j] = maps[place].max()
        spread[place] = d[n, f, i, j] * np.eye(4)[maps[place].argmax()].reshape(2, 2)
    assert_same(array("cv:p_ool a", a=maps), pooled)
    found = array("a cv:u_npool d", a=maps, d=d)
    assert_same(found, spread)
    assert (np.signbit(found) == np.signbit(spread)).all()


def test_sampling(array):
    scores, u = (2 * normal(2, 3, 8)).round(), np.linspace(0, 1.1, 6)
    p = softmax(scores / 0.7)
    assert_same(array("sm:g_reedy s", s=scores), scores.argmax(-1) + 1)
    assert_same(array("0.7 sm:p_robs s", s=scores), p)
    kept = np.apply_along_axis(lambda row: row * (row >= np.unique(row)[-3]), -1, p)
    assert_same(array("3 sm:t_op p", p=p), kept / total(kept)[..., None])
    drawn = 1 + (p.reshape(6, 8).cumsum(1) < u[:, None]).sum(1)
    assert_same(array("u sm:d_raw p", u=u, p=p), drawn)


def test_stats(array):
    v = normal(9)
    variance = total((v - total(v) / 9) * (v - total(v) / 9)) / 9
    found = array("(s:m_ean v) c_at (s:v_ariance v) c_at (s:s_d v) c_at s:r_ange v", v=v)
    assert_same(found, [total(v) / 9, variance, math.pow(variance, 0.5), np.ptp(v)])


def test_turtle(array):
    def running(v):
        return np.array([total(v[: end + 1]) for end in range(len(v))])

    lengths, turns = 50 * normal(2, 6)
    headings = running(turns) * (math.pi / 180)
    rows = [[0, *running(lengths * list(map(f, headings)))] for f in (math.cos, math.sin)]
    assert_same(array("a tu:w_alk b", a=lengths, b=turns), rows)


# Text


def texts(alphabet, longest):
    sizes = range(longest + 1)
    return ["".join(text) for size in sizes for text in itertools.product(alphabet, repeat=size)]


def strand(items):
    return " ".join(map(literal, items))


def assert_matches(run, function, inputs, expected):
    """Checks a function that makes text from `text` on every input."""
    each = f"'{{ box -> text := d_isclose box; {function} }} m_ap {strand(inputs)}"
    (flags,) = run(f"({strand(expected)}) = {each}")
    assert [text for text, flag in zip(inputs, flags.split(), strict=True) if flag == "0"] == []


@pytest.mark.parametrize("pattern", ["a", "é", "aa", "aé", "aaa", "aéa", "aéaé", "aaéaa", "a" * 7])
def test_searching_agrees_with_python(run, pattern):
    inputs, p = [*texts("aé", 6), "a" * 50, "aé" * 20, "aaé" * 9 + "xaa"], literal(pattern)

    def starts(text):
        return " ".join(str(at + 1) for at in range(len(text)) if text.startswith(pattern, at))

    for code, model in {
        f"f_ormat {p} t:f_ind text": starts,
        f"f_ormat {p} t:o_ccurrences text": lambda text: str(text.count(pattern)),
        f'"<>" t:j_oin {p} t:s_plit text': lambda text: "<>".join(text.split(pattern)),
        f'{p} "→→→" t:r_eplace text': lambda text: text.replace(pattern, "→→→"),
        f'{p} "" t:r_eplace text': lambda text: text.replace(pattern, ""),
        f"f_ormat {p} t:p_refix? text": lambda text: f"{text.startswith(pattern):d}",
        f"f_ormat {p} t:s_uffix? text": lambda text: f"{text.endswith(pattern):d}",
        f"f_ormat {p} t:i_nfix? text": lambda text: f"{pattern in text:d}",
    }.items():
        assert_matches(run, code, inputs, map(model, inputs))


SHAPING = {
    "t:u_pper text": lambda text: text.encode().upper().decode(),
    "t:l_ower t:u_pper text": lambda text: text,
    "t:t_rim text": str.strip,
    "t:t_rimStart text": str.lstrip,
    "t:t_rimEnd text": str.rstrip,
    "t:s_queeze text": lambda text: " ".join(text.split()),
    '"|" t:j_oin t:w_ords text': lambda text: "|".join(text.split()),
    '"|" t:j_oin t:l_ines text': lambda text: text.removesuffix("\n").replace("\n", "|"),
    "3 t:p_adLeft text": lambda text: text.rjust(3),
    "3 t:p_adRight text": lambda text: text.ljust(3),
    "5 t:c_enter text": lambda text: f"{text:^5}",
    "2 t:r_epeat text": lambda text: 2 * text,
}


@pytest.mark.parametrize("code", SHAPING)
def test_shaping_agrees_with_python(run, code):
    inputs = texts("zß \t\n", 4)
    assert_matches(run, code, inputs, map(SHAPING[code], inputs))


def test_long_patterns_and_uneven_lists_stay_cheap(run):
    assert run(
        'text := 300000 r_eshape "a"',
        't_ally (100000 r_eshape "a") t:f_ind text',
        '"aaa" t:o_ccurrences text',
        'uneven := text c_at 5000 r_eshape ",b"',
        'uneven m_atch "," t:j_oin "," t:s_plit uneven',
    ) == ["200001", "100000", "1"]


@pytest.mark.parametrize("decimals", [0, 1, 2, 5])
def test_number_formats(run, decimals):
    def written(x, comma=""):
        scaled = math.floor(0.5 + abs(x) * 10.0**decimals)
        whole, part = divmod(scaled, 10**decimals)
        sign = "-" if x < 0 and scaled else ""
        return f"{sign}{whole:{comma}}" + (f".{part:0{decimals}}" if decimals else "")

    sizes = 10.0 ** np.arange(-6, 10)
    numbers = [*(normal(3, 16) * sizes).ravel().tolist(), 0.0, -0.0, 0.5, -2.5, 999.999999, 1e3]
    names = ("f_ixed", "a_mount", "p_ercent")
    found = run(*(f'" " t:j_oin {decimals} f:{name} {literal(numbers)}' for name in names))
    assert [line.split() for line in found] == [
        [written(x) for x in numbers],
        [written(x, ",") for x in numbers],
        [written(100 * x) + "%" for x in numbers],
    ]


def test_table_aligns_only_full_columns_of_numbers_on_the_right(run):
    cells = ["né", "share", "gap", "", "x", "-1,000.5%", "", "", "yyy", "2", "1", ""]
    assert run(f"f:t_able 3 4 r_eshape {strand(cells)}") == [
        "né       share  gap  ",
        "---  ---------  ---  ",
        "x    -1,000.5%       ",
        "yyy          2  1    ",
    ]


# Edges

EDGES = {
    's_hape "," t:j_oin t:w_ords " "': "0",
    '"" t:j_oin "a" "" "bc"': "abc",
    '", " t:j_oin e_nclose "one"': "one",
    '(f_irst "-") t:j_oin \'i_d m_ap "abc"': "a-b-c",
    '"|" t:j_oin "" t:s_plit "abc"': "abc",
    's_hape "" t:s_plit ""': "1",
    's_hape t:l_ines ""': "1",
    's_hape "" t:f_ind "abc"': "0",
    '"" t:o_ccurrences "abc"': "0",
    '"" "x" t:r_eplace "abc"': "abc",
    '("" t:p_refix? "a") c_at ("" t:s_uffix? "") c_at "" t:i_nfix? "a"': "1 1 0",
    '"|" t:j_oin (f_irst ",") t:s_plit f_irst ","': "|",
    't:u_pper f_irst "a"': "A",
    't:s_queeze f_irst "a"': "a",
    "r_avel t:m_ix 0 t:s_plit 1 2 0 0 3": "1 2 0 0 3 0",
    "1.5 2 t:f_ind 2 1.5 2 1.5 2": "2 4",
    '"b" "c" t:f_ind "a" "b" "c"': "2",
    "4 t:c_enter 1.5": "0.0 1.5 0.0 0.0",
    "2 t:p_adLeft 0 t_ake 1.5": "0.0 0.0",
    '-5 t:p_adLeft "ab"': "ab",
    's_hape 0 t:r_epeat "ab"': "0",
    's_hape t:m_ix t:w_ords ""': "0 0",
    's_hape t:m_ix "" ""': "2 0",
    's_hape t:m_ix \'i_d m_ap "abc"': "3 1",
    "s_hape 2 f:f_ixed 7": "1",
    "s_hape 2 f:p_ercent r_ange 0": "0",
    "s_hape f:c_olumn 2 f:f_ixed r_ange 0": "0 0",
    '" " t:j_oin f:t_housands 2 2 r_eshape 1 -1000 100000 0': "1 -1,000 100,000 0",
    '" " t:j_oin 20 f:f_ixed 0.001': "0.00100000000000000000",
    'r_avel f:t_able 1 2 r_eshape "a" "bc"': "a  bc-  --",
    "s_hape 0.5 sm:d_raw 0.5 0.5": "1",
    "s_hape tu:p_oints r_ange 0": "2 1",
    "2 nm:r_ms 1 2 r_eshape 0": "0.0 0.0",
    "act:s_igmoid 0 * r_ange 2": "0.5 0.5",
    "0.5 act:p_relu -2": "-1.0",
    "act:h_ardSwish -3": "-0.0",
    "1 k:n_ear 1 1": "FAIL: expected 1, got 1 1",
    "1e20 0 k:n_ear 1.000000000000001e20 1e-12": "ok",
    "0.0 k:n_ear 0.001": "FAIL: expected 0.0, got 0.001",
    "k:t_rue (r_ange 0) > 0": "ok",
    "k:t_rue (2 2 r_eshape 1 0) > 0": "FAIL: expected true, got 1 0;1 0",
    '"" k:i_s 60 r_eshape "x"': "FAIL: expected , got " + "x" * 60,
    '"" k:i_s 61 r_eshape "x"': "FAIL: expected , got " + "x" * 48 + " ... (shape 61)",
    '"name" k:t_est ""': "FAIL: name: ",
    '(k:c_ount "") c_at (k:f_ailures "") c_at k:f_ailures "F\\nok F\\nF"': "1 0 2",
    '" " t:j_oin 1 f:f_ixed n_umbers "NaN inf -inf -1e20"': (
        "NaN inf -inf -100000000000000000000.0"
    ),
    '" " t:j_oin f:t_housands 1e19 2.5': "10,000,000,000,000,000,000 3",
    '" " t:j_oin 20 f:f_ixed 0.5 -0.0': "0.50000000000000000000 0.00000000000000000000",
    "t_ally d_isclose f_irst 400 f:f_ixed 1e308": "710",
    "0 k:w_ithin (1 2, 1.0 2.0)": "ok",
    '0 k:w_ithin (n_umbers "inf", n_umbers "inf")': "ok",
    '9 k:w_ithin (1 2, n_umbers "NaN 2")': (
        "FAIL: expected 1 2, got NaN 2.0: off by NaN, more than 9"
    ),
    "9 k:w_ithin (1, 1 1)": "FAIL: expected 1, got 1 1: a scalar against shape 2",
    'v:e_scape f_irst "&"': "&amp;",
    'v:e_scape "&amp;"': "&amp;amp;",
    "v:t_ranslate 1 2 3": ' transform="translate(1 2)"',
    "v:r_gb 1e300 254.5 -0.5 9": "rgb(255,255,0)",
    '"" v:p_olyline 3 1 r_eshape 1 2 3': '<polyline points="1,2"/>',
    '"<" v:c_lipped ""': '<g clip-path="url(#&lt;)"></g>',
    "r_avel g:r_otZ 0": "1.0 -0.0 0.0 0.0 1.0 0.0 0.0 0.0 1.0",
    '"1 # why" x:w_hen< ""': "@",
    '" 1 = 2 " x:t_est< " is f_oo? -1 "': "FAIL:  is f_oo? -1  ( 1 = 2 )",
    'r#""a" m_atch "\\n""# x:t_est< "it\'s"': 'FAIL: it\'s ("a" m_atch "\\n")',
    '"s_ub" x:d_ef< "a b -> a - b # less"; 5 u:s_ub 2': "3",
    'n! := 0; value := 5; (@ x:t_wice< "n! := n! + 1; value") + n! * 0': "10",
    '"2" x:w_ith< r#""it + 1" x:w_ith< "it * it""#': "9",
    'x := 5; "x +" c:B_< "x *" 2': "15",
    '"u:g_" c:Y_< r#"{f_ n -> n = 0 ? "f_ af_ f_1 a:f_"; f_ 0}"#; u:g_ 1': "u:g_ af_ f_1 a:f_",
    'got := 2; want := 3; "1 +" k:c_ases< "got -> want"': "ok: 1 + got",
    '1 d_rop " i_d " k:c_ases< "{ _r; 2 } 1 -> 2"': "k:  i_d  { _r; 2 } 1",
    "0 m:o_r 'n_eg m:m_ap 'm:n_othing": "0",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "s:m_ean r_ange 0": "division-by-zero",
    "nm:s_tandard 1 2 3": "axis",
    "1 nm:r_ms 1 2 3": "axis",
    "act:t_anh r_ange 3": "type-mismatch",
    "1 2 act:l_eaky 2 2 r_eshape 1": "shape-mismatch",
    "(at:a_ll 2) at:w_eights 3 3 r_eshape 1": "shape-mismatch",
    "(at:a_ll 2, at:a_ll 2) at:s_cores at:a_ll 3": "shape-mismatch",
    "cv:w_indows 4 4 r_eshape 1": "shape-mismatch",
    "cv:p_ool 1 1 3 4 r_eshape 1": "shape-mismatch",
    "(2 9 r_eshape 1, 1 2 3) cv:c_onv 1 3 3 r_eshape 1": "shape-mismatch",
    "(1 1 2 4 r_eshape 1) cv:u_npool 1 1 2 1 r_eshape 1": "shape-mismatch",
    "0.5 0.5 sm:d_raw 0.5 0.5": "shape-mismatch",
    "(1, 2) k:i_s (1, 2)": "type-mismatch",
    "(1, 2) t:p_refix? (1, 2)": "type-mismatch",
    '"a" "b" "c" t:r_eplace "abc"': "shape-mismatch",
    "-1 f:f_ixed 5": "domain",
    "1000000000 f:f_ixed 1": "too-large",
    "v:a_t 1": "index",
    "v:r_gb 1 2": "index",
    "v:m_atrix 2 2 r_eshape 1": "index",
    '"" v:p_olygon 1 3 r_eshape 1': "index",
    '"id" v:g_radient e_nclose "red"': "index",
    "2 g:p_roject 3 1 r_eshape 2": "division-by-zero",
    "9 g:f_ace g:c_ube 1": "index",
    "g:r_otX 1 2": "shape-mismatch",
    '"2" x:w_hen< "1"': "not-a-bool",
    '1 + "f_" x:d_ef< "_r"': "unexpected-token",
    '@ x:b_inds< "x := 1; x"': "shadows-anaphor",
    '1 + "u:f_" c:Y_< "no lambda"': "misplaced-macro",
    '"u:f_" c:Y_< "m_e n -> n }"': "bad-macro-argument",
    '"u:f_" c:Y_< "{ m_e n }"': "bad-macro-argument",
    '"u:f_" c:Y_< ""': "bad-macro-argument",
    '"i_d" k:c_ases< " ; "': "bad-cases",
    '"i_d" k:c_ases< ""': "bad-cases",
    '"i_d" k:c_ases< "1 -> 1 -> 1"': "bad-cases",
    '"t_ally" k:c_ases< "1 -> 1.0"': "type-mismatch",
    'a := "i_d" k:c_ases< "1 -> 1; 2 -> 2"': "unexpected-token",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(xetal, code):
    status, _, err = xetal("main.xtl", files={"main.xtl": program([code])})
    assert (status, err.partition(":")[0]) == (1, f"error[{ERRORS[code]}]")
