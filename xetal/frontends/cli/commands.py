"""The commands. Each one's docstring is its line in `--help`."""

import sys
from collections.abc import Callable
from pathlib import Path

from xetal.frontends.cli.options import Options, interpreter_from, source_from
from xetal.language.checker.symbols import FileKind
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.report import is_terminal, printable, printable_line
from xetal.language.diagnostics.source import Source
from xetal.language.modules.loader import kind_of
from xetal.language.syntax.scanner import scan
from xetal.language.syntax.spelling import to_ascii
from xetal.libraries import BUNDLE


def run(options: Options) -> None:
    """check and run a program; for a library, print its types"""
    source = source_from(options)
    _execute(options, source, kind_of(source, BUNDLE))


def evaluate(options: Options) -> None:
    """check and run, always as a program"""
    _execute(options, source_from(options), "program")


def types(options: Options) -> None:
    """print the type of each statement, and run nothing"""
    source = source_from(options)
    interpreter = interpreter_from(options, source)
    _print_text("\n".join(interpreter.types(source, kind=kind_of(source, BUNDLE))))
    interpreter.report_warnings()


def lint(options: Options) -> None:
    """report the mistakes in one or more files, and run nothing"""
    from xetal.frontends.cli.linting import run_lint

    run_lint(options)


def lsp(options: Options) -> int:
    """be an editor's language server"""
    from xetal.language.runtime.extras import require_extra

    require_extra("editor", "the language server")
    from xetal.frontends.editor.features import server

    return server.serve()


def repl(options: Options) -> int:
    """open the REPL"""
    from xetal.frontends.repl.loop import run_repl

    return run_repl(interpreter_from(options), options.load)


def explain(options: Options) -> None:
    """show how each statement is read, and its steps in the order they run"""
    from xetal.frontends.interactive import explaining

    source = source_from(options)
    interpreter = interpreter_from(options, source)
    if options.load:
        explaining.load_quietly(interpreter, options.load)
    explaining.explain(interpreter, source, options.into)


def ir(options: Options) -> None:
    """print the intermediate form that the evaluator runs"""
    from xetal.frontends.interactive.intermediate import graph_lines, ir_lines

    source = source_from(options)
    interpreter = interpreter_from(options, source)
    lines = (
        graph_lines(interpreter, source)
        if options.staged
        else ir_lines(interpreter, source, options.passes)
    )
    _print_text(printable("\n".join(lines)))


def render(options: Options) -> None:
    """print a program in the decorated spelling"""
    from xetal.language.syntax.drawing import decorate

    source = source_from(options)
    scan(source)
    plain = _as_code(to_ascii(source).text)
    _print_text(plain if options.raw else decorate(plain, options.color))


def expand(options: Options) -> None:
    """print a program with its macros expanded"""
    source = source_from(options)
    _print_text(
        _as_code(interpreter_from(options, source).expand(source, kind=kind_of(source, BUNDLE)))
    )


def doc(options: Options) -> None:
    """print the help on a name or a word; with --test, test a file's examples"""
    from xetal.analysis.help import documentation
    from xetal.frontends.cli.doctests import run_doc_tests

    if options.test:
        source = source_from(options)
        run_doc_tests(source, lambda: interpreter_from(options, source))
    else:
        name = options.file or options.expr
        print(documentation.help_on(name) if name else documentation.index())


def examples(options: Options) -> None:
    """copy the examples and their data to a new folder"""
    from xetal.frontends.cli.examples import copy_examples

    if options.file is None:
        raise XetalError("no-input", "`xetal examples` needs the name of a folder to make")
    copy_examples(Path(options.file))


def kernel(options: Options) -> None:
    """`kernel install` adds X_eTaL to Jupyter's kernels"""
    from xetal.jupyter.installation import install_kernel

    if options.file != "install":
        raise XetalError("bad-command", "this command is written `xetal kernel install`")
    print(f"Installed the X_eTaL kernel in {printable_line(install_kernel())}")


def playground(options: Options) -> None:
    """build a web site that runs X_eTaL in the browser, in a new folder"""
    from xetal.frontends.cli.examples import BUNDLED, example_files
    from xetal.frontends.playground.building import build, serve

    if options.file is None:
        raise XetalError("no-input", "`xetal playground` needs the name of a folder to make")
    build(Path(options.file), example_files(), BUNDLED / "docs")
    print(f"Built the playground in {printable_line(options.file)}")
    if options.serve:
        serve(Path(options.file))


# A command may give an exit status. Most give none, and fail by raising an error.
COMMANDS: dict[str, Callable[[Options], int | None]] = {
    "run": run,
    "eval": evaluate,
    "repl": repl,
    "type": types,
    "lint": lint,
    "explain": explain,
    "ir": ir,
    "render": render,
    "expand": expand,
    "doc": doc,
    "examples": examples,
    "kernel": kernel,
    "lsp": lsp,
    "playground": playground,
}


def _execute(options: Options, source: Source, kind: FileKind) -> None:
    interpreter = interpreter_from(options, source)
    if options.echo and kind == "program":
        from xetal.frontends.cli.echo import run_echoing

        run_echoing(interpreter, source)
    else:
        interpreter.run_file(source, kind)


def _as_code(text: str) -> str:
    """Source for a person to read, or else unchanged, for a file."""
    return printable(text) if is_terminal(sys.stdout) else text


def _print_text(text: str) -> None:
    if text:
        print(text)
