"""The page's help: a reference from the help records, and lessons from the manual's pages.

Each example comes with a whole program, which the page can open and run.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from xetal import libraries
from xetal.analysis.help.documentation import Entry, builtin_entries, library_entries
from xetal.analysis.lint.statements import bound_by, tolerant_statements, tolerant_tokens
from xetal.frontends.playground.obstacles import obstacles
from xetal.frontends.playground.places import Answer
from xetal.language.checker.numpy_names import EQUIVALENTS, NEIGHBOURS
from xetal.language.diagnostics.source import Source
from xetal.language.syntax.tokens import NAMES, namespace_of

PAGES = ["tutorial.md", "language.md", "gradients.md"]  # pyproject.toml puts them in a wheel

_SESSION = re.compile(r"^```xetal\n((?s:.*?))^```$", re.MULTILINE)
_INPUT = re.compile(r"^>> (.*(?:\n\.\.(?: .*)?$)*)(\nerror\[)?", re.MULTILINE)


def reference() -> list[Answer]:
    """The built-ins, each library and its exports, and how to say what NumPy says."""
    topics = [_topic(entry, "Built-ins") for entry in builtin_entries().values()]
    for library in libraries.names():
        entries = library_entries(library)
        topics += [_topic(entry, library, _import_of(library, entries)) for entry in entries]
    for each in EQUIVALENTS + NEIGHBOURS:
        topic = _topic(Entry(each.numpy, "", f"{each}."), "From Python")
        topics.append(topic | {"aliases": each.names.split()})
    return topics


def _import_of(library: str, entries: list[Entry]) -> str:
    """The import that a library's examples take for granted, as those written in Python do."""
    found = (re.search(rf"\b\w+:(?={re.escape(entry.name)})", entry.doc) for entry in entries)
    return next((f'"{alias[0]}" u_se< "{library}"' for alias in found if alias), "")


def _topic(entry: Entry, group: str, import_: str = "") -> Answer:
    prose, *_ = re.split(r"(?m)^>> ", entry.doc, maxsplit=1)
    session = entry.doc.removeprefix(prose)
    if session and import_ and f'u_se< "{group}"' not in session:
        session = f">> {import_}\n{session}"
    program = "".join(f"{each.code}\n" for each in _inputs(session))
    if obstacle := next(obstacles(Source("", program)), None):
        prose, program = f"{prose}\n\nThis cannot work in a browser: {obstacle.hint}.", ""
    return {
        "name": entry.name,
        "group": group,
        "type": entry.type,
        "summary": entry.summary,
        "aliases": [],
        "parts": [{"prose": prose.strip(), "session": session, "program": program}],
    }


def lessons(docs: Path) -> list[Answer]:
    """A lesson for each section. A page's first paragraph leads into its first one."""
    found: list[Answer] = []
    for page in PAGES:
        opening, *sections = re.split(r"(?m)^## ", (docs / page).read_text(encoding="utf-8"))
        course, lead, *_ = opening.removeprefix("# ").split("\n\n")
        earlier = list(_inputs("".join(_SESSION.findall(opening))))
        for section in sections:
            title, _, body = section.partition("\n")
            parts = list(_parts(lead + "\n" + body, earlier))
            found.append({"page": page, "course": course, "title": title, "parts": parts})
            lead = ""
    return found


class _Input(NamedTuple):
    code: str
    fails: bool  # on purpose


def _inputs(session: str) -> Iterator[_Input]:
    """Commands such as `)type` belong to the prompt, and are left out."""
    for code, error in _INPUT.findall(session):
        if not code.startswith(")"):
            yield _Input(re.sub(r"(?m)^\.\. ?", "", code), bool(error))


def _parts(body: str, earlier: list[_Input]) -> Iterator[Answer]:
    """Each stretch of prose, with the session below it. `earlier` gains their inputs."""
    pieces = _SESSION.split(body)
    for prose, session in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        inputs = list(_inputs(session))
        yield {"prose": prose, "session": session, "program": _program(inputs, earlier)}
        earlier += inputs


def _program(inputs: list[_Input], earlier: list[_Input]) -> str:
    """The inputs of one part of a session, after the earlier definitions that they need."""
    needed, taken, definitions = set[str](), set[str](), list[str]()
    for code, _ in inputs:
        defined, used = _names_in(code)
        needed |= used - taken - defined
        taken |= defined
    for code, fails in reversed(earlier):
        defined, used = _names_in(code)
        if defined & needed and not fails:
            definitions.insert(0, code)
            taken |= defined
            needed = (needed | used) - taken
    lines = ["# From earlier in the lessons", *definitions, ""] if definitions else []
    for code, fails in inputs:
        # A mistake that the checker finds would keep the other lines from running.
        is_put_aside = fails and len(inputs) > 1
        lines += ["# Remove the next # to see an error."] * is_put_aside
        lines.append(re.sub("(?m)^", "# ", code) if is_put_aside else code)
    return "".join(f"{line}\n" for line in lines)


def _names_in(code: str) -> tuple[set[str], set[str]]:
    """The names and aliases that an input defines, and those that it mentions."""
    tokens = tolerant_tokens(Source("", code))
    defined = {name.text for each in tolerant_statements(tokens) for name in bound_by(each)}
    defined |= {alias.value for alias, after in pairwise(tokens) if after.text == "u_se<"}
    names = {token.text for token in tokens if token.kind in NAMES}
    return defined, names | set(map(namespace_of, names))
