"""Continue a text with GPT-2, draw one of its attention heads, or see which tokens move it.

This script only fetches, tokenises and passes arrays in: the model itself is GPT2.xtl.
"""

import argparse
import io
import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xetal import Session, XetalError

try:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HFValidationError
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer
except ModuleNotFoundError as missing:
    sys.exit(
        f"error[missing-extra]: this example needs {missing.name}, from the `gpt2` extra\n"
        f"  = help: install it with: {shlex.quote(sys.executable)} -m pip install "
        'huggingface_hub safetensors "tokenizers>=1.0"'
    )

DEFAULT_MODEL = "distilbert/distilgpt2"
REVISIONS = {DEFAULT_MODEL: "2290a62682d06624634c1f46a6ad5be0f47f38aa"}  # the one that is tested
# What GPT2.xtl takes for granted, and a model's config.json could say otherwise.
ASSUMED = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "layer_norm_epsilon": 1e-5,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}


class Model(NamedTuple):
    """The tuple that GPT2.xtl describes."""

    tokens: Any
    places: Any
    blocks: list[tuple[Any, ...]]
    norm: tuple[Any, Any]


@contextmanager
def fetched(name: str, file: str) -> Iterator[str]:
    """The path of a model's file, in its folder or from the Hugging Face hub, while it is read."""
    try:
        if Path(name).is_dir():
            yield str(Path(name, file))
        else:
            yield hf_hub_download(name, file, revision=REVISIONS.get(name))
    except XetalError:
        raise
    except Exception as failure:  # the three packages share no narrower class
        cause = f"it has no {failure}" if isinstance(failure, KeyError) else str(failure).strip()
        cause = cause.partition("\n")[0]
        if isinstance(failure, HFValidationError):
            cause = "there is no such folder, and it is not a name for the hub"
        raise XetalError("bad-model", f"cannot load {file} of {name}: {cause}") from None


def load_tokenizer(name: str) -> Any:
    with fetched(name, "tokenizer.json") as path:
        tokenizer = Tokenizer.from_file(path)
        tokenizer.truncation = tokenizer.padding = None  # the file may ask to cut or pad a prompt
        return tokenizer.compile()


def load_model(name: str) -> Model:
    with fetched(name, "config.json") as path:
        config = json.loads(Path(path).read_bytes())
        heads, layers = int(config["n_head"]), int(config["n_layer"])
    for key, value in ASSUMED.items():
        if config.get(key, value) != value:
            raise XetalError("bad-model", f"{name} has {key} {config[key]}, but GPT-2 has {value}")
    with fetched(name, "model.safetensors") as path:
        stored = {key.removeprefix("transformer."): it for key, it in load_file(path).items()}

        def floats(key: str) -> Any:
            return stored.pop(key).astype(np.float64)

        def norm(key: str) -> tuple[Any, Any]:
            return floats(f"{key}.weight"), floats(f"{key}.bias")

        def dense(key: str) -> Any:
            return np.vstack([floats(f"{key}.weight"), floats(f"{key}.bias")])

        def block(key: str) -> tuple[Any, ...]:
            attention = (
                norm(f"{key}.ln_1"),
                dense(f"{key}.attn.c_attn"),
                dense(f"{key}.attn.c_proj"),
            )
            mlp = norm(f"{key}.ln_2"), dense(f"{key}.mlp.c_fc"), dense(f"{key}.mlp.c_proj")
            return heads, *attention, *mlp

        blocks = [block(f"h.{layer}") for layer in range(layers)]
        return Model(floats("wte.weight"), floats("wpe.weight"), blocks, norm("ln_f"))


def library() -> Session:
    """A session that has GPT2.xtl as `g:`."""
    session = Session()
    session.eval(f'"g:" u_se< r#"{Path(__file__).resolve().with_name("GPT2.xtl")}"#')
    return session


def continuation(gpt2: Session, model: Model, ids: list[int], count: int) -> list[int]:
    """The likeliest next token, `count` times over. The tokenizer counts from 0, X_eTaL from 1."""
    text = list(ids)
    for done in range(count):
        print(f"token {done + 1} of {count}", end="\r", file=sys.stderr, flush=True)
        text.append(gpt2["g:n_ext"](model, np.add(text, 1)) - 1)
    print(file=sys.stderr)
    return text[len(ids) :]


def run(name: str, prompt: str, count: int, head: list[int] | None, saliency: bool) -> None:
    if not prompt or prompt.encode(errors="replace").decode() != prompt:
        raise XetalError("domain", "the prompt must be UTF-8 text, and not empty")
    if count < 0:
        raise XetalError("domain", "--tokens cannot be negative")
    print(f"loading {name!r}", file=sys.stderr)
    tokenizer, model, gpt2 = load_tokenizer(name), load_model(name), library()
    ids = list(tokenizer.encode(prompt, add_special_tokens=False).ids)
    if len(ids) + count > len(model.places):
        message = f"{len(ids)} tokens of prompt and {count} more are past the model's limit"
        raise XetalError("too-large", f"{message} of {len(model.places)}")
    # A token may be a space or a line end, which would leave its row without a label.
    words = [tokenizer.decode([id_], skip_special_tokens=False).strip() or "_" for id_ in ids]
    if head:
        layers, heads = len(model.blocks), model.blocks[0][0]
        if not (1 <= head[0] <= layers and 1 <= head[1] <= heads):
            raise XetalError("index", f"--head takes a layer 1 to {layers} and a head 1 to {heads}")
        weights = gpt2["g:a_ttention"]((model, *head), np.add(ids, 1))
        print("\n".join(map("".join, gpt2["g:d_raw"](words, weights))))
    if saliency:
        best = gpt2["g:n_ext"](model, np.add(ids, 1))
        print(f"what moves {tokenizer.decode([best - 1], skip_special_tokens=False)!r}:")
        for word, share in zip(
            words, gpt2["g:s_aliency"]((model, best), np.add(ids, 1)), strict=True
        ):
            print(f"{word:10}{share:4.0%} {'#' * round(50 * share)}")
    if count:
        print(tokenizer.decode(continuation(gpt2, model, ids, count), skip_special_tokens=False))


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prompt", metavar="PROMPT")
    add("--tokens", metavar="N", type=int, help="how many to add (default 10, or 0 if drawing)")
    add("--head", metavar=("LAYER", "HEAD"), type=int, nargs=2, help="draw it; both count from 1")
    add("--saliency", action="store_true", help="draw how much each token moves the next one")
    add("--model", default=DEFAULT_MODEL, help="a folder, or a name on the hub (%(default)s)")
    options = parser.parse_args(words)
    usual = 0 if options.head or options.saliency else 10
    count = usual if options.tokens is None else options.tokens
    try:
        run(options.model, options.prompt, count, options.head, options.saliency)
    except XetalError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(main())
