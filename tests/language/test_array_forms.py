"""How an array is held never shows: not its layout, its byte order, or the platform's integer."""

import pickle
import re

import numpy as np
import pytest
from running import new_interpreter

import xetal
from xetal.language.diagnostics.source import Source
from xetal.language.values.arrays import Box

# Each works on vectors and matrices of Ints, Floats or Bools, called x.
ON_NUMBERS = re.split("    |\n", r"""
x + x    1 + 2 * x - 1    (x * x) - x m_ax 2    1.0 + 2.0 * f_loat x    1 + 2 * f_loor x
n_eg a_bs x    (x > 0) + x < 2    (n_ot x > 0) + x = 1    100000 * x > 0    x / 4    t_anh x
1 * x e_q~ 1    '{ 2.0 * f_loat _r } e_ach x    '{ 3 * c_eiling _r } e_ach x
'{ _r > 0 ? 7; 9 } e_ach x    '{ _r > 0 ? _r > 1; 9 } e_ach x    1 2 '{ _l + f_loor _r } t_able x
x '* e_ach x    '+ r_/ x    '+ r_/ x > 0    '* r_/ x > 0    'm_ax r_/ x    '+ s_\ x    '+ s_\ x > 0
'- s_\ x    'm_in s_\ x    '+ r_/_12 1 2 'r_ight t_able x > 0    2 '+ n_wise x    2 '+ n_wise x > 0
(o_\ x) '+ '* i_nner x    s_ort x    g_rade x    u_nique x    x i_ndexOf x    x i_ndexOf f_irst x
1 * x m_ember? 1 2    w_here r_avel x > 0    s_hape x    r_ev x    o_\ x    1 o_- x    0 1 o_- x
2 0 o_- x    r_avel x    x c_at x    x c_at 1    -1 d_rop x    (1 + t_ally x) t_ake x
2 1 s_elect x    2 r_eplicate x    7 r_eshape x    x a_mend (1 2, f_irst x)
(x > 0) a_mend (1, 5 + 0 * f_irst x > 0)    3 '{ _r a_mend (1, 2 s_elect _r) } p_ower x
1 * x m_atch x    m_ix 2 r_eshape e_nclose x    2 2 e_ncode r_avel f_loor x    2 d_ecode 2 t_ake x
r_oll! 1 + 0 * f_loor x    nn:a_rgmax x    nn:s_oftmax x    t_ally f_ormat 2 t_ake x
(f_irst x, 1 2)
""".strip())  # fmt: skip
NN = '"nn:" u_se< "NN"\n'
# Sizes on either side of where the faster methods begin.
SHAPES = [(5,), (6, 5), (1100,), (2200, 30)]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(bytearray(b" " + array.tobytes()), array.dtype, offset=1).reshape(
        array.shape
    )


FORMS = {
    "pickled": lambda array: pickle.loads(pickle.dumps(array)),
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "read-only": read_only,
    "strided": lambda array: array.repeat(2, axis=-1)[..., ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "by columns": np.asfortranarray,
    "unaligned": unaligned,
    "narrow": lambda array: array.astype({"i": "i4", "f": "f4", "b": "?"}[array.dtype.kind]),
    "long long": lambda array: array.astype({"i": "q", "f": "d", "b": "?"}[array.dtype.kind]),
}


def numbers(kind, shape):
    """Quarters add up exactly, in any order."""
    ints = np.random.default_rng(1).integers(-9, 10, shape)
    return {"Int": ints, "Float": ints / 4, "Bool": ints > 0}[kind]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("kind", ["Int", "Float", "Bool"])
def test_every_form_of_an_argument_gives_the_same_and_is_left_alone(kind, shape):
    plain, session = numbers(kind, shape), xetal.Session()
    session.eval(NN)
    forms = {name: form(plain.copy()) for name, form in FORMS.items()}
    for source in ON_NUMBERS:
        function = session.eval(f"{{ x -> {source} }}")
        expected = function(plain.copy())
        for name, array in forms.items():
            if isinstance(expected, np.ndarray) and expected.dtype == float:
                np.testing.assert_allclose(function(array), expected, 1e-13, err_msg=source)
            else:
                np.testing.assert_equal(function(array), expected, f"{source}, {name}")
            assert np.array_equal(array, plain), (source, name)


def arrays_in(value):
    if isinstance(value, Box):
        yield from arrays_in(value.content)
    elif isinstance(value, tuple) or getattr(value, "dtype", None) == np.dtype(object):
        for part in value if isinstance(value, tuple) else value.flat:
            yield from arrays_in(part)
    elif isinstance(value, np.ndarray | np.generic):
        yield value


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("items", ["3 -1 0 2", "0.5 -1.0 2.0", "1 * 1 0 1 > 0"])
def test_every_array_of_ints_has_64_bits(items, shape):
    """Results are read as the language holds them, since Python would be given a conversion."""
    given = f"{NN}x := {' '.join(map(str, shape))} r_eshape {items}\n"
    results = []
    new_interpreter().run(Source("-e", given + "\n".join(ON_NUMBERS)), report=results.append)
    for source, result in zip(ON_NUMBERS, results, strict=True):
        for array in arrays_in(result):
            assert array.dtype in (np.int64, np.float64, np.bool_), source
