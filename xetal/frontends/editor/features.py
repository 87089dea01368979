"""What the server answers. Each feature asks the analysis, and gives it the protocol's form."""

import os
from contextlib import suppress

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from xetal.analysis.editing import navigation, rewriting
from xetal.analysis.editing.completing import complete
from xetal.frontends.editor.documents import Server
from xetal.frontends.editor.markdown import hover_markdown
from xetal.frontends.editor.positions import position_of, range_of, relative_places
from xetal.language.checker.symbols import is_function_name
from xetal.language.diagnostics.errors import XetalError

_TOKEN_TYPES = {
    "variable": "variable", "parameter": "parameter", "lambdaarg": "parameter",
    "builtin": "function", "userfunc": "function", "libfunc": "function", "macro": "macro",
    "symbol": "operator", "quote": "operator", "unit": "keyword", "number": "number",
    "exponent": "number", "string": "string", "comment": "comment",
}  # fmt: skip
_LEGEND = sorted(set(_TOKEN_TYPES.values()))
_SYMBOL_KINDS = {
    "import": lsp.SymbolKind.Module,
    "function": lsp.SymbolKind.Function,
    "variable": lsp.SymbolKind.Variable,
}

server = Server()


@server.feature(lsp.INITIALIZE)
def initialize(params: lsp.InitializeParams) -> None:
    """An editor that starts the server elsewhere may name the folder to work in."""
    match params.initialization_options:
        case {"workingFolder": str(folder)}:
            with suppress(OSError):
                os.chdir(folder)
    server.keep_fresh()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: lsp.DidChangeTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def saved(params: lsp.DidSaveTextDocumentParams) -> None:
    server.refresh()


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    analysis, offset = server.place(params.text_document, params.position)
    if not (found := analysis.hover(offset)):
        return None
    kinds = lsp.MarkupKind
    able = server.client_capabilities.text_document
    formats = able and able.hover and able.hover.content_format
    if formats and formats[0] == kinds.PlainText:  # they come in the editor's order of preference
        contents = lsp.MarkupContent(kinds.PlainText, f"{found.heading}\n\n{found.doc}".rstrip())
    else:
        contents = lsp.MarkupContent(kinds.Markdown, hover_markdown(found))
    return lsp.Hover(contents, range_of(found.span, server.codec))


@server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
def inlay_hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
    analysis, start = server.place(params.text_document, params.range.start)
    _, end = server.place(params.text_document, params.range.end)
    return [
        lsp.InlayHint(
            position_of(offset, analysis.source, server.codec),
            f"[{shape}]",
            lsp.InlayHintKind.Type,
            padding_left=True,
        )
        for offset, shape in analysis.shape_hints()
        if start <= offset <= end
    ]


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[":", "]"]))
def completion(params: lsp.CompletionParams) -> lsp.CompletionList:
    analysis, offset = server.place(params.text_document, params.position)
    kinds = lsp.CompletionItemKind
    items = [
        lsp.CompletionItem(
            name,
            kind=kinds.Function if is_function_name(name) else kinds.Variable,
            detail=type_,
            text_edit=server.text_edit(params.text_document.uri, edit),
            # The matches are ours, and so is their order: `resh` finds `r_eshape`.
            filter_text=analysis.source.text[edit.start : edit.end],
            sort_text=f"{rank:05}",
        )
        for rank, (name, type_, edit) in enumerate(complete(analysis, offset))
    ]
    return lsp.CompletionList(is_incomplete=True, items=items)


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    span = navigation.definition(*server.place(params.text_document, params.position))
    return span and server.location(params.text_document.uri, span)


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def references(params: lsp.ReferenceParams) -> list[lsp.Location]:
    analysis, offset = server.place(params.text_document, params.position)
    spans = navigation.references(analysis, offset, params.context.include_declaration)
    return [server.location(params.text_document.uri, span) for span in spans]


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range:
    try:
        name = rewriting.renamable(*server.place(params.text_document, params.position))
    except XetalError as refusal:
        raise _failed(refusal) from None
    return range_of(name.span, server.codec)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    analysis, offset = server.place(params.text_document, params.position)
    try:
        edits = rewriting.rename(analysis, offset, params.new_name)
    except XetalError as refusal:
        raise _failed(refusal) from None
    return server.workspace_edit(params.text_document.uri, edits)


def _failed(refusal: XetalError) -> JsonRpcException:
    return JsonRpcException(refusal.message, lsp.LSPErrorCodes.RequestFailed)


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    return [
        lsp.DocumentSymbol(
            each.name,
            _SYMBOL_KINDS[each.kind],
            range_of(each.statement, server.codec),
            range_of(each.place, server.codec),
            each.detail,
        )
        for each in navigation.outline(server.analysis(params.text_document.uri))
    ]


@server.feature(
    lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(_LEGEND, ["defaultLibrary"])
)
def semantic_tokens(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    tokens = server.analysis(params.text_document.uri).token_classes()
    tokens = [token for token in tokens if token.style in _TOKEN_TYPES]
    data = []
    for index, place in relative_places([token.span for token in tokens], server.codec):
        style = tokens[index].style
        data += [*place, _LEGEND.index(_TOKEN_TYPES[style]), int(style == "builtin")]
    return lsp.SemanticTokens(data)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)
def actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    analysis, start = server.place(params.text_document, params.range.start)
    _, end = server.place(params.text_document, params.range.end)
    fix, rewrite = lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.RefactorRewrite
    offers = [
        (f"Rename to {each.fix[0].replacement}", fix, each.fix)
        for each in analysis.findings
        if each.fix and each.span.start <= end and start <= each.span.end
    ]
    for spelling, decorated in (("the decorated spelling", True), ("ASCII", False)):
        edits = rewriting.respelling(analysis, decorated)
        offers.append((f"Rewrite the file in {spelling}", rewrite, edits))
    return [
        lsp.CodeAction(title, kind, edit=server.workspace_edit(params.text_document.uri, edits))
        for title, kind, edits in offers
        if edits and (not params.context.only or kind.startswith(tuple(params.context.only)))
    ]
