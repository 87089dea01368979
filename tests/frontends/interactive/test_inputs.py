"""Lines joined into inputs."""

import pytest
from work import growth

from xetal.frontends.interactive.inputs import inputs_of, needs_more, parts_of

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


LONG_INPUTS = {
    "a lambda": lambda n: "{ x ->\n" + "1\n" * n + "}",
    "a string": lambda n: 't_ally r#"' + '"a\n' * n + '"#',
    "bindings": lambda n: "".join(f"x{at} := 1\n" for at in range(n)),
}


@pytest.mark.parametrize("words", [[], ["--echo", "-"]])
@pytest.mark.parametrize("kind", LONG_INPUTS)
def test_the_work_is_linear_in_the_lines(xetal, words, kind):
    def run(lines):
        assert xetal(*words, stdin=LONG_INPUTS[kind](lines)).err == ""

    assert growth(run, 60) < 4.3
