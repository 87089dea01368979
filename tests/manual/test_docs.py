"""Keeps README.md and the manual true: their examples, links, error codes and limits.

Each page runs in a fresh folder made by `xetal examples`, with seed 1. Its fenced blocks are taken
by their tags, in this order:

    ANY file=NAME   is written to the folder.
    xetal           is the next part of one piped REPL session. An input starts with `>> ` and goes
                    on with `.. `, and what it prints comes below it.
    console         has commands `$ xetal ...`, which may end in `< FILE`, and what they print.
    pycon           is the next part of one doctest.

Blocks with other tags (`sh`, `text`) are not run. Standard error is part of what is printed, and
spaces at the end of a line do not count. A line `...` stands for any lines, and the first line of
an error or a warning for its whole report.
"""

import ast
import contextlib
import doctest
import io
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from xetal.frontends import cli
from xetal.language.checker import types
from xetal.language.evaluator.lowering import MAX_INSTANCES
from xetal.language.modules import macros
from xetal.language.syntax import builder
from xetal.language.syntax.brackets import MAX_BRACKETS
from xetal.language.syntax.reading import MAX_SOURCE
from xetal.language.system.errors import MAX_RUNS
from xetal.language.system.pictures import MAX_CELLS
from xetal.language.values import traced
from xetal.language.values.arrays import MAX_ITEMS, MAX_RANK
from xetal.libraries.arrays import MAX_SETTLING

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
GENERATED = ("builtins.md", "libraries.md")  # their examples are run from the records

FENCE = re.compile(r"^```(.*)\n((?s:.*?))^```$", re.MULTILINE)
REPORT_BODY = r"(?: *(?:--> |::: |\d* \||= help: ).*\n)*"


class Step(NamedTuple):
    typed: str
    expected: str


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def blocks(text: str, tag: str) -> list[str]:
    return [body for found, body in FENCE.findall(text) if found == tag]


def steps(text: str, tag: str, prompt: str) -> list[Step]:
    found = []
    for block in blocks(text, tag):
        stray, *parts = re.split(f"(?m)^{re.escape(prompt)}", block)
        assert not stray, f"a block tagged `{tag}` starts with `{prompt}`"
        for part in parts:
            typed = re.match(r".*\n(?:\.\.(?: .*)?\n)*", part)[0]
            found.append(Step(re.sub(r"(?m)^\.\. ?", "", typed), part[len(typed) :]))
    return found


def trimmed(text: str) -> str:
    return "".join(line.rstrip() + "\n" for line in text.rstrip().splitlines())


def agrees(expected: str, printed: str) -> bool:
    pattern = ""
    for line in trimmed(expected).splitlines(keepends=True):
        pattern += r"(?:.*\n)*" if line == "...\n" else re.escape(line)
        pattern += REPORT_BODY if line.startswith(("error[", "warning[")) else ""
    return bool(re.fullmatch(pattern, trimmed(printed)))


def run_into(output: io.StringIO, words: list[str], stdin: io.StringIO) -> None:
    """As the `xetal` fixture does, but with both streams in one, as a reader sees them."""
    with (
        mock.patch.object(sys, "stdin", stdin),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        contextlib.suppress(SystemExit),
    ):
        cli.run(words)


def session_outputs(inputs: list[str]) -> list[str]:
    """What each input prints: all that comes between reading its first line and the next one's."""
    output, printed_by = io.StringIO(), {}

    class Keyboard(io.StringIO):
        def readline(self, *size):
            printed_by[self.tell()] = output.tell()
            return super().readline(*size)

    run_into(output, ["repl"], Keyboard("".join(inputs)))
    starts = [len("".join(inputs[:count])) for count in range(len(inputs))]
    cuts = [printed_by.get(start, output.tell()) for start in starts]
    return [output.getvalue()[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=False)]


def command_output(command: str) -> str:
    (program, *words), stdin, output = shlex.split(command, comments=True), "", io.StringIO()
    assert program == "xetal", "a command that cannot be tested belongs in a block tagged `sh`"
    if words[-2:-1] == ["<"]:
        words, stdin = words[:-2], read(Path(words[-1]))
    run_into(output, words, io.StringIO(stdin))
    return output.getvalue()


def doctest_failures(text: str) -> list[str]:
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(text, "pycon")), {}, "", None, 0)
    reports = []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test, out=reports.append)
    return reports


def write_files(text: str) -> None:
    for tag, body in FENCE.findall(text):
        if name := tag.partition(" file=")[2]:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(body, encoding="utf-8")


def failures(text: str) -> list[str]:
    """Run a page in the working directory, and describe each example that is not true."""
    write_files(text)
    inputs, commands = steps(text, "xetal", ">> "), steps(text, "console", "$ ")
    outputs = session_outputs([step.typed for step in inputs])
    outputs += [command_output(step.typed) for step in commands]
    return [
        f"{step.typed}--- the page says\n{step.expected}--- it prints\n{printed}"
        for step, printed in zip(inputs + commands, outputs, strict=True)
        if not agrees(step.expected, printed)
    ] + doctest_failures(text)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.name not in GENERATED], ids=lambda page: page.name
)
def test_the_examples_print_what_the_page_says(page, xetal, monkeypatch):
    monkeypatch.setenv("XETAL_SEED", "1")
    assert xetal("examples", ".").status == 0
    wrong = failures(read(page))
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("tag", "body"),
    [
        ("xetal", ">> 1 + 1\n3"),
        ("xetal", ">> 1\n>> x := 2\n1"),
        ("xetal", ">> 1 d_iv 0"),
        ("xetal", ">> 1 d_iv 0\nerror[division-by-zero]: other words"),
        ("console", "$ xetal -e '1; 2'\n1"),
        ("pycon", ">>> 1 + 1\n3"),
    ],
)
def test_a_false_example_is_noticed(tag, body):
    assert failures(f"```{tag}\n{body}\n```\n")


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", read(page)))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose, broken = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page))), []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_tutorial_has_every_line_of_its_program(xetal):
    program = xetal("render", "--raw", ROOT / "examples" / "attention.xtl").out.splitlines()
    inputs = "".join(step.typed for step in steps(read(DOCS / "tutorial.md"), "xetal", ">> "))
    code = [line for line in program if line and not line.startswith("#")]
    assert code
    assert [line for line in code if line not in inputs.splitlines()] == []


def test_the_command_line_page_has_every_command_and_option(xetal):
    names = re.findall(r"(?m)(?:^  |, )(--?[\w-]+|(?<=^  )\w+)", xetal("--help").out)
    page = read(DOCS / "command-line.md")
    assert {"run", "--seed"} <= set(names)
    assert [name for name in names if not re.search(rf"\| (`.*`, )?`{name}\b", page)] == []


def codes_in_source() -> set[str]:
    """The codes that errors are made with or that are signalled, and, since codes also sit in
    tables and variables, every string that is only hyphenated words."""
    codes = set()
    for file in (ROOT / "xetal").rglob("*.xtl*"):
        signals = r'(?m)^[^#\n]*"([a-z-]+)[a-z ]*" \[\](?:S_IGNAL|R_EJECT)'
        codes.update(re.findall(signals, read(file)))
    for file in (ROOT / "xetal").rglob("*.py"):
        text = read(file)
        codes.update(re.findall(r'(?:XetalError|_error|_twice)\(\s*"([a-z]+)"', text))
        codes.update(re.findall(r'"([a-z]+)" \[\]S_IGNAL \{', text))
        constants = [it.value for it in ast.walk(ast.parse(text)) if isinstance(it, ast.Constant)]
        codes.update(it for it in map(str, constants) if re.fullmatch(r"[a-z]+(-[a-z]+)+", it))
    return codes


def test_the_errors_page_has_each_code_of_the_source_once():
    tables = read(DOCS / "errors.md").partition("## Limits")[0]
    listed = re.findall("`(.+?)`", " ".join(re.findall(r"(?m)^\| (`.+?) \|", tables)))
    assert sorted(listed) == sorted(codes_in_source())


@pytest.mark.parametrize(
    ("what", "value"),
    [
        ("items in an array", MAX_ITEMS),
        ("axes of an array", MAX_RANK),
        ("characters of source", MAX_SOURCE),
        ("brackets open at once", MAX_BRACKETS),
        ("depth of an expression", builder.MAX_DEPTH),
        ("macro calls inside one another", macros.MAX_NESTING),
        ("macro calls written by other macros", macros.MAX_CALLS),
        ("tokens that those calls give", macros.MAX_TOKENS),
        ("parts of a type", types.MAX_SIZE),
        ("depth of a type", types.MAX_DEPTH),
        ("mixtures of Int and Float", MAX_INSTANCES),
        ("gradients inside one another", traced.MAX_NESTING),
        ("steps of Arrays' `s_ettle`", MAX_SETTLING),
        ("runs of a body", MAX_RUNS),
        ("cells or points of a picture", MAX_CELLS),
    ],
)
def test_the_errors_page_states_the_limit(what, value):
    assert re.search(rf"(?m)^\| {what}[^|]*\| {value:,} ", read(DOCS / "errors.md"))
