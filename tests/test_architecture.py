"""The shape of the package: which way imports point, what loads when, and the grammar."""

import ast
import logging
import subprocess
import sys
from pathlib import Path

import lark

import xetal
from xetal.primitives.record import BUILTINS
from xetal.syntax.parser import build_lark

PACKAGE = Path(xetal.__file__).parent
ROOT = Path(__file__).parents[1]
# A part may import only those after it.
LAYERS = """
__main__ __init__ cli editor playground jupyter repl python analysis interactive interpreter
modules libraries fast tracing evaluator checker system primitives syntax runtime
""".split()


def imported_parts(file):
    """Any part may read the version, and the list of the bundled libraries."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if path[0] == "xetal" and path[1:] not in (["__version__"], ["libraries"]):
                    yield path[1]


def test_imports_point_one_way():
    for file in PACKAGE.rglob("*.py"):
        if (layer := file.relative_to(PACKAGE).parts[0].removesuffix(".py")) != "bundled":
            assert set(imported_parts(file)) <= set(LAYERS[LAYERS.index(layer) :]), file


def test_a_plain_program_loads_only_the_core():
    script = "import sys; from xetal import cli; cli.run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, ROOT / "examples/attention.xtl"]
    loaded = subprocess.check_output(command, text=True).splitlines()[-1].split()
    assert [name for name in loaded if ".system." in name] == ["xetal.system.streams"]
    optional = {"macros", "repl", "jupyter", "untyped", "prompt_toolkit", "tomllib", "difflib"}
    assert [name for name in loaded if optional.intersection(name.split("."))] == []


def test_the_grammar_has_no_conflicts(caplog):
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        build_lark(debug=True)
    assert "conflict" not in caplog.text


def test_there_are_86_built_ins():
    assert len(BUILTINS) == 86


def test_the_command_runs_a_file_without_what_it_can_put_off():
    command = [sys.executable, "-X", "importtime", "-m", "xetal", ROOT / "examples/attention.xtl"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1] for line in report[report.index("deferring") :].splitlines()}
    assert "lark" in loaded
    assert loaded & {"argparse", "getpass", "ipaddress", "pkgutil", "random", "tempfile"} == set()
