"""examples/GPT2.xtl and gpt2.py: on a small random model, and with --real-model on distilgpt2."""

import json
import runpy
import tomllib
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from numpy.testing import assert_allclose
from safetensors.numpy import save_file

TESTS = Path(__file__).parents[1]
gpt2 = SimpleNamespace(**runpy.run_path(str(TESTS.parent / "examples" / "gpt2.py")))
forward = runpy.run_path(str(TESTS / "benchmarks" / "gpt2_speed.py"))["forward"]
PROMPTS = tomllib.loads((TESTS / "examples" / "gpt2.toml").read_text())["prompt"]
WORDS = "the animal did not cross street because it was tired unknown".split()
WIDTH, PLACES, CONFIG = 12, 24, {"n_head": 3, "n_layer": 2}


@pytest.fixture
def folder(tmp_path):
    """A model of random weights, in the files that the hub would give."""
    shapes = {"wte.weight": (len(WORDS), WIDTH), "wpe.weight": (PLACES, WIDTH)}
    parts = {"ln_1": (WIDTH,), "attn.c_attn": (WIDTH, 3 * WIDTH), "attn.c_proj": (WIDTH, WIDTH)}
    parts |= {"ln_2": (WIDTH,), "mlp.c_fc": (WIDTH, 4 * WIDTH), "mlp.c_proj": (4 * WIDTH, WIDTH)}
    layers = {f"h.{n}.{part}": shape for n in range(2) for part, shape in parts.items()}
    for name, shape in (layers | {"ln_f": (WIDTH,)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    normal = np.random.default_rng(1).normal
    weights = {name: normal(0, 0.5, shape).astype("f4") for name, shape in shapes.items()}
    save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    vocabulary = {word: n for n, word in enumerate(WORDS)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "unknown"}
    tokenizer = {"model": model, "pre_tokenizer": {"type": "WhitespaceSplit"}}
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(tmp_path)


@pytest.mark.parametrize("n", [1, 5, PLACES])
def test_logits_and_attention_agree_with_numpy(folder, n):
    library = gpt2.loaded(folder)
    model = library["model"]
    ids = np.random.default_rng(n).integers(len(WORDS), size=n)
    logits, attention = forward(model, ids)
    assert_allclose(library["g:l_ogits"]((model, n), ids + 1), logits, atol=1e-10)
    for layer, head in np.ndindex(2, 3):
        found = library["g:a_ttention"]((model, layer + 1, head + 1), ids + 1)
        assert_allclose(found, attention[layer][head], atol=1e-12)


def test_the_script_prints_the_greedy_continuation(folder, capsys):
    model, ids = gpt2.loaded(folder)["model"], [0, 1]
    for _ in range(4):
        ids.append(forward(model, ids)[0][-1].argmax())
    assert gpt2.main(["--model", folder, "--tokens", "4", "the animal"]) == 0
    out, err = capsys.readouterr()
    assert out.split() == [WORDS[id_] for id_ in ids[2:]]
    assert "token 4 of 4" in err


@pytest.mark.parametrize(
    "setting",
    [
        {"truncation": {"max_length": 2, "strategy": "LongestFirst", "stride": 0}},
        {
            "padding": {"strategy": {"Fixed": 8}, "direction": "Right"}
            | {"pad_id": 10, "pad_type_id": 0, "pad_token": "unknown"}
        },
        {"post_processor": {"type": "BertProcessing", "sep": ["it", 7], "cls": ["was", 8]}},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_the_tokenizer_s_settings_do_not_change_the_prompt(folder, capsys, setting):
    def printed():
        assert gpt2.main(["--model", folder, "--head", "1", "1", "the animal did not"]) == 0
        return capsys.readouterr().out

    as_typed, file = printed(), Path(folder, "tokenizer.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | setting))
    assert printed() == as_typed


def assert_slopes_agree_with_a_difference(library, ids):
    """The difference is NumPy's, along one direction. It moves the places, which are only added."""
    tokens, places, *rest = model = library["model"]
    best = forward(model, ids)[0][-1].argmax()
    slopes = library["g:s_lopes"]((model, best + 1), np.add(ids, 1))
    direction, step = np.random.default_rng(1).normal(size=slopes.shape), 1e-6

    def log_probability(by):
        logits = forward((tokens, places[: len(ids)] + by * direction, *rest), ids)[0][-1]
        return logits[best] - np.logaddexp.reduce(logits)

    expected = (log_probability(step) - log_probability(-step)) / (2 * step)
    assert np.vdot(slopes, direction) == pytest.approx(expected, rel=1e-5)
    return np.linalg.norm(slopes, axis=1)


def test_the_script_draws_saliency(folder, capsys):
    lengths = assert_slopes_agree_with_a_difference(gpt2.loaded(folder), [0, 1, 2])
    assert gpt2.main(["--model", folder, "--saliency", "the animal did"]) == 0
    rows = [line.split()[:2] for line in capsys.readouterr().out.splitlines()[1:]]
    assert rows == [[WORDS[n], f"{it:.0%}"] for n, it in enumerate(lengths / lengths.sum())]


def test_the_default_model_is_pinned(folder, monkeypatch):
    revisions = set()

    def download(model, name, revision):
        revisions.add(revision)
        return Path(folder, name)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert gpt2.main(["--tokens", "1", "it"]) == 0
    assert [len(revision) for revision in revisions] == [40]


def test_the_script_draws_a_head(folder, capsys):
    weights = forward(gpt2.loaded(folder)["model"], [0, 1, 2])[1][1][2]
    shades = ["".join(3 * " .:-=+*#"[int(0.5 + 7 * it)] for it in row) for row in weights]
    assert gpt2.main(["--model", folder, "--head", "2", "3", "the animal did"]) == 0
    rows = [f"{word:10}{row}" for word, row in zip(WORDS, shades, strict=False)]
    assert capsys.readouterr().out.splitlines() == ["          t  a  d  ", *rows]


@pytest.mark.parametrize(
    "words, files, code",
    [
        ([""], {}, "domain"),
        (["\udcff"], {}, "domain"),
        (["--model", "./no/such/folder", "it"], {}, "io"),
        (["--tokens", "-1", "it"], {}, "domain"),
        (["--tokens", "24", "it"], {}, "too-large"),
        (["--head", "0", "1", "it"], {}, "index"),
        (["--head", "1", "4", "it"], {}, "index"),
        (["it"], {"model.safetensors": "damaged"}, "bad-data"),
        (["it"], {"tokenizer.json": "{}"}, "bad-data"),
        (["it"], {"config.json": json.dumps(CONFIG | {"n_layer": 3})}, "bad-data"),
        (
            ["it"],
            {"config.json": json.dumps(CONFIG | {"activation_function": "relu"})},
            "bad-data",
        ),
    ],
)
def test_bad_input_is_an_error_with_a_code(folder, capsys, words, files, code):
    for name, content in files.items():
        Path(folder, name).write_text(content)
    assert gpt2.main(["--model", folder, *words]) == 1
    assert f"error[{code}]" in capsys.readouterr().err


@pytest.fixture(scope="module")
def real():
    return gpt2.loaded(gpt2.DEFAULT_MODEL)


@pytest.mark.real_model
@pytest.mark.parametrize("prompt", PROMPTS, ids=lambda prompt: prompt["text"][:10])
def test_the_real_model_agrees_with_pytorch(real, prompt):
    real["ids"] = ids = real["g:t_okens"](real["tokenizer"], prompt["text"])
    assert (ids - 1).tolist() == prompt["ids"]
    [logits] = real.eval("(model, 1) g:l_ogits ids")
    best = np.argsort(-logits)[:5]
    assert best.tolist() == prompt["top5_ids"]
    assert_allclose(logits[best], prompt["top5_logits"], rtol=0, atol=1e-4)
    text = real.eval("10 '{ text -> text c_at model g:n_ext text } p_ower ids")
    assert (text[-10:] - 1).tolist() == prompt["greedy_next_10"]


@pytest.mark.real_model
def test_in_the_real_model_it_finds_the_animal(real):
    weights = real["g:a_ttention"]((real["model"], 3, 4), np.add(PROMPTS[0]["ids"], 1))
    assert_allclose(weights[8], PROMPTS[0]["it_attends"], rtol=0, atol=1e-6)


@pytest.mark.real_model
def test_the_real_model_s_slopes_agree_with_a_difference(real):
    assert_slopes_agree_with_a_difference(real, PROMPTS[0]["ids"])
