"""What is known of shapes before the run, and what is reported."""

import tomllib
import tracemalloc
from pathlib import Path

import pytest

from xetal.analysis import analyse
from xetal.analysis.shapes import evaluation
from xetal.tracing.shapes import Shaper

ROOT = Path(__file__).parents[2]
ATTENTION = ROOT / "examples" / "attention.xtl"
PRELUDE = """\
"nn:" u_se< "NN"; "ad:" u_se< "Grad"; "a:" u_se< "Arrays"; "r:" u_se< "Random"; "d:" u_se< "Data"
data := d:r_eadNpy "data.npy"
n := t_ally data; v := r_avel data; rows := (n c_at 3) r_eshape data
M := 20 3 r_eshape data; W := 4 2 r_eshape data
"""


def analysed(text, path=None):
    analysis = analyse(text, path)
    for bug in analysis.shapes.bugs:
        raise bug
    return analysis


def hints(text, path=None):
    """The shape shown after each bound name."""
    analysis = analysed(text, path)
    assert analysis.file.errors == []
    return {analysis.occurrence_at(end).name: shape for end, shape in analysis.shape_hints()}


def alarms(text, path=None):
    return [it for it in analysed(text, path).findings if it.code == "shape-mismatch"]


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("data", None),
        ("v", "?"),
        ('"x" "y" d:c_olumns d:r_eadTable "data.csv"', "? ?"),
        ('n_umbers []N_GET "data.txt"', "?"),
        ("rows", "? 3"),
        ("o_\\ rows", "3 ?"),
        ("rows + M", "20 3"),
        ("rows c_at_2 1.0", "? 4"),
        ("rows nn:d_ense W", "? 2"),
        ("(o_\\ rows) '+ '* i_nner rows", "3 3"),
        ("'+ r_/ rows", "3"),
        ("(0.0 < '+ r_/_2 M) r_eplicate M", "? 3"),
        ("u_nique M", "? 3"),
        ("w_here 0.0 < r_avel M", "?"),
        ("(-1 t_ake s_hape rows) r_eshape 0", "3"),
        ("1000 d_rop v", "?"),
        ("5 3 r_equireShape data", "5 3"),
        ("(n c_at 7) r_equireShape data", "? 7"),
        ("p_rint! r_oll! 2 5 r_eshape 6", "2 5"),
        ("r:n_ormal! 784 128", "784 128"),
        ("r:s_huffle! M", "20 3"),
        ("1 '{ _r c_at 1.0 } r_ank M", "20 4"),
        ("1 '{ (_r > 0.0) r_eplicate _r } r_ank M", "20 ?"),
        ("1 '{ _r c_at 1.0 } r_ank rows", None),  # with no rows, it is a vector
        ("'{ _r * 2.0 } e_ach rows", "? 3"),
        ("3 '{ _r c_at _r } p_ower M", "160 3"),
        ("1000000000 '{ _r * 2.0 } p_ower M", "20 3"),
        ("1000 '{ _r c_at 1.0 } p_ower M", "? 3"),
        ("n '{ _r * 2.0 } p_ower rows", "? 3"),
        (
            "{ (_, y) -> y } 99 '{ (i, y) -> i = 50 ? (51, 1 d_rop y); (i + 1, y) } p_ower (0, M)",
            "? 3",
        ),
        ("(3 r_eshape 0.0) '+ a:f_old rows", "3"),
        ("{ @ -> n > 3 ? M; 1 d_rop M } @", "? 3"),
        ("{ @ -> n > 3 ? []P_ANIC f_ormat n; M } @", "20 3"),
        ("{ @ -> n > 3 ? M; v } @", None),
        ("n u:f_ M\nu:f_ := { k y -> k = 0 ? y; (k - 1) u:f_ y * 2.0 }", "20 3"),
        ("900 u:f_ M\nu:f_ := { k y -> k = 0 ? y; 1.0 c_at (k - 1) u:f_ y }", "? 3"),
        ("'{ w -> '+ r_/ r_avel M nn:d_ense w } ad:g_rad W", "4 2"),
        ("{ (w, _) -> w } (500, 0.1) '{ '+ r_/ r_avel M nn:d_ense _r } ad:m_inimize W", "4 2"),
        ("d_isclose e_nclose rows", "? 3"),
        ("'{ 1 d_rop _r } ad:j_acobian W", "3 2 4 2"),
        ("5000 t_ake_2 2 2 r_eshape 1", "2 5000"),
        ("{ g_o -> '+ g_o_12 2 3 4 r_eshape data } 'r_/", "4"),
        ("50257 768 r_eshape v", "50257 768"),
        ("{ X -> (o_\\ X) '+ '* i_nner X } (n c_at 784) r_eshape v", "784 784"),
        ("'+ r_/ (n c_at 5000) r_eshape v", "5000"),
        ("r_ange 1000000", "1000000"),
        ("r_ange 100000000", "?"),
        ("10000 10000 r_eshape 1 2 3", "10000 10000"),
    ],
)
def test_the_shape_that_is_known(code, shape):
    code, _, definition = code.partition("\n")
    assert hints(f"{PRELUDE}{definition}\nx := {code}").get("x") == shape


def test_a_name_in_a_function_has_what_all_its_calls_share():
    text = "u:f_ := { X -> (P, Q) := (o_\\ X, X); Y := Q; P }\n"
    text += "u:f_ 2 3 r_eshape 0\nu:f_ 4 3 r_eshape 0"
    assert hints(text) == {"X": "? 3", "P": "3 ?", "Q": "? 3", "Y": "? 3"}
    assert hints(text + "\n'{ @ -> u:f_ 0 } []T_RAP '{ _u -> []R_ECOVER 0 }") == {}


def test_an_operand_that_may_get_no_items_still_has_shapes():
    assert hints(PRELUDE + "1 '{ row -> row c_at 1.0 } r_ank rows")["row"] == "3"


def test_a_variable_is_followed_unless_a_function_assigns_it():
    text = "v! := 1 2\nu:g_et := { @ -> v! }\nx := u:g_et @\nv! := 1 2 3\ny := u:g_et @"
    assert hints(text) == {"v!": "2", "x": "2", "y": "3"}
    assert hints(text + "\nu:s_et := { v! := _r }") == {"v!": "2"}


def test_attention():
    text = ATTENTION.read_text("utf-8")
    known = hints(text, ATTENTION)
    assert (known["names"], known["X"], known["B"]) == ("21 8", "11 8", "11 11")
    assert analysed(text, ATTENTION).hover(text.index("A ← X")).heading == "A : Float, shape 11 11"
    first, *_ = alarms(text.replace("o̲\\ ", ""), ATTENTION)
    sides = "shape 11 2 on the left and shape 11 2 on the right"
    assert first.message == f"`i_nner` cannot combine {sides} (called from line 36)"
    assert first.span.line == 16


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("u:f_ := { _r + 1 2 }\nu:f_ 1 2 3", "shape 2 on the right (called from line 6)"),
        ("W nn:d_ense M", "`d_ense` cannot combine shape 4 2 on the left and shape 20 3 on"),
        ("rows nn:d_ense 3 2 r_eshape data", "shape ? 3 on the left and shape 3 2 on the right"),
        ("rows - 1.0 2.0 3.0", "`-` cannot combine shape ? 3 on the left and shape 3 on the right"),
        ("rows * o_\\ rows c_at_2 rows c_at 1.0 2.0", "shape ? 3 on the left and shape 2 on"),
        ("1 '{ _r * 1.0 2.0 } r_ank M", "shape 3 on the left and shape 2 on the right"),
        ("'{ _r c_at _r } e_ach M", "`e_ach` needs a scalar from each call, but one gave shape 2"),
        ("5000 '{ M nn:d_ense _r } p_ower W", "shape 20 3 on the left and shape 20 2 on the right"),
        ("'{ w -> '+ r_/ r_avel M * w } ad:g_rad W", "shape 20 3 on the left and shape 4 2 on"),
        ("'{ w -> M nn:d_ense w } ad:g_rad W", "gives one Float, not shape 20 2"),
        ("(900, 0.1) '{ M nn:m_se M nn:d_ense _r } ad:m_inimize W", "shape 20 2 on the right"),
        ("(0.0 < '+ r_/ M) r_eplicate M", "3 counts on the left for 20 cells"),
        ("21 s_elect M", "no position 21 in 20 cells"),
        ("'+ r_/_3 rows", "there is no axis 3 in shape ? 3"),
        (
            "u:f_ := { w -> k! := 1; 2 3 r_eshape k! d_rop w }\nM + u:f_ 9 r_eshape 1.0",
            "shape 20 3 on the left and shape 2 3 on the right",
        ),
        ("{ _r > 0.0 ? 1; 2 } rows", "a guard needs one condition, but this has shape ? 3"),
    ],
)
def test_a_certain_failure_is_reported_in_the_words_of_the_run(code, said):
    [alarm] = alarms(PRELUDE + code)
    assert said in alarm.message


@pytest.mark.parametrize(
    "code",
    [
        "data + 1.0 2.0",
        "v + 1.0 2.0",
        "(1 d_rop v) + 777 r_eshape 1.0",
        "5000 s_elect v",
        "rows + o_\\ rows",
        "(n c_at n) r_equireShape M",
        "{ @ -> n > 3 ? M + W; M } @",
        "{ @ -> n > 3 ? M; M + W } @",
        "{ @ -> 2 = t_ally M ? M + W; M } @",
        "'{ f_irst r_avel _r + M + W } e_ach v",
        "n '{ _r + W } p_ower M",
        "f_irst 1 '{ _r + W } r_ank rows",
        "'{ @ -> M + W } []T_RAP '{ _u -> []R_ECOVER M }",
        "(M + W) { ~_u y -> y } M",
        "x! := M; _ := { x! := _r } W; x! + W",
        "{ y! -> _ := { y! := _r } W; y! + W } M",
        "1 d_iv 0",
        "u:h_old := { ~z -> _ := z; { i -> i s_elect z } }; k! := 3; u:a_t := u:h_old r_ange k!\n"
        "k! := 1; u:a_t 3",
        "k! := 1 2; u:g_et := { @ -> k! }; k! := 0 c_at u:g_et @; 1 2 3 + u:g_et @",
        "(n, 2 3 3 3 3 r_eshape 1) '+ a:c_ells (0, 1 2)",
        "(2 3 3 3 3 r_eshape 1) + (n, 2 3 3 3 3 r_eshape 1) '+ a:c_ells (0, 1 2)",
        "(n c_at 1 2 3) t_ranspose 2 2 2 2 r_eshape 1",
        '"w:" u_se< "Weights"; (M, W) w:l_ike v',
    ],
)
def test_what_may_not_fail_on_its_shapes_is_not_reported(code):
    analysis = analysed(PRELUDE + code)
    assert (analysis.file.errors, analysis.shapes.failures) == ([], [])


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("20 2 r_eshape M", "makes 40 items, shape 20 2, out of 60, shape 20 3"),
        ("61 r_eshape M", "makes 61 items"),
        ("10 r_eshape M", "makes 10 items"),
        ("4 4 r_eshape rows", "out of a multiple of 3, shape ? 3"),
        ("u:f_ := { 8 r_eshape _r }\nu:f_ W; u:f_ M", "out of 60, shape 20 3 (called from line 6)"),
        ("1 '{ 5 r_eshape _r '* t_able _r } r_ank M", "out of 9, shape 3 3"),
        ("'{ '+ r_/ 7 r_eshape _r } ad:g_rad W", "out of 8, shape 4 2"),
        ("50 '{ _ := 7 r_eshape _r; _r c_at _r } p_ower W", "out of 8, shape 4 2"),
        ("3 20 r_eshape M", None),
        ("5 20 3 r_eshape M", None),
        ("0 r_eshape M", None),
        ("7 r_eshape r_avel M", None),
        ("7 r_eshape data", None),
        ("'{ '+ r_/ 12 r_eshape _r } ad:g_rad rows", None),
        ("4 6 r_eshape rows", None),
        ("(n c_at 2) r_eshape M", None),
        ("7 r_eshape M  # lint: allow uneven-reshape", None),
    ],
)
def test_an_uneven_reshape(code, said):
    found = [it.message for it in analysed(PRELUDE + code).findings if it.code == "uneven-reshape"]
    assert [said in message for message in found] == ([True] if said else [])


@pytest.mark.parametrize(
    ("code", "heading"),
    [
        ("(M, (rows, 1))", "(Float, (Float, Int)), shapes (20 3, (? 3, scalar))"),
        ("(data, W)", "(Float, Float), shapes (unknown, 4 2)"),
        ("(data, data)", "(Float, Float)"),
        ("'{ _u -> (M, W) } m_ap r_ange 30", "shape 30, holding 30 × <(20 3, 4 2)>"),
        ("'{ 600 r_eshape _r } m_ap 1 2 3", "Box Int, shape 3, holding 3 × <600>"),
        ("99 '{ '{ 2.0 * d_isclose _r } m_ap _r } p_ower (e_nclose M) c_at e_nclose W", "<4 2>"),
        ('"a" "bc"', "Box Char, shape 2"),
    ],
)
def test_hover_shows_the_shapes_of_the_parts(code, heading):
    assert analysed(f"{PRELUDE}x := {code}").hover(len(PRELUDE)).heading.endswith(heading)


LAYERS = (
    PRELUDE
    + """\
"w:" u_se< "Weights"; "o:" u_se< "Optim"; "at:" u_se< "Attention"; "cv:" u_se< "Conv"
P := (M, '{ _u -> (r:n_ormal! 64 64, 64 r_eshape 0.0) } m_ap r_ange 4)
K := (8 1 3 3 r_eshape v, 8 r_eshape v, 2, 0); Q := (n c_at 8) r_eshape v
"""
)
WEIGHTS = "(20 3, 4 × <(64 64, 64)>)"


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("P w:l_ike v", WEIGHTS),
        ('P w:l_oad "missing.npz"', WEIGHTS),
        ("'{ w:n_orm _r } ad:g_rad P", WEIGHTS),
        ("999 '{ (0.1, 0.0) o:u_pdate (_r, P) } p_ower o:b_egin P", f"{WEIGHTS}, scalar)"),
        ("(2, 1.0) at:a_ttend (Q, Q, Q)", "shape ? 8"),
        ("(4, 1.0) at:a_ttend ((5 c_at n) r_eshape v, 7 24 r_eshape v, 7 24 r_eshape v)", " 5 ?"),
        ("(12, 1.0) at:a_ttend ((5 c_at n) r_eshape v, 7 10 r_eshape v, 7 10 r_eshape v)", " ?"),
        ("K cv:l_ayer (n c_at 1 8 8) r_eshape v", "shape ? 8 3 3"),
        ("50 cv:m_axPool (n c_at n) r_eshape v", "shape ? ?"),
        ("-1 8 8 a:s_haped v", "shape ? 8 8"),
        ("-1 1 8 8 a:s_haped data", "shape ? 1 8 8"),
        ("(n c_at 7 -1) a:s_haped M", "shape ? 7 ?"),
        ("4 6 a:s_haped rows", "shape 4 6"),
        ("(n c_at -1) a:s_haped 7 r_eshape v", "shape ? ?"),
        ("(3000000 r_eshape 0.5, 1.0) w:l_ike v", "scalar)"),
    ],
)
def test_the_libraries_for_models_show_their_shapes(code, ending):
    analysis = analysed(f"{LAYERS}x := {code}")
    assert analysis.findings == []
    assert analysis.hover(len(LAYERS)).heading.endswith(ending)


@pytest.mark.parametrize(
    "code",
    ["K cv:l_ayer (n c_at 2 8 8) r_eshape v", "-1 7 a:s_haped M", "P w:l_ike 7 r_eshape v"],
)
def test_the_libraries_for_models_report_what_must_fail(code):
    assert len(alarms(LAYERS + code)) == 1


def test_one_mistake_is_one_finding_and_the_next_is_found_too():
    found = alarms("x := 1 2 + 1 2 3\nx + 1 2 3 4\n1 2 * 1 2 3")
    assert [it.span.line for it in found] == [1, 3]


def test_no_false_alarm_on_the_programs_of_the_project():
    for pattern in ("examples/*.xtl", "xetal/libraries/xtl/*.xtl", "tests/benchmarks/**/*.xtl"):
        for file in ROOT.glob(pattern):
            shapes = analysed(file.read_text("utf-8"), file).shapes
            assert (shapes.failures, shapes.warnings) == ([], []), file


@pytest.mark.parametrize(
    "file", sorted(ROOT.glob("tests/conformance/*.toml")), ids=lambda it: it.stem
)
def test_only_the_conformance_cases_that_fail_are_reported(file, tmp_path):
    for number, case in enumerate(tomllib.loads(file.read_text("utf-8"))["case"]):
        folder = tmp_path / str(number)
        for name, text in case.get("files", {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        failures = analysed(case["source"], folder / "case.xtl").shapes.failures
        if case.keys() & {"output", "error"}:
            assert [it.code for it in failures[:1]] in ([], [case.get("error")]), case["name"]


@pytest.mark.parametrize(
    "code",
    [
        "u:f_ := { 1 + u:f_ _r + 1 }; u:f_ 0",
        "u:f_ := { _r < 2 ? 1; (u:f_ _r - 1) + u:f_ _r - 2 }; u:f_ 90",
        "'n_ot 'i_d a:u_ntil 1",
        "'n_eg a:s_ettle 1",
        "9000000000000000000 'n_eg p_ower 1",
        "60 '{ _r c_at _r } p_ower 1",
        "'{ _l + _r } s_\\ r_ange 1000000",
        "'{ _r } m_ap 16000 16000 r_eshape 1 2 3",
        "(r_ange 16000) '* t_able r_ange 16000",
        "50000 r_eplicate r_ange 5000",
        "'+ r_/ 0 16000 16000 r_eshape 1",
        "'{ f_irst f_irst _r } ad:g_rad 16000 16000 r_eshape 1.0",
        "'{ 16000 1000 r_eshape _r } ad:j_acobian 1.0 2.0",
        "s_ort 200000000 0 r_eshape 1",
        "'{ _l + _r } r_/ 2000000 0 r_eshape 1",
        "a:m_eanPresent (n c_at 16000 16000) r_eshape v",
        "f_ormat" + " 1000 r_eshape e_nclose" * 5 + " 1",
        "u:t_ := { f_ -> { f_ f_ _r } }; (" + "u:t_ " * 40 + "'{ _r + 1 })_ 0",
    ],
)
def test_long_loops_and_large_arrays_take_little_work(code):
    analysed(PRELUDE)
    tracemalloc.start()
    try:
        assert hints(f"{PRELUDE}{code}\nx := o_\\ M")["x"] == "3 20"
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()


def test_past_the_budget_shapes_are_unknown(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_STEPS", 50)
    known = hints("\n".join(f"x{size} := r_ange {size}" for size in range(1, 50)))
    assert known["x1"] == "1" and "x49" not in known


def test_a_bug_of_the_analysis_costs_only_its_statement(monkeypatch):
    monkeypatch.setattr(Shaper, "transpose", lambda self, x, order: x.missing)
    analysis = analyse(PRELUDE + "o_\\ M\nM + W")
    assert [type(bug) for bug in analysis.shapes.bugs] == [AttributeError]
    assert [it.line for it in analysis.shapes.failures] == [6]
