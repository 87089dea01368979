"""How long after a keystroke an editor has its diagnostics, in a file of 300 lines.

    python tests/benchmarks/keystroke.py [FILE]

It types a statement at the end of the file, one character at a time, to a real `xetal lsp`. Without
FILE, that is attention.xtl's code, repeated under new names.
"""

import asyncio
import re
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig

from xetal.language.syntax.drawing import decorate, tolerant_ascii

ATTENTION = Path(__file__).resolve().parents[2] / "examples" / "attention.xtl"
TYPED = "u:n_orm := { v -> ('+ r_/ v * v) ^ 0.5 }"
LINES = 300


def repeated_attention() -> str:
    """All of its lines are code."""
    lines = tolerant_ascii(ATTENTION.read_text("utf-8")).splitlines()
    importing, *code = [line for line in lines if line and not line.startswith("#")]
    names = {line.split()[0] for line in code if re.match(r"\S+ :=", line)}
    name = re.compile(rf"(?<![\w:/])({'|'.join(names)})(?![\w.])")
    copies = [
        name.sub(rf"\g<1>{'z' * copy}", "\n".join(code)) for copy in range(LINES // len(code) + 1)
    ]
    return decorate("\n".join([importing, *copies]) + "\n")


async def measure(path: Path, text: str) -> None:
    client = await ClientServerConfig([sys.executable, "-m", "xetal", "lsp", "--stdio"]).start()
    await client.initialize_session(lsp.InitializeParams(lsp.ClientCapabilities()))
    item = lsp.TextDocumentItem(path.as_uri(), "xetal", 0, text)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    opened = await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    delays = []
    for typed in range(1, len(TYPED) + 1):
        version = lsp.VersionedTextDocumentIdentifier(typed, item.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(text + TYPED[:typed])
        started = time.perf_counter()
        client.text_document_did_change(lsp.DidChangeTextDocumentParams(version, [change]))
        await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        delays.append(1000 * (time.perf_counter() - started))
    await client.shutdown_session()
    await client.stop()
    print(f"{len(text.splitlines())} lines with {len(opened.diagnostics)} findings")
    print(f"median {statistics.median(delays):.0f} ms, slowest {max(delays):.0f} ms")


if __name__ == "__main__":
    file = Path(sys.argv[1]).resolve() if sys.argv[1:] else ATTENTION
    asyncio.run(measure(file, file.read_text("utf-8") if sys.argv[1:] else repeated_attention()))
