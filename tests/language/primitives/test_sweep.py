"""Every built-in on a grid of awkward arguments: a value or an error code, and nothing else."""

import io
import itertools
import random
import sys
import warnings

import numpy as np
import pytest
from running import new_interpreter

from xetal.frontends.engines import new_engine
from xetal.language.checker.notation import parse_signature
from xetal.language.checker.types import (
    MismatchError,
    Var,
    function_type,
    renewed,
    resolve,
    spine,
    unify,
    variables,
)
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.interpreter import Interpreter
from xetal.language.runtime.host import Host
from xetal.language.system import all_builtins
from xetal.language.text.printing import text_of
from xetal.libraries import BUNDLE, python_module

ARGUMENTS = r"""
0; 1; -1; 2; 3; 9223372036854775807; -9223372036854775808; 1000000000000; 1 r_eshape 2; 1 2; 2 1 3
0 1 1; 2 0; -9223372036854775808 9223372036854775807; r_ange 0; 0 3 r_eshape 1; 3 0 r_eshape 1
2 2 r_eshape 1 2 2 1; 2 3 2 r_eshape r_ange 5; o_\ 3 2 r_eshape r_ange 6; (32 r_eshape 1) r_eshape 1
33 r_eshape 1; 30 r_eshape 1 2; 1 > 0; 1 0 1 > 0; 2 2 r_eshape 1 0 0 > 0; 0 t_ake 1 > 0
0.0; -2.5; 1e308; 0.5 -1.5 2; n_umbers "nan inf -inf"; f_irst n_umbers "nan"; f_irst n_umbers "inf"
0 t_ake 0.5; 2 3 r_eshape 0.5 -0.0; 2 0 2 r_eshape 0.5; 2 2 2 r_eshape 1e308 -1e308
'{ 0.5 l_eft _r } e_ach ""; '{ t_ally _r } e_ach 0 t_ake "a" "b"; 'f_ormat e_ach r_ange 0
""; "a"; "1 é"; f_irst "a"; 2 2 r_eshape "ab"; []U_CHAR 0 10; "a" "bc"; "" "b"; 0 t_ake "a" "b"
e_nclose 1; e_nclose 1 2; e_nclose "a" "b"; 'r_ange m_ap 2 2 r_eshape 0 1 2; e_nclose (1, "a")
(e_nclose 2 1 r_eshape @) c_at e_nclose @; 2 r_eshape e_nclose 'n_eg; 'e_nclose e_ach 1 2 > 1
@; 2 r_eshape @; (1, 2); (1 2, 0.5); (2, "a"); (r_ange 0, 1 > 0); (1, e_nclose 1); (1, 2, 3)
[]C_OLOR 1; 2 r_eshape []C_OLOR 1; []K_NAMED 1; 0 r_eshape []K_NAMED 1; []S_CALE 3; []E_VENT @
2 r_eshape []E_VENT @; []R_ECOVER 1; h:error; 2 r_eshape h:error
'+; '*; '-; '/; 'm_ax; '&; '=; '<; '^; 'c_at; 'l_eft; 'n_eg; 'i_d; 'e_nclose; 'r_avel; 't_ally
'{ _l + _r }; '{ 1 + _r }; '{ (_r, _r) }; '{ @ -> 1 d_iv 0 }; '{ @ -> 1 }; '[]H_ALT; 2 r_eshape '+
0 r_eshape '+; '{ 2 r_eshape []R_ETRY _r }
""".replace("\n", "; ").strip("; ").split("; ")  # fmt: skip
PRELUDE = """
"nn:" u_se< "NN"
h:error := d_isclose '{ @ -> []P_ANIC "" } []T_RAP '{ []R_ECOVER e_nclose _r }
"""
RECORDS = all_builtins() | {f"nn:{n}": it for n, it in python_module("NN").EXPORTS.items()}
SLOW = {"p_ower", "[]D_L"}  # a huge count is not refused: it just takes that long


def type_of(argument):
    interpreter = Interpreter(Host(BUNDLE), new_engine())
    with interpreter.attempt():
        interpreter.check(Source("-e", PRELUDE))
        interpreter.check(Source("-e", f"u:f_ := {{ @ -> {argument} }}"))
    return resolve(interpreter.scope.names["u:f_"].type).parts[1]


@pytest.fixture(scope="module")
def types():
    return {argument: type_of(argument) for argument in ARGUMENTS}


def fits(signature, argument_types):
    wanted = function_type(*(renewed(it, variables(it)) for it in argument_types), Var(0, 0))
    try:
        unify(renewed(signature, variables(signature)), wanted)
    except MismatchError:
        return False
    return True


def calls(name, types, typed, count):
    """Argument lists for a built-in: if `typed`, ones that fit its type."""
    signature, chance = parse_signature(RECORDS[name].signature), random.Random(name)
    pool = [
        it for it in ARGUMENTS if name not in SLOW or not {"1e308", "000", "807"} & {it[-3:], it}
    ]
    pool = [it for it in pool if name != "[]D_L" or it not in ("1", "2", "3", "1 > 0")]
    for _ in range(count):
        chosen = []
        for _ in spine(signature)[:-1]:
            shuffled = chance.sample(pool, len(pool))
            lax = not typed and chance.random() < 0.4
            fitting = (
                it for it in shuffled if lax or fits(signature, [types[a] for a in (*chosen, it)])
            )
            chosen.append(next(fitting, shuffled[0]))
        yield tuple(chosen)


@pytest.mark.parametrize("typed", [True, False], ids=["typed", "untyped"])
@pytest.mark.parametrize("name", [name for name in RECORDS if RECORDS[name].arity])
def test_no_argument_crashes(name, typed, types, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    interpreter = new_interpreter(untyped=not typed)
    interpreter.run(Source("-e", PRELUDE))
    count = 20 * RECORDS[name].arity * request.config.getoption("--effort")
    subscripts = itertools.cycle(["", "", "_2", "", "_3", "", "_21", "_1"] if "_" in name else [""])

    def check(value):
        assert not isinstance(value, np.generic) or value.dtype == np.uint32
        assert not isinstance(value, np.ndarray) or value.ndim
        assert not isinstance(value, np.ndarray) or value.dtype.kind != "i" or value.itemsize == 8
        text_of(value, framed=True)

    for arguments in dict.fromkeys(calls(name, types, typed, count)):
        source = name + next(subscripts)
        for argument in arguments:
            source = f"({source})_ ({argument})"
        try:
            with warnings.catch_warnings(action="error"):
                interpreter.run(Source("-e", source), growing=True, report=check)
        except XetalError as error:
            assert error.code != "out-of-memory", source
            assert error.line, source
        except Exception as crash:
            pytest.fail(f"{source}: {crash!r}")
