"""The protocol's rules for the end of a session, which pygls leaves out."""

from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol


class Lifecycle(LanguageServerProtocol):
    status = 0  # for the process to exit with

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        if method == lsp.EXIT and not self._shutdown:
            self.status = 1
        if method and hasattr(message, "id") and self._shutdown:
            refusal = JsonRpcInvalidRequest("the server has been shut down")
            self._send_response(message.id, error=refusal.to_response_error())
        else:
            super().handle_message(message)
