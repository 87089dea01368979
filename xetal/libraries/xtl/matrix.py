"""For Matrix: what is left to numpy.linalg. Matrix.xtl explains each function."""

import numpy as np

from xetal.cores import factorising
from xetal.language.diagnostics.errors import XetalError
from xetal.language.primitives import core
from xetal.language.primitives.arguments import count_of
from xetal.language.primitives.record import Records
from xetal.language.values.arrays import (
    FLOAT,
    Array,
    Value,
    as_array,
    describe_shape,
    shape_mismatch,
    to_text,
)
from xetal.language.values.traced import tracer_of

EXPORTS = Records(is_pure=True)
export = EXPORTS.define

_SINGULAR = 1e14  # a condition number from which a solution is mostly rounding
_DEPENDENT = 1e-10  # of a row's length: a remainder this short adds nothing to a basis
_EQUAL = 1e-12  # how far apart two magnitudes may be, and still count as the same
_ROWS_AT_ONCE = 64


def _matrix(name: str, value: Value, code: str = "rank") -> Array:
    m = as_array(value).astype(FLOAT, copy=False)
    if m.ndim != 2:
        raise XetalError(code, f"`{name}` needs a matrix, not {describe_shape(m.shape)}")
    return m


def _square(name: str, value: Value, code: str = "shape-mismatch") -> Array:
    m = _matrix(name, value, code)
    if m.shape[0] != m.shape[1]:
        raise XetalError(code, f"`{name}` needs a square matrix, not {describe_shape(m.shape)}")
    return m


def _finite(name: str, m: Array, code: str = "domain") -> Array:
    """LAPACK answers NaN and infinity with nonsense, or not at all."""
    if not np.isfinite(m).all():
        raise XetalError(code, f"`{name}` cannot take a matrix that holds NaN or an infinity")
    return m


def _greatest(m: Array, axis: int | None = None) -> Array:
    magnitudes: Array = np.abs(m).max(axis, keepdims=True, initial=0.0)
    return magnitudes


# Systems of equations


def _solved(name: str, m: Array, columns: Array) -> Array:
    """The x for which m @ x is the columns, unless m is singular or is so but for rounding."""
    # Rows and columns are brought to one size, so that units cannot make m look singular.
    # Powers of two do that without rounding.
    _, row_powers = np.frexp(_greatest(_finite(name, m), 1))
    m = np.ldexp(m, -row_powers)
    _, column_powers = np.frexp(_greatest(m, 0))
    m = np.ldexp(m, -column_powers)
    # How much a few patternless columns grow gives the condition number at almost no cost.
    probes = np.cos(np.arange(4.0 * len(m)) ** 2).reshape(-1, 4)
    try:
        x = np.linalg.solve(m, np.hstack([probes, np.ldexp(columns, -row_powers)]))
        condition = _greatest(x[:, :4]).item() * np.abs(m).sum(1).max(initial=0.0)
    except np.linalg.LinAlgError:
        condition = np.inf
    if not condition < _SINGULAR:
        raise XetalError("panic", f"`{name}` was given a matrix that is singular, or nearly so")
    solution: Array = np.ldexp(x[:, 4:], -column_powers.T) + 0.0
    return solution


@export("s_olve", "Num a => a -> a -> Float")
@factorising
def solve(left: Value, right: Value) -> Array:
    b, m = as_array(left).astype(FLOAT, copy=False), _square("s_olve", right)
    if b.ndim not in (1, 2) or len(b) != len(m):
        hint = "the matrix is on the right, and the left has an item or a row for each of its rows"
        raise shape_mismatch("s_olve", b.shape, m.shape, hint)
    return _solved("s_olve", m, b if b.ndim == 2 else b[:, None]).reshape(b.shape)


@export("i_nverse", "Num a => a -> Float")
@factorising
def inverse(value: Value) -> Array:
    m = _square("i_nverse", value)
    return _solved("i_nverse", m, np.eye(len(m)))


@export("d_et", "Num a => a -> Float")
@factorising
def determinant(value: Value) -> float:
    result = np.linalg.det(_square("d_et", value))
    # That of Ints is whole, so any fraction is rounding.
    return float(result if value.dtype == FLOAT else np.rint(result)) + 0.0


# Spans of rows


def _basis(m: Array) -> Array:
    """The rows that Gram-Schmidt gives, by a QR decomposition of each run of independent rows."""
    rest = m[m.any(axis=1)]
    rest = rest / _greatest(rest, 1)  # first, so that no square overflows or vanishes
    rest /= np.linalg.norm(rest, axis=1, keepdims=True)
    basis = rest[:0]
    while len(rest) and len(basis) < m.shape[1]:
        q, r = np.linalg.qr(rest[: min(_ROWS_AT_ONCE, m.shape[1] - len(basis))].T)
        is_independent = np.abs(r.diagonal()) > _DEPENDENT
        count = 1 + int(np.cumprod(is_independent[1:]).sum())
        new = (q * np.sign(r.diagonal())).T[:count]
        new -= new @ basis.T @ basis  # rounding leaves a little of the basis in a short remainder
        basis = np.vstack([basis, new])
        rest = rest[count:] - rest[count:] @ new.T @ new
        rest = rest[np.linalg.norm(rest, axis=1) > _DEPENDENT]
    return basis + 0.0


@export("b_asis", "Num a => Char -> a -> Float")
@factorising
def basis_for(caller: Value, value: Value) -> Array:
    name = to_text(caller)
    return _basis(_finite(name, _matrix(name, value)))


@export("a_ngles", "(Num a, Num b) => a -> b -> Float")
@factorising
def angles(left: Value, right: Value) -> Array:
    m, n = (_finite("a_ngles", _matrix("a_ngles", it, "panic"), "panic") for it in (left, right))
    if m.shape[1] != n.shape[1]:
        message = f"`a_ngles` needs rows of one length, not {m.shape[1]} and {n.shape[1]}"
        raise XetalError("panic", message)
    small, large = sorted([_basis(m), _basis(n)], key=len)
    overlap = small @ large.T
    cosines = np.linalg.svdvals(overlap)
    sines = np.linalg.svdvals(small - overlap @ large)[::-1]  # these keep the small angles
    ascending: Array = np.arctan2(sines, cosines)
    return ascending


# Decompositions


def _signs(rows: Array) -> Array:
    """A column of what to multiply each row by, to make its first greatest magnitude positive."""
    if not rows.size:
        return np.ones((len(rows), 1))
    first = (np.abs(rows) >= _greatest(rows, 1) - _EQUAL).argmax(axis=1, keepdims=True)
    return np.where(np.take_along_axis(rows, first, axis=1) < 0, -1.0, 1.0)


def _symmetric(name: str, value: Value) -> Array:
    s = _finite(name, _square(name, value, "panic"))
    if (np.abs(s - s.T) > _EQUAL * _greatest(s)).any():
        raise XetalError("panic", f"`{name}` needs a symmetric matrix")
    return s


@export("e_igenvalues", "Num a => a -> Float")
@factorising
def eigenvalues(s: Value) -> Array:
    return np.linalg.eigvalsh(_symmetric("e_igenvalues", s))[::-1]


@export("e_igenvectors", "Num a => a -> Float")
@factorising
def eigenvectors(s: Value) -> Array:
    rows = np.linalg.eigh(_symmetric("e_igenvectors", s)).eigenvectors.T[::-1]
    signed: Array = rows * _signs(rows) + 0.0
    return signed


@export("s_vd", "Num a => a -> (Float, Float, Float)")
@factorising
def svd(value: Value) -> tuple[Array, Array, Array]:
    m = _finite("s_vd", _matrix("s_vd", value))
    u, s, v = np.linalg.svd(m, full_matrices=False)
    square, other = (v, u.T) if m.shape[0] >= m.shape[1] else (u.T, v)
    signs = _signs(square)
    square *= signs  # both are views, so u and v change with them
    other *= signs * (s > 0)[:, None]
    return u.T + 0.0, s + 0.0, v + 0.0


@export("s_ingular", "Num a => a -> Float")
@factorising
def singular_values(m: Value) -> Array:
    return np.linalg.svdvals(_finite("s_ingular", _matrix("s_ingular", m))) + 0.0


@export("t_runcate", "Num a => Int -> a -> Float")
@factorising
def truncate(left: Value, right: Value) -> Array:
    kept, m = count_of("t_runcate", left), _finite("t_runcate", _matrix("t_runcate", right))
    if kept < 0:
        raise XetalError("domain", f"`t_runcate` cannot keep {kept} singular values")
    if kept >= min(m.shape):
        return m.copy()
    u, s, v = np.linalg.svd(m, full_matrices=False)
    rebuilt: Array = u[:, :kept] * s[:kept] @ v[:kept]
    return rebuilt


# Slopes, by each argument. See `tracing/slopes.py` for what they take.


def _columns(x: Array) -> Array:
    return x if x.ndim == 2 else x.reshape((len(x), 1))


def _by_cofactors(g: Value, y: Value, m: Array) -> Value:
    if tracer_of([m]):  # for a second slope
        return g * y * _inverse(m).T
    # Unlike the inverse, this serves where m is singular.
    u, s, v = np.linalg.svd(_finite("d_et", m))
    others = np.where(np.eye(len(s)), 1.0, s).prod(axis=1)
    return g * (np.linalg.det(u @ v) * (u * others) @ v)


_solve, _inverse = EXPORTS["s_olve"].call, EXPORTS["i_nverse"].call
EXPORTS["s_olve"].vjps = [
    lambda g, y, b, m: _solve(g, m.T),
    lambda g, y, b, m: -core.times(_columns(_solve(g, m.T)), _columns(y).T),
]
EXPORTS["i_nverse"].vjps = [lambda g, y, m: -core.times(core.times(y.T, g), y.T)]
EXPORTS["d_et"].vjps = [_by_cofactors]
