"""The start and the end of a session with the server, and the forms of a hover."""

import json
import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from xetal.analysis import analyse
from xetal.frontends.editor.markdown import hover_markdown


def talk(*messages, **initialization):
    """The server's exit status and its replies. A message with an id is a request."""
    opening = {"id": 0, "method": "initialize", "params": {"capabilities": {}} | initialization}
    bodies = [json.dumps({"jsonrpc": "2.0", **it}) for it in (opening, *messages)]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    command = [sys.executable, "-m", "xetal", "lsp"]
    done = subprocess.run(command, input=sent.encode(), capture_output=True, timeout=60)
    replies = map(json.loads, re.split(rb"(?s)Content-Length.*?\r\n\r\n", done.stdout)[1:])
    return done.returncode, {it["id"]: it for it in replies if "id" in it}


def test_exit_without_shutdown_is_a_failure():
    assert talk({"method": "exit"})[0] == 1


def test_a_plain_hover_from_the_working_folder_and_a_request_after_shutdown(tmp_path):
    (tmp_path / "Kit.xtl").write_text("## A kit.\n\n## Twice *it*.\nl:n := 1")
    text = '"k:" u_se< "Kit"\nk:n'
    document = {"uri": "untitled:1", "languageId": "xetal", "version": 0, "text": text}
    place = {"textDocument": {"uri": "untitled:1"}, "position": {"line": 1, "character": 2}}
    status, replies = talk(
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        {"id": 1, "method": "textDocument/hover", "params": place},
        {"id": 2, "method": "shutdown"},
        {"id": 3, "method": "textDocument/hover", "params": place},
        {"method": "exit"},
        capabilities={"textDocument": {"hover": {"contentFormat": ["plaintext"]}}},
        initializationOptions={"workingFolder": str(tmp_path)},
    )
    contents = replies[1]["result"]["contents"]
    assert (contents["kind"], contents["value"][-13:]) == ("plaintext", "\n\nTwice *it*.")
    assert (status, replies[3]["error"]["code"]) == (0, -32600)


@pytest.mark.parametrize(
    "doc",
    [
        "www.example.com/` ![i](http://example.com/p.png)`",
        "http://example.com/`<img src=p.png>`",
        "`` ` ![i](p.png) `",
        "[i]: p.png ![i] <a@example.com>",
    ],
)
def test_a_comment_stays_text_even_if_a_renderer_loses_a_backtick(doc):
    prose = hover_markdown(analyse(f"1\n## {doc}\nx := 1\nx").hover(len(doc) + 13)).split("\n")[-1]
    for text in (prose, prose.replace("`", "'", 1)):
        [inline] = MarkdownIt().parseInline(text)
        assert {it.type for it in inline.children} <= {"text", "code_inline"}
    assert prose.replace("\\", "") == doc
    assert not re.search(r"www\.|[^\\]://", prose)
