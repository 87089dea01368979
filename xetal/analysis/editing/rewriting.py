"""Edits that leave a file's meaning as it is: renaming, and changing the spelling."""

from collections import Counter

from xetal.analysis.document import Analysis, analyse
from xetal.analysis.lint.occurrences import Occurrence, place_of
from xetal.analysis.lint.recovery import every_node
from xetal.analysis.lint.statements import FAULT
from xetal.language.checker.symbols import Symbol
from xetal.language.diagnostics.errors import XetalError
from xetal.language.modules.contracts import lexed
from xetal.language.syntax.drawing import decorate, tolerant_ascii
from xetal.language.syntax.tokens import namespace_of
from xetal.language.syntax.tree import Name, Parameter
from xetal.language.text.edits import Edit, applied


def renamable(analysis: Analysis, offset: int) -> Occurrence:
    """The name at an offset, or an error that says why it cannot be renamed."""
    name = analysis.occurrence_at(offset)
    binder = name and isinstance(name.meaning, Symbol) and place_of(name.meaning.binder)
    if not (name and binder and binder.source is analysis.source):
        raise _refusal("only a name that this file binds can be renamed")
    if namespace_of(name.meaning.name) in ("l:", "m:"):
        raise _refusal("this name is exported, and the files that import it would stop working")
    if not analysis.file.is_complete:
        raise _refusal("part of this file cannot be read, and may use the name: mend that first")
    return name


def rename(analysis: Analysis, offset: int, new_name: str) -> list[Edit]:
    """The edits are tried first, and refused if any name would then mean something else."""
    name, new_name = renamable(analysis, offset), tolerant_ascii(new_name.strip())
    tokens = lexed(new_name) or []
    if [token.text for token in tokens] != [new_name] or not new_name[0].isalpha():
        raise _refusal(f"`{new_name}` is not a name")
    edits = analysis.file.renaming(name.meaning, new_name)
    renamed = analyse(applied(edits, analysis.source.text), analysis.source.path)
    new_codes = _error_codes(renamed) - _error_codes(analysis)
    for error in renamed.file.errors:
        if error.code in new_codes:
            raise _refusal(f"with that name, line {error.line} would be wrong: {error.message}")
    if _bindings(renamed) != _bindings(analysis):
        raise _refusal(f"`{new_name}` would hide another name, or be hidden by one")
    return edits


def _refusal(reason: str) -> XetalError:
    return XetalError("bad-rename", reason)


def _error_codes(analysis: Analysis) -> Counter[str]:
    return Counter(error.code for error in analysis.file.errors)


def _bindings(analysis: Analysis) -> list[int]:
    """For each name in the tree, the position of the first that means the same."""
    nodes = [it for it in every_node(*analysis.file.statements) if isinstance(it, Name | Parameter)]
    meanings = [node.meaning if isinstance(node, Name) else node.symbol for node in nodes]
    first: dict[object, int] = {}
    return [first.setdefault(meaning, at) for at, meaning in enumerate(meanings)]


def respelling(analysis: Analysis, decorated: bool) -> list[Edit]:
    """An edit for each line that differs in that spelling; none if some text does not lex."""
    source = analysis.source
    if analysis.is_listing or any(token.kind == FAULT for token in analysis.file.tokens):
        return []
    plain = tolerant_ascii(source.text)
    old, new = source.text.split("\n"), (decorate(plain) if decorated else plain).split("\n")
    return [
        Edit(start, start + len(before), after)
        for start, before, after in zip(source.line_starts, old, new, strict=True)
        # The system reads `#!` only in ASCII, and drawing would lose a raised alias.
        if before != after and not (decorated and (before.startswith("#!") or "⁼" in before))
    ]
