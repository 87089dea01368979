"""chat.xtl and similar.xtl: on small made-up models, and with --real-model on the real ones.

A folder takes the place of the hub's model of the same name. All the expected figures are those of
transformers 5.27.1 on PyTorch 2.13.0, for the same files.
"""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

EXAMPLES = Path(__file__).parents[2] / "examples"
REAL = tomllib.loads(Path(__file__).with_name("models.toml").read_text(encoding="utf-8"))
WIDTH, INNER, HEADS, DEPTH = 16, 24, 4, 2
SHARED = {"hidden_size": WIDTH, "intermediate_size": INNER, "vocab_size": 32}
SHARED |= {"num_attention_heads": HEADS, "num_hidden_layers": DEPTH}
TOKENS = "_ abcdefghijklmnopÃrstuvwxyz?\n©!"  # Ã and © stand for the two bytes of é


def write_model(folder, config, shapes):
    folder.mkdir(parents=True)
    waves = {
        name: np.sin((n + 1.0) * np.arange(1, np.prod(shape) + 1) ** 2).reshape(shape)
        for n, (name, shape) in enumerate(shapes.items())
    }
    # Small embeddings make the epsilon of the first norm matter.
    waves |= {name: 0.005 * it for name, it in waves.items() if "embed" in name and it.ndim > 1}
    save_file({name: it.astype("f4") for name, it in waves.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(SHARED | config))
    vocabulary = {token: n for n, token in enumerate(TOKENS)}
    model = {"type": "BPE", "vocab": vocabulary, "merges": [], "unk_token": "_"}
    flags = dict.fromkeys(["add_prefix_space", "trim_offsets", "use_regex"], False)
    tokenizer = {"model": model, "decoder": {"type": "ByteLevel", **flags}}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


def write_llama(folder, stop=0):
    parts = {"input_layernorm": (WIDTH,), "post_attention_layernorm": (WIDTH,)}
    parts |= {f"self_attn.{it}_proj": (WIDTH // 2 if it in "kv" else WIDTH, WIDTH) for it in "qkvo"}
    parts |= {"mlp.gate_proj": (INNER, WIDTH), "mlp.up_proj": (INNER, WIDTH)}
    parts |= {"mlp.down_proj": (WIDTH, INNER)}
    shapes = {f"layers.{n}.{part}": shape for n in range(DEPTH) for part, shape in parts.items()}
    shapes |= {"embed_tokens": (32, WIDTH), "norm": (WIDTH,)}
    config = {"model_type": "llama", "num_key_value_heads": 2, "rope_theta": 100}
    config |= {"rms_norm_eps": 1e-5, "tie_word_embeddings": True, "eos_token_id": stop}
    write_model(folder, config, {f"model.{name}.weight": it for name, it in shapes.items()})


def write_bert(folder):
    parts = {f"attention.self.{it}": (WIDTH, WIDTH) for it in ("query", "key", "value")}
    parts |= {"attention.output.dense": (WIDTH, WIDTH), "attention.output.LayerNorm": (WIDTH,)}
    parts |= {"intermediate.dense": (INNER, WIDTH), "output.dense": (WIDTH, INNER)}
    parts |= {"output.LayerNorm": (WIDTH,)}
    layers = {f"encoder.layer.{n}.{part}": it for n in range(DEPTH) for part, it in parts.items()}
    rows = {"word": 32, "position": 20, "token_type": 2}
    shapes = {f"embeddings.{kind}_embeddings.weight": (n, WIDTH) for kind, n in rows.items()}
    for name, shape in (layers | {"embeddings.LayerNorm": (WIDTH,)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    config = {"model_type": "bert", "max_position_embeddings": 20, "layer_norm_eps": 1e-12}
    write_model(folder, config, shapes)


@pytest.fixture
def chat(xetal):
    def run(*words, stop=0):
        write_llama(Path("HuggingFaceTB/SmolLM2-135M-Instruct"), stop)
        return xetal(EXAMPLES / "chat.xtl", "--", *words)

    return run


@pytest.mark.parametrize(
    "tokens, stop, answer",
    [(30, 0, "ttyymtpzky zxétémémxoytxy"), (3, 0, "tty"), (0, 0, ""), (30, 27, "ttyymtp")],
)
def test_chat_prints_the_greedy_answer(chat, tokens, stop, answer):
    assert chat("how are you", tokens, stop=stop) == (0, answer + "\n", "")


@pytest.mark.parametrize("tokens", ["-1", "9000", "many"])
def test_chat_refuses_a_bad_number_of_tokens(chat, tokens):
    status, out, err = chat("hello", tokens)
    assert (status, out, err[:6]) == (1, "", "error[")


def test_similar_prints_the_cosine(xetal):
    write_bert(Path("sentence-transformers/all-MiniLM-L6-v2"))
    assert xetal(EXAMPLES / "similar.xtl", "--", "a cat", "the dog barks") == (0, "0.9956\n", "")
    assert xetal(EXAMPLES / "similar.xtl", "--", "x", "hello").out == "0.9927\n"
    assert "give two sentences" in xetal(EXAMPLES / "similar.xtl", "--", "a", "cat", "sat").err


@pytest.mark.real_model
@pytest.mark.parametrize("case", REAL["chat"], ids=lambda case: case["question"][:12])
def test_smollm2(xetal, case):
    out = xetal(EXAMPLES / "chat.xtl", "--", case["question"], case["tokens"]).out
    assert out == case["answer"] + "\n"


@pytest.mark.real_model
@pytest.mark.parametrize("case", REAL["similar"], ids=lambda case: case["cosine"])
def test_minilm(xetal, case):
    assert xetal(EXAMPLES / "similar.xtl", "--", *case["sentences"]).out == case["cosine"] + "\n"
