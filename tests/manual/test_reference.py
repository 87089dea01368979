"""The two reference pages are made from the help records, and the records' examples are true.

`pytest --record tests/manual/test_reference.py` writes the pages anew.
"""

import re
from pathlib import Path

import pytest

from xetal import libraries
from xetal.analysis.help.documentation import Entry, Example, builtin_entries, library_entries
from xetal.frontends.cli.doctests import try_examples
from xetal.frontends.engines import new_engine
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.dice import Dice
from xetal.language.runtime.host import Console, Host
from xetal.language.system import all_builtins
from xetal.libraries import BUNDLE

DOCS = Path(__file__).parents[2] / "docs"
NOTICE = "<!-- Made from the help records by `pytest --record tests/manual/test_reference.py`. -->"
# As the examples of the Python libraries have them.
ALIASES = {
    "NN": "nn:",
    "Data": "d:",
    "Plot": "p:",
    "Grad": "ad:",
    "Arrays": "a:",
    "Optim": "op:",
    "Weights": "w:",
    "Hub": "hub:",
}

# The headings, in their order on the page, by the module that defines the records.
FAMILIES = {
    "arithmetic": "Arithmetic",
    "mathematics": "Mathematics",
    "logic": "Comparison and logic",
    "structure": "Shape and selection",
    "rearranging": "Rearranging",
    "order": "Sorting and searching",
    "folds": "Folds",
    "mapping": "Mapping",
    "products": "Inner product",
    "combinators": "Combinators",
    "boxes": "Boxes",
    "text": "Text and printing",
    "radix": "Digits",
    "random": "Random numbers",
    "streams": "System: files and streams",
    "tables": "System: TOML files",
    "characters": "System: characters and time",
    "errors": "System: errors",
    "pictures": "System: pictures",
    "terminal": "System: terminal",
    "events": "System: keys and events",
    "hooks": "System: inside a macro",
    "macros": "System macros",
}

# The index of the libraries. Each must be here, and is listed once it is bundled.
PURPOSES = {
    "Read data": {"Data": "tables, CSV, arrays and images"},
    "Shape and summarise it": {
        "Arrays": "rows against a vector, folds from the left, rounding, missing values",
        "Grouping": "counts, sums and means by key",
        "Stats": "mean, variance, range",
        "Statistics": "quantiles, correlation, a fitted line",
    },
    "Compute": {
        "Matrix": "solving, inverses, eigenvectors, singular values",
        "Random": "shuffles, samples, uniform and normal numbers",
    },
    "Fit and train": {
        "Learn": "k-means, nearest neighbours, principal components, logistic regression",
        "Grad": "gradients of any function",
        "Optim": "gradient descent, AdamW, clipping, a schedule for the rate",
        "Weights": "a whole model as one value, and its checkpoints",
    },
    "Build a network": {
        "NN": "dense layers, softmax, losses, dropout",
        "Activations": "activation functions and their slopes",
        "Norm": "layer and RMS normalisation",
        "Attention": "scores, masks, one head or many",
        "Conv": "convolution and pooling",
        "Sample": "choosing a token from scores",
        "Hub": "pretrained models' files, settings and tokenizers",
    },
    "Draw": {
        "Plot": "charts, as text or pictures",
        "Svg": "shapes and text, element by element",
        "Turtle": "paths from turns and steps",
        "Geometry3D": "rotation and perspective",
    },
    "Work with text": {
        "Strings": "searching, splitting, joining, padding",
        "Format": "numbers with fixed decimals, aligned tables",
        "Terminal": "names for colours and keys",
    },
    "Write and test programs": {
        "Check": "small tests",
        "Maybe": "optional values",
        "Combinators": "functions that rearrange their arguments",
        "Macros": "small macros to use and to learn from",
    },
}

BUILTINS_OPENING = """\
`xetal doc NAME` prints any row of this page. A type lists the operands first, nearest first, then
the left argument and the right: see [types](language.md#types). A *cell* is one slice along the
first axis, such as a row of a matrix; an *item* is a single element."""

LIBRARIES_OPENING = """\
These come with xetal. [Import](programs.md#libraries) one under an alias of your choice.
`xetal doc LIBRARY` prints an example for each function."""


def code(text: str) -> str:
    return f"`{text}`" if text.strip() else ""


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table(heads: list[str], rows: list[list[str]]) -> str:
    return "\n".join(row(*cells) for cells in [heads, ["---"] * len(heads), *rows])


def described(entry: Entry) -> list[str]:
    return [code(entry.name), code(entry.type), entry.summary]


def shown(examples: list[Example]) -> list[str]:
    """Two cells: the inputs, and what they print."""
    output = [line for example in examples for line in example.output]
    return ["<br>".join(map(code, lines)) for lines in ([it.code for it in examples], output)]


def link(heading: str) -> str:
    return f"[{heading}](#{re.sub('[^a-z0-9 -]', '', heading.lower()).replace(' ', '-')})"


def page(title: str, opening: str, index: str, sections: dict[str, str]) -> str:
    parts = [f"## {heading}\n\n{text}" for heading, text in sections.items()]
    return "\n\n".join([f"# {title}", NOTICE, opening, index, *parts]) + "\n"


def family_of(name: str) -> str:
    record = all_builtins().get(name)
    if record is None:
        return "macros"
    return (record.scalar.item if record.scalar else record.call).__module__.rpartition(".")[2]


def builtins_page() -> str:
    rows = {family: [] for family in FAMILIES}
    for name, entry in builtin_entries().items():
        rows.setdefault(family_of(name), []).append(described(entry) + shown(entry.examples))
    heads = ["Name", "Type", "Meaning", "Example", "Prints"]
    sections = {FAMILIES.get(it, it.capitalize()): table(heads, rows[it]) for it in rows}
    return page("Built-ins", BUILTINS_OPENING, " ·\n".join(map(link, sections)), sections)


def library_section(name: str) -> str:
    about, *exports = library_entries(name)
    prose = re.split(r"(?m)^>> ", about.doc)[0].strip()
    session = [line for it in about.examples for line in (f">> {it.code}", *it.output)]
    example = ["\n".join(["```xetal", *session, "```"])] if session else []
    functions = table(["Name", "Type", "Meaning"], [described(entry) for entry in exports])
    return "\n\n".join([prose, *example, functions])


def index_by_purpose(names: list[str]) -> str:
    unlisted = set(names).difference(*PURPOSES.values())
    assert not unlisted, "give each library a line in PURPOSES"
    rows = []
    for purpose, group in PURPOSES.items():
        for place, name in enumerate(it for it in group if it in names):
            rows.append(["" if place else purpose, link(name), group[name]])
    return table(["To", "Library", "What it has"], rows)


def libraries_page() -> str:
    names = libraries.names()
    sections = {name: library_section(name) for name in names}
    return page("Libraries", LIBRARIES_OPENING, index_by_purpose(names), sections)


@pytest.mark.parametrize(
    ("name", "make"), [("builtins.md", builtins_page), ("libraries.md", libraries_page)]
)
def test_the_page_is_current(name, make, request):
    text = make()
    if request.config.getoption("--record"):
        (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
    assert (DOCS / name).read_text(encoding="utf-8") == text, "run again with --record"


def python_records():
    for name, entry in builtin_entries().items():
        yield pytest.param("", entry, id=name)
    for library in libraries.IN_PYTHON:
        for entry in library_entries(library)[1:]:
            yield pytest.param(library, entry, id=f"{library}.{entry.name}")


@pytest.mark.parametrize(("library", "entry"), list(python_records()))
def test_a_record_has_a_summary_and_true_examples(library, entry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    interpreter = Interpreter(
        Host(BUNDLE, console=Console(input=iter(())), dice=Dice(1)), new_engine()
    )
    if library:
        interpreter.run(Source("-e", f'"{ALIASES[library]}" u_se< "{library}"'), growing=True)
    assert entry.summary
    assert entry.examples or entry.name == "[]E_X"
    assert [it for it in try_examples(entry, interpreter) if it[1] is not None] == []
