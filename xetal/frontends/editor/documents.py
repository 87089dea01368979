"""The open documents: their analyses, their diagnostics, and places in them."""

import asyncio
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from xetal import __version__
from xetal.analysis import Analysis, Finding, analyse
from xetal.frontends.editor.lifecycle import Lifecycle
from xetal.frontends.editor.positions import offset_of, range_of
from xetal.language.diagnostics.source import Span
from xetal.language.runtime.files import stamp_of
from xetal.language.text.edits import Edit

_PAUSE = 0.01  # seconds before checking, so that keystrokes which are waiting are taken together
_POLL = 0.5  # seconds between looks at the files on disk, which not every editor can watch


class Server(LanguageServer):
    protocol: Lifecycle

    def __init__(self) -> None:
        # With partial changes, pygls would also end a line at a form feed or U+2028.
        whole = lsp.TextDocumentSyncKind.Full
        super().__init__(
            "xetal", __version__, text_document_sync_kind=whole, protocol_cls=Lifecycle
        )
        self._analyses: dict[str, Analysis] = {}
        self._checks: dict[str, asyncio.TimerHandle] = {}

    def serve(self) -> int:
        """Talk over the standard streams until the editor leaves, and give the exit status."""
        # pygls closes the streams that it is given.
        self.start_io(open(0, "rb", closefd=False), open(1, "wb", closefd=False))
        return self.protocol.status

    @property
    def codec(self) -> PositionCodec:
        return self.workspace.position_codec

    def analysis(self, uri: str) -> Analysis:
        if uri not in self._analyses:
            text = re.sub(r"\r\n?", "\n", self.workspace.get_text_document(uri).source)
            path = to_fs_path(uri)
            self._analyses[uri] = analyse(text, Path(path) if path else None)
        return self._analyses[uri]

    def place(self, document: lsp.TextDocumentIdentifier, at: lsp.Position) -> tuple[Analysis, int]:
        self.refresh()
        analysis = self.analysis(document.uri)
        return analysis, offset_of(at, analysis.source, self.codec)

    def changed(self, uri: str) -> None:
        """Forget what was known of a document, and soon send its diagnostics."""
        self._analyses.pop(uri, None)
        if uri in self._checks:
            self._checks[uri].cancel()
        self._checks[uri] = asyncio.get_running_loop().call_later(_PAUSE, self._publish, uri)

    def refresh(self) -> None:
        """Check again each document whose libraries or included files have changed on disk."""
        for uri, analysis in list(self._analyses.items()):
            if any(stamp_of(file) != stamp for file, stamp in analysis.host.stamps.items()):
                self.changed(uri)

    def keep_fresh(self) -> None:
        asyncio.get_running_loop().call_later(_POLL, self.keep_fresh)
        self.refresh()

    def _publish(self, uri: str) -> None:
        del self._checks[uri]
        document = self.workspace.text_documents.get(unquote(uri))
        findings = self.analysis(uri).findings if document else []
        diagnostics = [self._diagnostic(uri, finding) for finding in findings]
        version = document.version if document else None
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(uri, diagnostics, version)
        )

    def _diagnostic(self, uri: str, finding: Finding) -> lsp.Diagnostic:
        severities = lsp.DiagnosticSeverity
        return lsp.Diagnostic(
            range_of(finding.span, self.codec),
            finding.text,
            severities.Error if finding.is_error else severities.Warning,
            finding.code,
            source="xetal",
            tags=[lsp.DiagnosticTag.Unnecessary] if finding.code == "unused-binding" else None,
            related_information=[
                lsp.DiagnosticRelatedInformation(self.location(uri, span), label)
                for span, label in finding.related
            ],
        )

    def location(self, uri: str, span: Span) -> lsp.Location:
        """`uri` is the document whose analysis gave the span."""
        if span.source.path and span.source is not self.analysis(uri).source:
            uri = Path(os.path.abspath(span.source.path)).as_uri()
        return lsp.Location(uri, range_of(span, self.codec))

    def text_edit(self, uri: str, edit: Edit) -> lsp.TextEdit:
        span = Span(self.analysis(uri).source, edit.start, edit.end)
        return lsp.TextEdit(range_of(span, self.codec), edit.replacement)

    def workspace_edit(self, uri: str, edits: Sequence[Edit]) -> lsp.WorkspaceEdit:
        return lsp.WorkspaceEdit({uri: [self.text_edit(uri, edit) for edit in edits]})

    def report_server_error(self, error: Exception, source: Any) -> None:
        if not isinstance(error, JsonRpcException):  # the editor shows a refusal by itself
            super().report_server_error(error, source)
