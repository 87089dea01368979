"""`xetal doc --test`: runs the examples in `##` comments."""

import io
from collections.abc import Callable
from itertools import zip_longest

from xetal.analysis.help.documentation import Entry, Example, doc_blocks
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import printable, printable_line
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.modules.loader import kind_of
from xetal.language.runtime.dice import Dice
from xetal.libraries import BUNDLE


def run_doc_tests(source: Source, new_interpreter: Callable[[], Interpreter]) -> None:
    blocks = [block for block in doc_blocks(source) if block.examples]
    total = sum(len(block.examples) for block in blocks)
    print(f"doc tests in {printable_line(source.name)}: {total} example{'' if total == 1 else 's'}")
    failures = []
    for block in blocks:
        interpreter = new_interpreter()
        interpreter.host.dice, interpreter.host.console.output = Dice(1), io.StringIO()
        if kind_of(source, BUNDLE) == "program":
            interpreter.run(source)
        for example, actual in try_examples(block, interpreter):
            title = printable_line(f"{block.name} >> {example.code}")
            print(f"{title} ... {'ok' if actual is None else 'FAILED'}")
            if actual is not None:
                failures.append(
                    [f"---- {title}", "--- expected", *example.output, "--- actual", *actual]
                )
    for failure in failures:
        print(printable("\n".join(failure)))
    verdict = "FAILED" if failures else "ok"
    print(f"doc test result: {verdict}. {total - len(failures)} passed; {len(failures)} failed")
    if failures:
        raise XetalError("doc-test-failed", f"{len(failures)} of {total} examples failed")


def try_examples(entry: Entry, interpreter: Interpreter) -> list[tuple[Example, list[str] | None]]:
    """Each example, with what it printed if that is not what it says."""
    results = []
    for example in entry.examples:
        interpreter.host.console.output = printed = io.StringIO()
        errors = []
        try:
            interpreter.run(Source("-e", example.code), growing=True)
        except XetalError as error:
            errors.append(f"error[{error.code}]: {error.message}")
        lines = _trimmed(printed.getvalue().split("\n"))
        wanted = [line.rstrip() for line in example.output if line.startswith("error[")]
        same = lines == _trimmed([line for line in example.output if not line.startswith("error[")])
        pairs = zip_longest(errors, wanted, fillvalue="\0")
        passed = same and all(error.startswith(start) for error, start in pairs)
        results.append((example, None if passed else lines + errors))
    return results


def _trimmed(lines: list[str]) -> list[str]:
    return "\n".join(line.rstrip() for line in lines).rstrip("\n").splitlines()
