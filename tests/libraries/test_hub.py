"""Hub, on files made here. The examples' tests with `--real-model` are those that download."""

import json
from pathlib import Path

import huggingface_hub
import pytest
from bundled import Library

VOCABULARY = {"[PAD]": 0, "[CLS]": 1, "[SEP]": 2, "?": 3, "a": 4, "cat": 5}
PLAIN = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
TOKENIZER = {
    "model": {"type": "WordLevel", "vocab": VOCABULARY, "unk_token": "?"},
    "pre_tokenizer": {"type": "WhitespaceSplit"},
    "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
    "added_tokens": [
        {"id": id_, "content": word, "special": True, **PLAIN}
        for word, id_ in list(VOCABULARY.items())[:3]
    ],
    "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0},
    "padding": {"strategy": {"Fixed": 8}, "direction": "Right"}
    | {"pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"},
}
CONFIG = {"heads": 9, "eps": 1e-5, "rope": {"theta": 1e4}, "act": "silu", "tied": True, "no": None}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()
    Path("mine/tokenizer.json").write_text(json.dumps(TOKENIZER))
    Path("mine/config.json").write_text("\ufeff" + json.dumps(CONFIG), encoding="utf-8")
    Path("mine/cut.json").write_text(json.dumps(TOKENIZER)[:50])
    library = Library("Hub")
    library('T := "mine" x:f_ile "tokenizer.json"; C := "mine" x:f_ile "config.json"')
    return library


def test_special_tokens_are_added_and_nothing_is_cut_or_padded(hub):
    assert hub('T x:e_ncode "a cat sat"').tolist() == [2, 5, 6, 4, 3]
    assert hub("T x:d_ecode 2 5 6 3 1") == "a cat"
    assert hub("T x:d_ecode r_ange 0") == ""


def test_a_tokenizer_that_has_changed_is_read_again(hub):
    hub('T x:e_ncode "a"')
    Path("mine/tokenizer.json").write_text(json.dumps(TOKENIZER | {"post_processor": None}))
    assert hub('T x:e_ncode "a"').tolist() == [5]


def test_settings(hub):
    found = [hub("key x:s_etting C", key=key) for key in ("heads", "eps", "rope.theta")]
    assert found == [9, 1e-5, 1e4]


@pytest.mark.parametrize(
    "code, wanted",
    [
        *[(f'"{key}" x:s_etting C', "bad-data") for key in ("act", "tied", "no", "rope", "eps.x")],
        ('"heads" x:s_etting "mine/cut.json"', "bad-data"),
        ('"mine/cut.json" x:e_ncode "a"', "bad-data"),
        ('C x:e_ncode "a"', "bad-data"),
        ("T x:d_ecode 0", "index"),
        ("T x:d_ecode 7", "index"),
        ("T x:d_ecode 2 ^ 40", "index"),
        ('"mine" x:f_ile "model.safetensors"', "io"),
        ('"./no/such/folder" x:f_ile "config.json"', "io"),
    ],
)
def test_refusals(hub, code, wanted):
    assert hub.refusal(code) == wanted


def test_a_name_may_have_a_revision(hub, monkeypatch):
    def download(model, name, revision):
        return f"{model} {revision} {name}"

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert hub('"owner/name@v2" x:f_ile "a.json"') == "owner/name v2 a.json"
    assert hub('"owner/name" x:f_ile "a.json"') == "owner/name None a.json"


@pytest.mark.parametrize("code", ['"a" x:s_etting "deep.json"', '"deep.json" x:e_ncode "a"'])
def test_deeply_nested_json_is_refused(hub, code):
    Path("deep.json").write_text("[" * 500_000)
    assert hub.refusal(code) == "bad-data"
