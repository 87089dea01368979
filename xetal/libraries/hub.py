"""Pretrained models: their files from the Hugging Face hub, their settings and their tokenizers.

Data reads the weights. This library needs the extra `models`.
"""

import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives.arguments import known_ints, limit_rank
from xetal.language.primitives.record import Records
from xetal.language.runtime.extras import require_extra
from xetal.language.runtime.files import find_data, read_text, stamp_of
from xetal.language.runtime.host import permit
from xetal.language.runtime.recursion import foreign_code
from xetal.language.values.arrays import INT, Array, Value, from_text, to_text

EXPORTS = Records()
export = EXPORTS.define

_MOST_TOKENS = 2**32  # the tokenizers package numbers them in 32 bits


@export("f_ile", "Char -> Char -> Char", rank=1)
def model_file(model: Value, name: Value) -> Array:
    """The path of a file of a model: `owner/name`, `owner/name@revision` or a folder.

    A file of the hub is downloaded once, into the cache that other Hugging Face tools share.

    >> _ := "{}" []N_PUT "mine/config.json"; []N_GET "mine" hub:f_ile "config.json"
    {}
    """
    folder = None
    with suppress(XetalError):
        folder = find_data(to_text(model))
    if not (folder and folder.is_dir()):
        return from_text(_downloaded(to_text(model), to_text(name)))
    if not os.path.exists(path := folder / to_text(name)):
        raise XetalError("io", f"the folder {folder} has no file {to_text(name)}")
    return from_text(str(path))


def _downloaded(model: str, name: str) -> str:
    permit("download a file")
    require_extra("models", "a model from the hub", "huggingface_hub")
    from huggingface_hub import errors, hf_hub_download

    causes = {  # each before any class that it derives from
        errors.HFValidationError: "there is no such folder, and it is not a name for the hub",
        errors.GatedRepoError: "its owner must first grant you access, and you must be logged in",
        errors.RepositoryNotFoundError: "there is no such folder, and the hub shows no such model",
        errors.RevisionNotFoundError: "the model has no such revision",
        errors.LocalEntryNotFoundError: "the hub did not give it, and it is not in the cache",
        errors.EntryNotFoundError: "the model has no such file",
    }
    repository, _, revision = model.partition("@")
    try:
        return str(hf_hub_download(repository, name, revision=revision or None))
    except Exception as failure:  # those of the network and the disk share no narrower class
        known = (cause for kind, cause in causes.items() if isinstance(failure, kind))
        cause = next(known, str(failure).strip().partition("\n")[0])
        raise XetalError("io", f"cannot get {name} of {model}: {cause}") from None


@export("s_etting", "Char -> Char -> Float", rank=0)
def setting(key: Value, path: Value) -> float:
    """The number under a key in a JSON file, such as config.json. `a.b` is b inside a.

    >> _ := "{\\"heads\\": 12}" []N_PUT "config.json"; "heads" hub:s_etting "config.json"
    12.0
    """
    name, file = to_text(key), find_data(to_text(path))
    try:
        with foreign_code():
            found = json.loads(read_text(file), parse_int=float)
    except json.JSONDecodeError as failure:
        message = f"{file}, line {failure.lineno}: this is not JSON ({failure.msg})"
        raise XetalError("bad-data", message) from None
    except RecursionError:
        raise XetalError("bad-data", f"{file} is nested too deeply") from None
    for part in [name] if isinstance(found, dict) and name in found else name.split("."):
        if not (isinstance(found, dict) and part in found):
            raise XetalError("bad-data", f"{file} has no setting {name}")
        found = found[part]
    if not isinstance(found, float):
        shown = "several values" if isinstance(found, dict | list) else json.dumps(found)
        raise XetalError("bad-data", f"the setting {name} of {file} is {shown}, not a number")
    return found


@export("e_ncode", "Char -> Char -> Int", rank=1)
def encode(path: Value, text: Value) -> Array:
    """A text's token ids, from 1, by the tokenizer.json on the left. Its special tokens are added.

    >> model := r#"{"model": {"type": "BPE", "vocab": {"a": 0, "b": 1}, "merges": []}}"#
    >> _ := model []N_PUT "tokenizer.json"; "tokenizer.json" hub:e_ncode "abba"
    1 2 2 1
    """
    limit_rank("e_ncode", "text", text)
    tokenizer = _tokenizer(path)
    try:
        return np.array(tokenizer.encode(to_text(text).encode().decode()).ids, INT) + 1
    except UnicodeEncodeError:
        raise XetalError("domain", "`e_ncode` needs text that UTF-8 can hold") from None
    except Exception as failure:  # the package raises no narrower class
        raise XetalError("bad-data", f"{to_text(path)} cannot encode this: {failure}") from None


@export("d_ecode", "Char -> Int -> Char", rank=1)
def decode(path: Value, ids: Value) -> Array:
    """The text of these ids, by the tokenizer.json on the left, without its special tokens.

    >> model := r#"{"model": {"type": "BPE", "vocab": {"a": 0, "b": 1}, "merges": []}}"#
    >> _ := model []N_PUT "tokenizer.json"; "tokenizer.json" hub:d_ecode 2
    b
    """
    limit_rank("d_ecode", "ids", ids)
    tokenizer, from_zero = _tokenizer(path), [id_ - 1 for id_ in known_ints(ids)]
    for id_ in dict.fromkeys(from_zero):  # the package would pass over them in silence
        if not 0 <= id_ < _MOST_TOKENS or tokenizer.id_to_token(id_) is None:
            hint = "ids count from 1" if id_ < 0 else None
            raise XetalError("index", f"{to_text(path)} has no token {id_ + 1}", hint=hint)
    return from_text(tokenizer.decode(from_zero, skip_special_tokens=True))


def _tokenizer(path: Value) -> Any:
    file = find_data(to_text(path))
    return _loaded(file, stamp_of(file))


@lru_cache(maxsize=4)
def _loaded(file: Path, stamp: tuple[int, ...]) -> Any:
    """Loading is slow and a model decodes at every token, so it is kept until the file changes."""
    require_extra("models", "a tokenizer", "tokenizers")
    from tokenizers import Tokenizer

    text = read_text(file)
    try:
        with foreign_code():
            text = json.dumps(json.loads(text) | {"truncation": None, "padding": None})
        tokenizer: Any = Tokenizer.from_str(text)
        # Version 1 adds a step. The earlier ones are those that `transformers` can be used with.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    except Exception as failure:  # the package raises no narrower class
        raise XetalError(
            "bad-data", f"{file} is not a tokenizer, or is damaged: {failure}"
        ) from None
