"""Fuzzes the scanner, parser, checker and passes with atheris, which is installed apart.

    python tests/helpers/fuzz.py FOLDER -max_total_time=600

FOLDER keeps the corpus, which starts as the sources of the conformance cases.
"""

import sys
import tomllib
from pathlib import Path

import atheris

from xetal.frontends.engines import new_engine
from xetal.libraries import BUNDLE

with atheris.instrument_imports(include=["xetal"]):
    import xetal.language.modules.macros  # noqa: F401 - loaded now so that it is instrumented
    from xetal import fast
    from xetal.language.diagnostics.errors import XetalError
    from xetal.language.evaluator.program import lowered
    from xetal.language.interpreter import Interpreter
    from xetal.language.runtime.host import Host
    from xetal.language.syntax.drawing import decorate, tolerant_ascii
    from xetal.language.syntax.reading import source_of


def check_but_do_not_run(data):
    text, interpreter = data.decode(errors="replace"), Interpreter(Host(BUNDLE), new_engine())
    decorate(tolerant_ascii(text))
    try:
        with interpreter.attempt():
            units = interpreter.check(source_of("fuzz", text))
            for _, procedure in lowered(units):
                fast.optimised(procedure)
    except XetalError as error:
        assert error.line and str(error)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for file in (Path(__file__).parents[1] / "conformance").glob("*.toml"):
        for index, case in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["case"]):
            (corpus / f"{file.stem}-{index}").write_bytes(case["source"].encode())
    atheris.Setup(sys.argv, check_but_do_not_run)
    atheris.Fuzz()
