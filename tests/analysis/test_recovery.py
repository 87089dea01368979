"""One pass finds every mistake, and no mistake leads to another."""

import contextlib
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xetal.analysis import analyse
from xetal.analysis.editing import navigation, rewriting
from xetal.analysis.editing.completing import complete
from xetal.frontends.engines import new_engine
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.modules.loader import kind_of
from xetal.language.runtime.host import Host
from xetal.libraries import BUNDLE

ROOT = Path(__file__).parents[2]


def errors(text, path=None):
    findings = analyse(text, path).findings
    return [(each.span.line, each.code) for each in findings if not each.is_lint]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'a := 1 +\nb := nope\nc := 1 + "x"\nd := 1.2.3\n',
            [
                (1, "missing-argument"),
                (2, "undefined-name"),
                (3, "type-mismatch"),
                (4, "bad-number"),
            ],
        ),
        ('1 + "a"; 2 + "b"', [(1, "type-mismatch")] * 2),
        ("one + two", [(1, "undefined-name")] * 2),
        ("u:n_o 1\nu:n_or 2", [(1, "undefined-name"), (2, "undefined-name")]),
        (
            'u:f_ := { x ->\n  a := 1 + "a"\n  b := 1 + "b"\n  a + b\n}',
            [(2, "type-mismatch"), (3, "type-mismatch")],
        ),
        ("a := nope\nn := t_ally a\nn + 0.5", [(1, "undefined-name"), (3, "type-mismatch")]),
        ('u:f_ := { x ->\n  x + 1\ny := 1 + "a"', [(1, "unclosed"), (3, "type-mismatch")]),
        (
            'a := (1 + 2\nb := (3 + 4\n1 + "a"',
            [(1, "unclosed"), (2, "unclosed"), (3, "type-mismatch")],
        ),
        (
            'a ← 1 ̲\nb ← ᵘ 2\n1 + "a"',
            [(1, "bad-underline"), (2, "bad-namespace"), (3, "type-mismatch")],
        ),
        ('a := "open\n1 + "a"', [(1, "bad-string"), (2, "type-mismatch")]),
        ('1 ? 2\n1 + "a"', [(1, "guard-outside-lambda"), (2, "type-mismatch")]),
        ('@ n_o< @\n1 + "a"', [(1, "unknown-macro"), (2, "type-mismatch")]),
        ("_ := @ n_o< @\nnope", [(1, "unknown-macro"), (2, "undefined-name")]),
        ('"k:" u_se< "Nowhere"\nnope', [(1, "library-not-found"), (2, "undefined-name")]),
    ],
)
def test_every_mistake_is_found(text, expected):
    assert errors(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        'a := 1 +\na + 1\na c_at "b"',
        'a := nope\nb := a + 1\nb + 0.5\nb + t_ally "x"',
        "(a, b) := 1 2 3 +\na + b",
        "(a, b) := 1\na + 0.5\nb c_at b",
        'u:f_ := { _r + "a" }\nu:f_ 1\n"a" u:f_ 2.5',
        "u:g_ := { u:f_ _r }\nu:f_ := { _r + }\nu:g_ 1\nu:g_ 0.5",
        'u:g_ := { (u:f_ "a") + 1 + "b" }  _\nu:f_ := { _r + 1 }\nu:f_ 1',
        'u:g_ := { (1 + "b") + u:f_ "a" c_at _r }\nu:f_ := { _r + 1 }\nu:f_ 1',
        "u:f_ := { x ->\n  y := (x + 1\n  y\n}\nu:f_ 1",
        "u:f_ := { x ->\n  y := x + 1)\n  y\n}\nu:f_ 1",
        "u:f_ := x ->\n  y := x + 1\n  y\n}\nu:f_ 1",
        "u:f_ := { x ->\n\n  # so far\n  y := x + 1\n  y\nu:f_ 1",
        'u:f_ := { x -> "abc }\nu:f_ 1',
        "a := (1 + 2]\na",
        "d_ouble := { 2 * _r }\nd_ouble 1",
        "u:x := 1\nu:x + 1",
        "a := 1\na := 0.5\na + 0.5",
        "u:f_ := { 1 + _r }\nu:f_ := { 2 + _r }\nu:f_ 1",
        "u:f_ := { n -> n := 0.5; n + 0.5 }\nu:f_ 1",
        'n! := 1\nn! := "a"\nn! + 1',
        '"k:" u_se< "Nowhere"\na := k:f_ 1\na + k:x\n@ k:m_< "1"',
        '"k" u_se< "Stats"\nk:m_ean 1.0',
        '"a b" e_ach< "x := 1"\nxa + xb',
        '"a" e_ach< "x$w := 1 +"\nxa',
    ],
)
def test_one_mistake_gives_one_finding(text):
    assert len(analyse(text).findings) == 1


def test_a_fault_in_a_library_is_shown_at_its_import(tmp_path):
    (tmp_path / "Kit.xtl").write_text('l:g_ood := { _r + 1 }\nl:b_ad := { _r + "a" }')
    text = '1\n"k:" u_se< "Kit"\nk:b_ad 1\nk:g_ood "a"'
    first, second = analyse(text, tmp_path / "main.xtl").findings
    assert (first.span.line, second.span.line) == (2, 4)
    assert "Kit.xtl:2:13" in first.message


def test_only_sound_statements_go_on_to_have_shapes():
    lines = [
        "kept := 1 2",
        "u:e_arly := { u:b_ad _r }",
        "u:b_ad := { _r + nope }",
        "a := u:e_arly kept",
        "b := a",
        "n! := 1",
        "n! := b",
        "n! + 1",
        "kept + 1",
    ]
    [unit] = analyse("\n".join(lines)).file.sound_units
    assert [each.span.text for each in unit.statements] == ["kept := 1 2", "kept + 1"]


def test_a_listing_and_a_byte_order_mark_keep_their_places():
    for text in ("\ufeffa := 1\na + nope", "main.xtl\n\n1a := 1\n2\n3a + nope\n"):
        [finding] = analyse(text).findings
        assert text[finding.span.start : finding.span.end] == "nope"


@pytest.mark.parametrize(
    "file", sorted(ROOT.glob("tests/conformance/*.toml")), ids=lambda it: it.stem
)
def test_it_agrees_with_the_checker_on_each_conformance_case(file, tmp_path):
    for number, case in enumerate(tomllib.loads(file.read_text("utf-8"))["case"]):
        path = tmp_path / str(number) / "main.xtl"
        for name, text in {**case.get("files", {}), path.name: case["source"]}.items():
            (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (path.parent / name).write_text(text, "utf-8")
        source, expected = Source("main.xtl", case["source"], path), None
        try:
            Interpreter(Host(BUNDLE), new_engine()).types(source, kind=kind_of(source, BUNDLE))
        except XetalError as error:
            expected = error.code
        codes = [code for _, code in errors(case["source"], path)]
        assert expected in codes if expected else not codes, case["name"]


PROGRAMS = [ROOT / "examples" / name for name in ("attention.xtl", "macros.xtl", "tour.xtl")]
PIECES = [*"{}()[]\"'_@;?\n̲ᵘ⍵😀\0", ":=", "->", "x", "u:f_", "l:", "u_se<", "i_f<", 'r#"', ""]


@settings(max_examples=60)
@given(st.sampled_from(PROGRAMS), st.data())
def test_half_typed_code_never_crashes(path, data):
    text = path.read_text("utf-8")
    for _ in range(3):
        at = data.draw(st.integers(0, len(text)))
        removed = data.draw(st.sampled_from([0, 1, 3, 40, len(text)]))
        text = text[:at] + data.draw(st.sampled_from(PIECES)) + text[at + removed :]
    analysis = analyse(text, path)
    analysis.hover(at), analysis.shape_hints(), complete(analysis, at)
    navigation.definition(analysis, at), rewriting.respelling(analysis, False)
    with contextlib.suppress(XetalError):
        rewriting.rename(analysis, at, "other")
    spans = [each.span for each in (*analysis.findings, *analysis.token_classes())]
    spans += [each.statement for each in navigation.outline(analysis)]
    for span in spans + navigation.references(analysis, at):
        assert span.source is analysis.source
        assert 0 <= span.start <= span.end <= len(text)


def test_a_library_that_failed_to_load_is_no_cycle_later(tmp_path):
    (tmp_path / "Kit.xtl").write_text('"n:" u_se< "Nowhere"\nl:a := 1')
    (tmp_path / "User.xtl").write_text('"k:" u_se< "Kit"\nl:a := 1')
    found = errors('"k:" u_se< "Kit"\n"v:" u_se< "User"', tmp_path / "main.xtl")
    assert found == [(1, "library-not-found"), (2, "library-not-found")]
