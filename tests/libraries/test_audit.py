"""Every numeric export against an oracle, on ordinary data and on data that is awkward or wrong.

An export gives the oracle's result or an error. It may refuse only what is wrong, or what the
oracle has no answer for. A new export that takes numbers fails the last test until it has an entry
in helpers/oracles/.
"""

import inspect
import re
import warnings
from functools import cache

import numpy as np
import pytest
from bundled import Library
from oracles import ARGUMENTS, ELSEWHERE, ORACLES

from xetal import XetalError, libraries
from xetal.analysis.help.documentation import library_entries


def holding(item):
    def change(x):
        changed = np.array(x)
        changed.flat[changed.size // 3] = item
        return changed[()]

    return change


def with_last_column(make):
    return lambda x: np.concatenate([x[..., :-1], make(x[..., :1])], -1) if np.ndim(x) > 1 else x


# These change all the data at once, and leave a question that has an answer.
AWKWARD = {
    "nothing odd": lambda x: x,
    "a large offset": lambda x: x + 1e8,
    "far from zero": lambda x: 12 * x,
    "a small scale": lambda x: 1e-20 * x,
    "constant": lambda x: 0 * x + 0.1,
    "a constant column": with_last_column(lambda first: 0 * first + 0.1),
    "collinear columns": with_last_column(lambda first: 2 * first),
}
# These change one argument at a time.
NOT_FINITE = {"NaN": holding(np.nan), "infinity": holding(np.inf), "-infinity": holding(-np.inf)}
MISSHAPEN = {
    "a scalar": lambda x: np.ravel(x)[0],
    "a rank too many": lambda x: np.stack([x, np.flip(x)]),
    "a cell short": lambda x: x[:-1] if np.ndim(x) else x,
    "a column short": lambda x: x[..., :-1] if np.ndim(x) else x,
}
WRONG_INTS = {"labels from 0": lambda x: x - 1, "negative": lambda x: -x}


def variants(names):
    """What was changed, the arguments, and whether an error is a fair answer."""
    usual = {name: ARGUMENTS[name] for name in names}
    for kind, change in AWKWARD.items():
        yield kind, {k: change(v) if k[0].isupper() else v for k, v in usual.items()}, False
    for name, x in usual.items():
        wrong = NOT_FINITE if np.asarray(x).dtype == float else {}
        for kind, change in (wrong | MISSHAPEN | WRONG_INTS).items():
            yield f"{name}: {kind}", usual | {name: change(x)}, True


def parts(value):
    return [np.asarray(part, float) for part in (value if type(value) is tuple else [value])]


def expected_from(oracle, arguments):
    with warnings.catch_warnings(action="ignore"):
        try:
            return parts(oracle(**arguments))
        except (ValueError, IndexError, TypeError, AssertionError, ArithmeticError):
            return None


def agree(found, expected, kind, is_itemwise):
    if found.shape != expected.shape:
        return False
    size = 0 if is_itemwise else np.abs(expected[np.isfinite(expected)]).max(initial=0)
    tolerance = 1e-5 if "offset" in kind else 1e-9
    floor = 1e-13 if "co" in kind else 1e-300  # constant or collinear: the oracle's 0 is rounded
    is_near = np.isclose(found, expected, tolerance, tolerance * size + floor, equal_nan=True)
    # Where an infinity has a limit, IEEE arithmetic may still give NaN, which misleads nobody.
    return bool((is_near | (np.isnan(found) & ("infinity" in kind or "NaN" in kind))).all())


def fault(library, code, oracle, kind, arguments, may_refuse):
    expected = expected_from(oracle, arguments)
    try:
        found = parts(session_of(library)(code, **arguments))
    except XetalError as error:
        has_answer = expected and all(np.isfinite(part).all() for part in expected)
        return has_answer and not may_refuse and f"refused: {error.message}"
    if expected is None:
        return not any(np.isnan(part).any() for part in found) and f"gave {found}, not an error"
    pairs = zip(found, expected, strict=True)
    is_right = all(
        agree(a, b, kind, library == "Activations" and "w2" not in code) for a, b in pairs
    )
    return not is_right and f"gave {found}, not {expected}"


session_of = cache(Library)


@pytest.mark.parametrize(
    ("library", "code"), [(library, code) for library in ORACLES for code in ORACLES[library]]
)
def test_the_right_answer_or_an_error(library, code):
    oracle = ORACLES[library][code]
    names = inspect.signature(oracle).parameters
    oracle(*[ARGUMENTS[name] for name in names])  # a broken oracle would excuse every error
    faults = {
        kind: problem
        for kind, *case in variants(names)
        if (problem := fault(library, code, oracle, kind, *case))
    }
    assert not faults, "\n".join(f"{kind}: {problem}" for kind, problem in faults.items())


def takes_numbers(signature):
    constraints, _, type_ = signature.rpartition("=> ")
    given = set(re.findall(r"\w+", type_.rpartition(" -> ")[0]))
    return bool(given & {"Float", *re.findall(r"(?:Num|Floats) (\w)", constraints)})


@pytest.mark.parametrize("library", libraries.names())
def test_every_export_that_takes_numbers_is_audited(library):
    audited = re.findall(r"x:(\S+)", " ".join(ORACLES.get(library, [])))
    excused = ELSEWHERE.get(library, "").split()
    needed = {it.name for it in library_entries(library)[1:] if takes_numbers(it.type)}
    assert excused == ["*"] or needed - {*audited, *excused} == set()
