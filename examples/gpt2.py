"""Continue a text with GPT-2, draw one of its attention heads, or see which tokens move it.

This script is only the options: GPT2.xtl loads the model and runs it.
"""

import argparse
import io
import json
import sys
from pathlib import Path

from xetal import Session, XetalError

DEFAULT_MODEL = "distilbert/distilgpt2"
REVISION = "2290a62682d06624634c1f46a6ad5be0f47f38aa"  # the one of that model that is tested
# What GPT2.xtl takes for granted, and a model's config.json could say otherwise.
ASSUMED = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "layer_norm_epsilon": 1e-5,
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}


def loaded(name: str) -> Session:
    """A session that has GPT2.xtl as `g:`, and this `model` with its `tokenizer`."""
    gpt2 = Session()
    gpt2["name"] = (
        f"{name}@{REVISION}" if name == DEFAULT_MODEL and not Path(name).is_dir() else name
    )
    gpt2.eval(f'"g:" u_se< r#"{Path(__file__).resolve().with_name("GPT2.xtl")}"#')
    gpt2.eval('"hub:" u_se< "Hub"; tokenizer := name hub:f_ile "tokenizer.json"')
    gpt2.eval("model := g:l_oad name; (_, places, blocks, _) := model")
    config = json.loads(gpt2.eval('[]N_GET name hub:f_ile "config.json"'))
    for key, value in ASSUMED.items():
        if config.get(key, value) != value:
            raise XetalError("bad-data", f"{name} has {key} {config[key]}, but GPT-2 has {value}")
    return gpt2


def run(name: str, prompt: str, count: int, head: list[int] | None, saliency: bool) -> None:
    if not prompt or prompt.encode(errors="replace").decode() != prompt or count < 0:
        raise XetalError("domain", "it needs a prompt of UTF-8 text, and --tokens of 0 or more")
    print(f"loading {name!r}", file=sys.stderr)
    gpt2 = loaded(name)
    gpt2["ids"] = ids = gpt2["g:t_okens"](gpt2["tokenizer"], prompt)
    if len(ids) + count > (limit := gpt2.eval("t_ally places")):
        message = f"{len(ids)} tokens of prompt and {count} more are past the model's limit"
        raise XetalError("too-large", f"{message} of {limit}")
    # A token may be a space or a line end, which would leave its row without a label.
    words = [word.strip() or "_" for word in gpt2.eval("'{ tokenizer hub:d_ecode _r } m_ap ids")]
    if head:
        weights = gpt2.eval(f"(model, {head[0]}, {head[1]}) g:a_ttention ids")
        print("\n".join(map("".join, gpt2["g:d_raw"](words, weights))))
    if saliency:
        print(f"what moves {gpt2.eval('best := model g:n_ext ids; tokenizer hub:d_ecode best')!r}:")
        for word, share in zip(words, gpt2.eval("(model, best) g:s_aliency ids"), strict=True):
            print(f"{word:10}{share:4.0%} {'#' * round(50 * share)}")
    for done in range(count):
        print(f"token {done + 1} of {count}", end="\r", file=sys.stderr, flush=True)
        gpt2.eval("ids := ids c_at model g:n_ext ids")
    if count:
        print(file=sys.stderr)
        print(gpt2.eval(f"tokenizer hub:d_ecode -{count} t_ake ids"))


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
