"""`xetal lsp` as an editor meets it: a real client library, over standard input and output."""

import asyncio
import subprocess
import sys
import time
from itertools import count

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="module")

COMMAND = [sys.executable, "-m", "xetal", "lsp", "--stdio"]
UNITS = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}
NUMBERS = count()

# Before the names on its lines stand an emoji, underlines, and what only Python calls a line end.
TEXT = (
    "⍝ one\u2028line\f\r\n"
    "⍝│ Twice [it](x).\r\n"
    "ᵘt̲wice ← { 2 × ⍵ }\r\n"
    '"😀" ◆ r̲ev 1 ◆ vec ← 1.5 2.5\r\n'
    '"😀" ◆ ᵘt̲wice vec\r\n'
)


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(COMMAND), scope="module", loop_scope="module", params=UNITS
)
async def client(request, lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.general.position_encodings = [request.param]
    lsp_client.units = UNITS[request.param]
    lsp_client.started = await lsp_client.initialize_session(lsp.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


class Document:
    """An open document, whose positions are worked out here, apart from the server's own code."""

    def __init__(self, client, path):
        self.client, self.id = client, lsp.TextDocumentIdentifier(path.as_uri())

    async def open(self, text):
        self.lines = text.split("\r\n" if "\r" in text else "\n")
        item = lsp.TextDocumentItem(self.id.uri, "xetal", 0, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return await self.diagnostics()

    async def change(self, text):
        version = lsp.VersionedTextDocumentIdentifier(next(NUMBERS), self.id.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(version, [change]))
        return await self.diagnostics()

    async def diagnostics(self):
        # The client's wait_for_notification misses the second of two that arrive together.
        async with asyncio.timeout(60):
            while self.id.uri not in self.client.diagnostics:
                await asyncio.sleep(0.01)
        return list(self.client.diagnostics.pop(self.id.uri))

    def span(self, line, word):
        encoding, size = self.client.units
        before = self.lines[line].partition(word)[0]
        ends = [len(text.encode(encoding)) // size for text in (before, before + word)]
        return lsp.Range(*[lsp.Position(line, end) for end in ends])

    def at(self, line, word):
        return {"text_document": self.id, "position": self.span(line, word).start}

    @property
    def whole(self):
        return lsp.Range(lsp.Position(0, 0), lsp.Position(len(self.lines), 0))


@pytest.fixture
def document(client, tmp_path):
    return Document(client, tmp_path / "é 1.xtl")


async def test_diagnostics_follow_the_text(client, document):
    [error, warning] = await document.open('"😀" ◆ r̲ev nope\n{ a b → a }')
    assert (error.code, error.severity, error.range) == (
        "undefined-name",
        1,
        document.span(0, "nope"),
    )
    assert (warning.code, warning.severity) == ("unused-binding", 2)
    assert await document.change("1") == []
    assert [each.code for each in await document.change("{ x -> (")] == ["unclosed"]
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(document.id))
    assert await document.diagnostics() == []


async def test_each_document_gets_its_own_diagnostics(client, document, tmp_path):
    other = Document(client, tmp_path / "other.xtl")
    item = lsp.TextDocumentItem(other.id.uri, "xetal", 0, "1")
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    asyncio.get_running_loop().call_later(0.005, time.sleep, 0.5)  # so that both arrive together
    assert [each.code for each in await document.open("nope")] == ["undefined-name"]
    assert await other.diagnostics() == []


async def test_hover_and_hints(client, document):
    assert await document.open(TEXT) == []
    hover = await client.text_document_hover_async(lsp.HoverParams(**document.at(4, "vec")))
    assert hover.contents.value == "```xetal\nvec : Float, shape 2\n```"
    assert hover.range == document.span(4, "vec")
    hover = await client.text_document_hover_async(lsp.HoverParams(**document.at(4, "wice")))
    assert hover.contents.value.endswith("Twice \\[it\\](x).")
    beyond = lsp.HoverParams(document.id, lsp.Position(99, 99))
    assert await client.text_document_hover_async(beyond) is None
    asked = lsp.InlayHintParams(document.id, document.whole)
    [hint] = await client.text_document_inlay_hint_async(asked)
    assert (hint.label, hint.position) == ("[2]", document.span(3, "vec").end)


async def test_completion(client, document):
    await document.open('a ← "😀" ◆ 2 3 resh')
    asked = lsp.CompletionParams(document.id, document.span(0, "resh").end)
    [item] = (await client.text_document_completion_async(asked)).items
    assert (item.label, item.detail) == ("r_eshape", "Int -> a -> a")
    assert item.text_edit == lsp.TextEdit(document.span(0, "resh"), "r̲eshape")


async def test_a_library_is_followed_and_read_again_when_saved(client, document, tmp_path):
    library = tmp_path / "Kit.xtl"
    library.write_text("\nl:f_ := { _r }")
    await document.open('"k:" u_se< "Kit"\nk:f_ 1')
    asked = lsp.DefinitionParams(**document.at(1, "k:f_"))
    assert await client.text_document_definition_async(asked) == lsp.Location(
        library.as_uri(), lsp.Range(lsp.Position(1, 0), lsp.Position(1, 4))
    )
    library.write_text("l:g_ := { _r }")
    saved = lsp.TextDocumentIdentifier(library.as_uri())
    client.text_document_did_save(lsp.DidSaveTextDocumentParams(saved))
    assert [each.code for each in await document.diagnostics()] == ["not-exported"]
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(document.id))


async def test_references_rename_and_outline(client, document):
    await document.open(TEXT)
    places, at = [document.span(2, "ᵘt̲wice"), document.span(4, "ᵘt̲wice")], document.at(4, "wice")
    asked = lsp.ReferenceParams(lsp.ReferenceContext(include_declaration=True), **at)
    assert [each.range for each in await client.text_document_references_async(asked)] == places
    assert (
        await client.text_document_prepare_rename_async(lsp.PrepareRenameParams(**at)) == places[1]
    )
    edit = await client.text_document_rename_async(lsp.RenameParams(**at, new_name="u:d_ouble"))
    assert list(edit.changes[document.id.uri]) == [lsp.TextEdit(it, "ᵘd̲ouble") for it in places]
    with pytest.raises(JsonRpcException, match="is not a name"):
        await client.text_document_rename_async(lsp.RenameParams(**at, new_name="1"))
    symbols = await client.text_document_document_symbol_async(
        lsp.DocumentSymbolParams(document.id)
    )
    assert [(each.name, each.selection_range) for each in symbols] == [
        ("u:t_wice", places[0]),
        ("vec", document.span(3, "vec")),
    ]


async def test_semantic_tokens(client, document):
    await document.open('"😀" ◆ r̲ev r"a\nb" ⍝ c')
    legend = client.started.capabilities.semantic_tokens_provider.legend.token_types
    asked = lsp.SemanticTokensParams(document.id)
    data = (await client.text_document_semantic_tokens_full_async(asked)).data
    tokens, line, column = [], 0, 0
    for down, across, length, kind in (data[at : at + 4] for at in range(0, len(data), 5)):
        line, column = line + down, across if down else column + across
        ends = lsp.Position(line, column), lsp.Position(line, column + length)
        tokens.append((lsp.Range(*ends), legend[kind]))
    assert tokens == [
        (document.span(0, '"😀"'), "string"),
        (document.span(0, "r̲ev"), "function"),
        (document.span(0, 'r"a'), "string"),
        (document.span(1, 'b"'), "string"),
        (document.span(1, "⍝ c"), "comment"),
    ]


async def test_actions(client, document):
    await document.open('1\n"😀"; u:f_ := { p_rint! _r }')
    asked = lsp.CodeActionParams(document.id, document.span(1, "u:f_"), lsp.CodeActionContext([]))
    actions = await client.text_document_code_action_async(asked)
    assert {each.title: list(each.edit.changes[document.id.uri]) for each in actions} == {
        "Rename to u:f_!": [lsp.TextEdit(document.span(1, "u:f_"), "u:f_!")],
        "Rewrite the file in the decorated spelling": [
            lsp.TextEdit(document.span(1, document.lines[1]), '"😀"◆ ᵘf̲ ← { p̲rint! ⍵ }')
        ],
    }


async def test_it_ends_quietly_when_the_editor_goes():
    ended = subprocess.run(COMMAND, input=b"", capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"", b"")


async def test_a_library_that_changes_on_disk_is_read_again(client, document, tmp_path):
    async def codes(diagnostics):
        return [each.code for each in await diagnostics]

    assert await codes(document.open('"k:" u_se< "Kit"\nk:n + 1')) == ["library-not-found"]
    for text, found in [('l:n := "a"', ["type-mismatch"]), ("l:n := 1", [])]:
        (tmp_path / "draft").write_text(text)
        (tmp_path / "draft").replace(tmp_path / "Kit.xtl")
        assert await codes(document.diagnostics()) == found


@pytest.mark.parametrize("name", ["l:f_", "m:f_<"])
async def test_an_export_is_not_renamed(client, document, name):
    await document.open(name + ' := { @ @ -> "1" }')
    with pytest.raises(JsonRpcException, match="exported"):
        asked = lsp.RenameParams(**document.at(0, name), new_name=name.replace("f", "g"))
        await client.text_document_rename_async(asked)
