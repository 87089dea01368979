"""No value that a name holds ever changes, whatever runs next.

`a_mend` may work in place only where nothing else can see the array. Each program here keeps hold
of an array while it is amended, and must give what it gives with an `a_mend` that copies.
"""

import io
import random
import re

import numpy as np
import pytest

import xetal

PRELUDE = r"""
u:s_um := { '+ r_/ r_avel _r }
u:b_ump := { v -> v a_mend (1, 1 + f_irst v) }
u:m_ark := { n v -> v a_mend (2, n m_od 1009) }
u:s_ame := { v -> v }
u:p_ick := { v -> 0 < t_ally v ? v; 0 * v }
u:l_eft := { (a, _) -> a }
u:c_lose := { v -> n := t_ally v; { @ -> n t_ake v } }
u:d_elay := { ~v -> n := 0; { @ -> n d_rop v } }
u:d_own := { n v -> n = 0 ? v; (n - 1) u:d_own v a_mend (1, 1 + f_irst v) }
"""

# Ways to keep an array without copying it, and to get a vector of its items back.
KEEPERS = [
    ("$", "$"),
    ("r_ev $", "r_ev $"),
    ("0 d_rop $", "$"),
    ("(t_ally $) t_ake $", "$"),
    ("r_avel $", "$"),
    ("o_\\ $", "$"),
    ("1 t_ranspose $", "$"),
    ("(1 c_at s_hape $) r_eshape $", "f_irst $"),
    ("(s_hape $) r_equireShape $", "$"),
    ("1 2 'r_ight t_able $", "2 s_elect $"),
    ("'r_ight s_\\ $", "$"),
    ("'+ r_/ (1 c_at s_hape $) r_eshape $", "$"),
    ("1 'i_d r_ank $", "$"),
    ("f_loor $", "c_eiling $"),
    ("i_d $", "0 r_ight $"),
    ("$ l_eft 0", "0 'n_eg p_ower $"),
    ("$ a_mend (r_ange 0, 0)", "$"),
    ("u:s_ame $", "u:p_ick $"),
    ("e_nclose $", "d_isclose $"),
    ("e_nclose $", "m_ix $"),
    ("2 r_eshape e_nclose $", "d_isclose f_irst $"),
    ("'{ _r r_ight $ } m_ap 1 2", "d_isclose 2 s_elect $"),
    ("($, 0)", "u:l_eft $"),
    ("e_nclose ($, 0)", "u:l_eft d_isclose $"),
    ("e_nclose (l_eft $)", "(d_isclose $)_ 0"),
    ("e_nclose (u:c_lose $)", "(d_isclose $)_ @"),
    ("e_nclose (u:d_elay $)", "(d_isclose $)_ @"),
    ("e_nclose '{ @ -> $ }", "(d_isclose $)_ @"),
    ("'{ @ -> []P_ANIC \"\" } []T_RAP '{ e -> []R_ECOVER $ }", "$"),
]

# `keep(a)` and `read(k)` stand for a keeper, NEW for a new vector, and TIMES for a count.
PROGRAMS = {
    "one change": """
        x := NEW
        k := keep(x)
        y := x a_mend (1, 0)
        (y, read(k))""",
    "a change to what was kept": """
        x := NEW
        k := keep(x)
        y := (read(k)) a_mend (1, 0)
        (y, x)""",
    "a loop's first state": """
        x := NEW
        k := keep(x)
        y := TIMES '{ v -> v a_mend (1, 1 + f_irst v) } p_ower x
        z := TIMES 'u:b_ump p_ower read(k)
        (y, z, read(k))""",
    "a loop's last state": """
        k := keep(TIMES 'u:b_ump p_ower NEW)
        y := TIMES 'u:b_ump p_ower read(k)
        (y, read(k))""",
    "kept during a step": """
        TIMES '{ v -> k := keep(v); w := u:b_ump v; (u:s_um read(k)) u:m_ark w } p_ower NEW""",
    "kept for the next step": """
        x := NEW
        s_tep := { (v, k) -> (u:b_ump (u:s_um read(k)) u:m_ark v, keep(v)) }
        (y, j) := TIMES 's_tep p_ower (x, keep(x))
        (y, read(j))""",
    "one array twice in the state": """
        x := NEW
        TIMES '{ (v, w) -> a := (f_irst w) u:m_ark u:b_ump v; (a, read(keep(a))) } p_ower (x, x)""",
    "two states that trade places": """
        x := NEW
        TIMES '{ (v, w) -> (w a_mend (1, 3 + f_irst w), v) } p_ower (x, read(keep(x)))""",
    "a step that returns an outer name": """
        x := NEW
        k := keep(x)
        y := TIMES '{ v -> 0 = (f_irst v) m_od 7 ? read(k); v a_mend (1, 1 + f_irst v) } p_ower x
        (y, x, read(k))""",
    "new cells that are a view of the old": """
        TIMES '{ v -> u:b_ump v a_mend (r_ange t_ally v, r_ev read(keep(v))) } p_ower NEW""",
    "a state that escapes from the loop": """
        k! := keep(NEW)
        s_tep := { v -> old := u:s_um read(k!); k! := keep(v); old u:m_ark u:b_ump v }
        y := TIMES 's_tep p_ower NEW
        (y, read(k!))""",
    "a literal as the state": """
        f_resh := { n -> n 'u:b_ump p_ower read(keep(5 6 7)) }
        (f_resh TIMES, f_resh 2, TIMES u:d_own 5 6 7, f_resh 0)""",
    "a tail call's first argument": """
        x := NEW
        k := keep(x)
        (TIMES u:d_own x, TIMES u:d_own read(k), read(k))""",
    "kept for the next tail call": """
        x := NEW
        g_o := { n (v, k) -> n = 0 ? (v, read(k))
          (n - 1) g_o (u:b_ump (u:s_um read(k)) u:m_ark v, keep(v)) }
        TIMES g_o (x, keep(x))""",
    "a call that is not last": """
        g_o := { n v -> n = 0 ? 0; k := keep(v)
          t := (n - 1) g_o v a_mend (1, n); t + u:s_um read(k) }
        TIMES g_o NEW""",
    "a change on each of many calls": """
        x := NEW
        k := keep(x)
        ('{ u:s_um (read(k)) a_mend (1 + _r m_od 3, _r) } e_ach r_ange TIMES, x)""",
    "a variable's first value": """
        x := NEW
        v! := read(keep(x))
        n := TIMES '{ v! := v! a_mend (1, _r); _r + 1 } p_ower 0
        (v!, x)""",
    "a variable's earlier value": """
        v! := NEW
        v! := v! a_mend (1, 0)
        k := keep(i_d v!)
        v! := v! a_mend (2, 0)
        n := TIMES '{ v! := v! a_mend (1, _r); _r + 1 } p_ower 0
        (v!, read(k))""",
    "a variable kept during a step": """
        v! := NEW
        n := TIMES '{ k := keep(v!)
          v! := v! a_mend (1, 1 + f_irst v!); _r + u:s_um read(k) } p_ower 0
        (v!, n)""",
    "a variable that is read before a call changes it": """
        v! := NEW
        b_ump := { @ -> v! := v! a_mend (1, 1 + f_irst v!); 0 }
        TIMES '{ _r + u:s_um (b_ump @) + read(keep(v!)) } p_ower 0""",
    "two variables": """
        v! := NEW
        w! := v!
        s_tep := { v! := v! a_mend (1, _r); t := u:s_um w!; w! := read(keep(v!)); t m_od 99 }
        n := TIMES 's_tep p_ower 0
        (v!, w!, n)""",
    "an operand that gives a function which keeps the array": """
        k! := keep(NEW)
        s_tep := { v -> w := v a_mend (1, 0)
          _ := 1 '{ a -> n := a; { b -> k! := keep(w); b } } t_able 2; w a_mend (2, 0) }
        y := s_tep NEW
        (y, read(k!))""",
    "an operand that gives a function which changes a variable": """
        v! := NEW
        b_ump := { v! := v! a_mend (2, 0); _r }
        s_tep := { @ -> v! := v! a_mend (1, 0); k := keep(v!)
          _ := (e_nclose 'b_ump) 'd_isclose t_able 1; 0 + read(k) }
        s_tep @""",
    "a parameter that changes": """
        x := NEW
        s_et := { v! -> n := TIMES '{ v! := v! a_mend (1, _r); _r + 1 } p_ower 0; v! }
        (s_et read(keep(x)), x)""",
    "a trapped loop": """
        x := NEW
        k := keep(x)
        s_tep := { v -> v a_mend (1 + 9999999 * TIMES < f_irst v, 1 + f_irst v) }
        y := '{ @ -> 99999 's_tep p_ower x } []T_RAP '{ e -> []R_ECOVER read(k) }
        (y, x)""",
    "a change that fails half way": """
        v! := u:b_ump NEW
        y := '{ @ -> v! := v! a_mend (1 2 0, 0); v! } []T_RAP '{ e -> []R_ECOVER read(keep(v!)) }
        (y, v!)""",
    "a body that is tried again": """
        x := NEW
        n! := 0
        b_ody := { @ -> y := TIMES u:d_own read(keep(x)); n! := n! + 1; y d_iv n! > 2 }
        'b_ody []T_RAP '[]R_ETRY""",
}
BOUND = re.compile(r"^\(?([a-z]!?)(?:, ([a-z]))?\)? :=")


def statements_of(program, keeper, chance):
    """The program with its placeholders filled in, from the inside out."""
    forms = dict(zip(("keep", "read"), keeper, strict=True))

    def filled(call):
        return f"«{forms[call[1]].replace('$', f'«{call[2]}»')}»".translate(hide)

    hide, count = str.maketrans("()", "«»"), 1
    while count:
        program, count = re.subn(r"(keep|read)\(([^()]*)\)", filled, program)
    length = chance.choice([3, 30, 5000])
    program = program.replace("NEW", f"1 * r_ange {length}").translate(str.maketrans("«»", "()"))
    program = program.replace("a_mend (1,", f"a_mend ({chance.choice(['1', '1 3'])},")
    program = program.replace("TIMES", chance.choice(["2", "150"]))
    return re.split(r"\n {8}(?! )", program.strip())


def at_top_level(statements):
    return [
        re.sub(r"\b(?<!:)(s_tep|s_et|g_o|b_ump|b_ody|f_resh)\b", r"u:\1", it) for it in statements
    ]


def copying_amend(array, change):
    positions = np.ravel(change[0])
    if ((positions < 1) | (positions > len(array))).any():
        raise xetal.XetalError("index", "no such position")
    amended = array.copy()
    amended[positions - 1] = change[1]
    return amended


def interrupt(_):
    raise KeyboardInterrupt


def session_with(amend):
    session = xetal.Session(output=io.StringIO())
    session.define("u:c_opying", "Int -> (Int, Int) -> Int", copying_amend)
    session.define("u:i_nterrupt", "Unit -> Unit", interrupt)
    session.eval(PRELUDE.replace("a_mend", amend))
    return session


def cases(name, request, count):
    """A few keepers for each program, and with enough `--effort` all of them."""
    chance = random.Random(name)
    count = min(count * request.config.getoption("--effort"), len(KEEPERS) - 1)
    for keeper in [KEEPERS[0], *chance.sample(KEEPERS[1:], count)]:
        yield keeper, statements_of(PROGRAMS[name], keeper, chance)


@pytest.mark.parametrize("name", PROGRAMS)
def test_amending_gives_what_copying_would(name, request):
    for _, statements in cases(name, request, 4):
        whole = "\n".join(at_top_level(statements))
        expected = session_with("u:c_opying").eval(whole.replace("a_mend", "u:c_opying"))
        np.testing.assert_equal(session_with("a_mend").eval(whole), expected, whole)
        function = f"u:m_ain := {{ @ -> {'; '.join(statements)} }}; (u:m_ain @, u:m_ain @)"
        np.testing.assert_equal(session_with("a_mend").eval(function), (expected,) * 2, function)


@pytest.mark.parametrize("name", PROGRAMS)
def test_no_input_changes_an_earlier_name_and_a_failed_one_changes_nothing(name, request):
    for (_, read), statements in cases(name, request, 2):
        session, names, results = session_with("a_mend"), [], []

        def values(names, session=session, read=read):
            """The values as lists. The arrays that Python was given are kept too."""
            arrays = [session.eval(read.replace("$", it) if it[0] in "jk" else it) for it in names]
            results.extend((array, np.array(array)) for array in arrays)  # noqa: B023
            return [np.array(array).tolist() for array in arrays]

        for statement in at_top_level(statements):
            before = values(names)
            with pytest.raises(xetal.XetalError, match="division-by-zero"):
                session.eval(f"{statement}; 1 d_iv 0")
            with pytest.raises(KeyboardInterrupt):
                session.eval(f"{statement}; u:i_nterrupt @")
            assert values(names) == before, statement
            # A kept closure sees a `!` variable change, as it should.
            fixed = [it for it in names if "!" not in it and not (it == "k" and "v!" in names)]
            before = values(fixed)
            session.eval(statement)
            assert values(fixed) == before, statement
            if binding := BOUND.match(statement):
                names += [it for it in binding.groups() if it and it not in names]
        for array, copy in results:
            np.testing.assert_equal(array, copy)


@pytest.mark.parametrize("keeper", KEEPERS, ids=lambda keeper: keeper[0])
def test_every_way_of_keeping_an_array_that_is_about_to_be_amended(keeper):
    kept, read = keeper[0].replace("$", "v!"), keeper[1].replace("$", "k")
    source = f"v! := 1 2 3; v! := v! a_mend (1, 4); k := {kept}; v! := v! a_mend (2, 5); {read}"
    for program in (source, f"{{ @ -> {source} }} @"):
        expected = session_with("u:c_opying").eval(program.replace("a_mend", "u:c_opying"))
        np.testing.assert_equal(session_with("a_mend").eval(program), expected, program)


def test_keeping_an_amended_array_does_not_evaluate_a_lazy_argument_twice():
    output = io.StringIO()
    source = """u:f_ := { v ~x -> w := v a_mend (1, 0); f := e_nclose '{ @ -> x + f_irst w }
        z := w a_mend (2, 0); ((d_isclose f)_ @) + x + z }; 1 2 3 u:f_ p_rint! 1"""
    assert xetal.Session(output=output).eval(source).tolist() == [2, 2, 5]
    assert output.getvalue() == "1\n"


@pytest.mark.parametrize("length", [3, 5000])
@pytest.mark.parametrize(
    "change",
    [
        "v a_mend (1, 0)",
        "v a_mend (1 2, 0)",
        "150 'u:b_ump p_ower v",
        "150 u:d_own v",
        "w! := v; w! := u:b_ump w!",
    ],
)
def test_an_array_from_python_is_not_changed(change, length):
    mine, session = np.arange(1, length + 1), session_with("a_mend")
    session.define("u:m_ine", "Unit -> Int", lambda _: mine)
    xetal.eval(PRELUDE + change, v=mine)
    session.eval(f"{{ v -> {change}; 0 }}")(mine)
    session.eval(f"v := u:m_ine @; {change}")
    assert mine.tolist() == list(range(1, length + 1))
