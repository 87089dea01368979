"""The shape of the package: which way imports point, what loads when, and the grammar."""

import ast
import logging
from pathlib import Path

import lark

import xetal
from xetal.language.syntax.parser import build_lark

PACKAGE = Path(xetal.__file__).parent
ROOT = Path(__file__).parents[1]
# A part may import only those after it. Jupyter is a front end that keeps its own folder.
PARTS = "__main__ __init__ frontends analysis libraries fast tracing cores language".split()


def part_of(name):
    return "frontends" if name == "jupyter" else name.removesuffix(".py")


def imported_parts(file):
    """Any part may read the version."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if path[0] == "xetal" and path[1:] != ["__version__"]:
                    yield part_of(path[1])


def test_imports_point_one_way():
    for file in PACKAGE.rglob("*.py"):
        if (part := part_of(file.relative_to(PACKAGE).parts[0])) != "bundled":
            assert set(imported_parts(file)) <= set(PARTS[PARTS.index(part) :]), file


def test_the_grammar_has_no_conflicts(caplog):
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        build_lark(debug=True)
    assert "conflict" not in caplog.text
