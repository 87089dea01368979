"""Random programs that are well typed by construction."""

import random

from hypothesis import strategies as st

TYPES = ["Int", "Float", "Char", "Box Int", "(Int, Float)"]

# For each type, forms whose holes are expressions: T of that type, and I, F, C, B, P as in TYPES.
_ANY = [
    "i_d {T}",
    "{T} l_eft {C}",
    "{{ c -> c > 0 ? {T}; {T} }} f_irst {I}",
    "{T} {{ ~x _u -> y := x; y }} {F}",
    "d_isclose e_nclose {T}",
    "2 '{{ _r }} p_ower {T}",
    "u:s_ame {T}",
    "{T} [r_ight l_eft l_eft] {T}",
]
_ARRAY = [
    "r_ev {T}",
    "{T} c_at {T}",
    "2 2 r_eshape {T}",
    "1 d_rop {T}",
    "f_irst_1 {T}",
    "u_nique {T}",
]
_NUMBER = [
    "{T} + {T}",
    "{T} * 2",
    "{T}^2",
    "'+ r_/ {T}",
    "'m_ax s_\\ {T}",
    "u:c_ap {T}",
    "'u:c_ap e_ach {T}",
]
_FORMS = {
    "Int": [*_NUMBER, *_ARRAY, "t_ally {C}", "f_loor {F}", "1 * {F} < {F}", "d_isclose f_irst {B}"],
    "Float": [
        *_NUMBER,
        *_ARRAY,
        "{I} / 4",
        "f_loat {I}",
        "{{ (_, b) -> b }} {P}",
        "{F} - u:o_ne @",
    ],
    "Char": [*_ARRAY, "f_ormat {F}", "s_ort {C}"],
    "Box Int": [*_ARRAY, "e_nclose {I}", "'{{ _r c_at _r }} m_ap {I}"],
    "(Int, Float)": ["({I}, {F})"],
}
_LEAVES = {
    "Int": ["t_ally 0", "r_ange 3", "r_ange 0", "n"],
    "Float": ["0.5", "1 -2.5", "0 t_ake 0.5", "1e3"],
    "Char": ['"a×b"', '""', 'f_irst r"#"'],
    "Box Int": ["e_nclose n", "'r_ange m_ap 1 2"],
    "(Int, Float)": ["(n, 0.5)"],
}
PRELUDE = """\
## What the expressions use.
n := 2  # a comment
u:s_ame := { _r }; u:o_ne := { @ -> 1 }
u:c_ap := { x -> 1 m_in x }
"""


class _Holes(dict):
    def __init__(self, chance, type_, depth):
        self.chance, self.type, self.depth = chance, type_, depth

    def __missing__(self, hole):
        type_ = self.type if hole == "T" else TYPES["IFCBP".index(hole)]
        return f"({expression(self.chance, type_, self.chance.randrange(self.depth))})"


def expression(chance, type_, depth):
    if not depth:
        return chance.choice(_LEAVES[type_])
    return chance.choice(_FORMS[type_] + _ANY).format_map(_Holes(chance, type_, depth))


@st.composite
def programs(draw):
    """A program, and the type of its last statement."""
    chance, type_ = random.Random(draw(st.integers())), draw(st.sampled_from(TYPES))
    return PRELUDE + expression(chance, type_, 5), type_
