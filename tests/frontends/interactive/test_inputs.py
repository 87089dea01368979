"""Lines joined into inputs."""

import pytest

from xetal.interactive.inputs import inputs_of, needs_more, parts_of
from xetal.runtime.source import Span
from xetal.syntax import lines

INPUTS = [
    "1",
    "",
    "{ x ->\n  (x # )\n  )\n}",
    '(r"a\n)b" c_at r#"\n"\n"#\n)',
    'c"(\n\\"a\\"\n)"',
    "ᵘf̲ ← { ⍝ }\n⍵ }",
    "## One.\n## Two.\nx := (1\n)",
    "## Alone.\n",
    ")type (1\n)",
    ")load (a.xtl",
    '(1 +\n"no end',
    "1 ))",
]


def test_each_input_ends_where_it_is_whole():
    assert list(inputs_of("\n".join(INPUTS).split("\n"))) == INPUTS


@pytest.mark.parametrize("text", INPUTS)
def test_an_input_needs_more_until_its_last_line(text):
    assert not needs_more(text)
    assert all(needs_more(text[:at]) for at, character in enumerate(text) if character == "\n")


def test_code_between_commands_stays_together():
    parts = [(0, "1\n(2\n)"), (3, ")vars"), (4, ")type (3\n)"), (6, "4\n(5")]
    assert list(parts_of("\n".join(text for _, text in parts))) == parts


@pytest.mark.parametrize("words", [[], ["--echo", "-"]])
@pytest.mark.parametrize("text", ["{\n" + "1\n" * 200 + "}", 't_ally r#"' + '"a\n' * 200 + '"#'])
def test_each_line_of_a_long_input_is_scanned_once(xetal, monkeypatch, words, text):
    scanned, scanner = [], lines.Scanner
    monkeypatch.setattr(lines, "Scanner", lambda it: scanned.append(it.text) or scanner(it))
    assert xetal(*words, stdin=text.replace("{", "{ x ->")).err == ""
    assert len(text) <= len("".join(scanned)) <= 3 * len(text)


@pytest.mark.parametrize("words", [[], ["--echo", "-"]])
def test_an_input_does_not_go_over_the_earlier_bindings(xetal, monkeypatch, words):
    traced, written = [], Span.written
    monkeypatch.setattr(Span, "written", lambda span: traced.append(span) or written(span))
    assert xetal(*words, stdin="".join(f"x{n} := 1\n" for n in range(200))).err == ""
    assert 0 < len(traced) < 10 * 200
