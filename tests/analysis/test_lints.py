"""Each lint, what it passes over, and its fix."""

from pathlib import Path

import pytest

from xetal import libraries
from xetal.analysis import analyse
from xetal.language.text.edits import applied

ROOT = Path(__file__).parents[2]


def found(text):
    return [f"{each.code} {each.span.text}" for each in analyse(text).findings]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("u:f_ := { w h -> w }", "unused-binding h"),
        ("u:f_ := { (a, b) -> a }", "unused-binding b"),
        ("u:f_ := { x -> g_ := { _r }; x }", "unused-binding g_"),
        ("u:f_ := { x -> n! := 0; n! := 1; x }", "unused-binding n!"),
        ("u:f_ := { x -> { x -> x } 1 }", "unused-binding x"),
        ('"1" i_f< "{ a b -> a } 1; { _r }"', "unused-binding b"),
        ("u:f_ := { v -> t_ally v ? 1; 0 }", "int-condition t_ally v"),
        ("u:f_ := { n -> n - 1 ? 1; 0 }", "int-condition n - 1"),
        ("u:f_ := { n -> n ? n * 2; 0 }", "int-condition n"),
        ("u:f_ := { p_rint! _r }", "missing-bang u:f_"),
        ("u:f_! := { _r }; h:g_ := { 'u:f_! e_ach _r }", "missing-bang h:g_"),
        ("u:f_ := { r_ev -> r_ev 1 }", "shadows-builtin r_ev"),
        ("f_ := { _r }; l:a := f_ 1", "deprecated-private f_"),
        ("# lint: allow nonsense", "unknown-lint # lint: allow nonsense"),
        ("1 # lint: forbid all", "unknown-lint # lint: forbid all"),
        ("⍝ lint-file: allow", "unknown-lint ⍝ lint-file: allow"),
    ],
)
def test_what_is_reported(text, expected):
    assert found(text.replace('"1" i_f<', '"1 > 0" i_f<')) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "unread := 1; (a, b) := (1, 2)",
        "u:f_ := { _u @ -> _ := 1; (_, b) := (1, 2); b }",
        "u:f_ := { x -> last := x }",
        "u:f_ := [r_ev c_at r_ev]",
        'u:f_ := { x -> @ f_ormat< "{x}" }',
        '"f_irst \'n_eg e_ach 1 2" t_ry< "[]R_ECOVER 0"',
        "u:f_ := { v -> 0 < t_ally v ? 1; 0 }",
        "u:f_ := { c -> c ? 1; 0 }",
        "u:f_ := { x -> big := x > 1; big ? big * 2; 0 }",
        "u:b_ig? := { _r > 1 }; u:f_ := { x -> c := u:b_ig? x; c ? c * 2; 0 }",
        "u:f_! := { p_rint! _r }",
        "u:f_ := { g_! x -> g_! x }",
        "u:f_ := { n! -> []E_RR f_ormat n! }",
        "x := p_rint! 1",
        "# lint: allow upper-case-name, pedantic code-check\n## lint: nonsense\n# linting: no",
    ],
)
def test_what_is_not(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("u:f_ := { x -> y := 1; x }", "u:f_ := { x -> _ := 1; x }"),
        ("ᵘf̲ ← { p̲rint! ⍵ }\n'ᵘf̲ e̲ach 1 2", "ᵘf̲! ← { p̲rint! ⍵ }\n'ᵘf̲! e̲ach 1 2"),
    ],
)
def test_a_fix(text, fixed):
    [finding] = analyse(text).findings
    assert applied(finding.fix, text) == fixed
    assert found(fixed) == []


def test_a_certain_failure_is_a_shape_mismatch_with_its_calling_line():
    text = "u:f_ := { 9 s_elect _r }\nu:f_ 1 2"
    [finding] = analyse(text).findings
    assert (finding.code, finding.is_error, finding.span.text) == (
        "shape-mismatch",
        False,
        "9 s_elect _r",
    )
    assert finding.message == "`s_elect` found no position 9 in 2 cells (called from line 2)"
    assert found("# lint: allow correctness\n" + text) == []
    assert found(text + " # lint: allow shape-mismatch") == []


def test_the_examples_and_libraries_have_no_errors_and_no_wrong_shapes():
    files = [*ROOT.glob("examples/*.xtl*"), *libraries.FOLDER.glob("*.xtl*")]
    for file in files:
        findings = analyse(file.read_text("utf-8"), file).findings
        assert [it for it in findings if it.is_error or it.code == "shape-mismatch"] == [], file
