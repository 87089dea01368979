"""Times every built-in at a size and at ten times that size, to show that none is quadratic.

Prints those that take more than 30 times as long; linear work takes about 10, quadratic 100.
"""

import io
import sys
import timeit

import numpy as np

import xetal
from xetal.language.primitives.record import BUILTINS

SIZE = 20_000
# i is Ints from 1 to n, x Floats, b bits, t text, m an n by 3 matrix and w boxed words.
CALLS = r"""
i + i; i - i; i * i; x / x; i d_iv i; i m_od i; x ^ x; i ^ 2; x m_ax x; x m_in x; n_eg i; a_bs i
f_loor x; c_eiling x; f_loat i; e_xp x; e_xpm1 x; l_og x; l_og1p x; s_qrt x; s_in x; c_os x
a_tan x; t_anh x; e_rf x; e_rfc x; p_i @; w = w; i != i; i < i; i > i; t <= t; x >= x; x e_q~ x
b & b; b | b; n_ot b; w m_atch w; s_hape m; t_ally m; r_ange n; o_ffsets n; r_avel o_\ m; f_irst m
(2 * n) r_eshape 1 2 3; (2 * n) t_ake i; 1 d_rop i; i s_elect m; b r_eplicate m; n r_equireShape i
m c_at m; m c_at_2 i; i a_mend (i, i); r_ev m; 1 o_- m; i o_- 1 2; 2 1 t_ranspose m
i i_ndexOf i; m i_ndexOf m; w i_ndexOf w; x m_ember? x; w m_ember? w; u_nique x; u_nique m
u_nique w; u_nique o_\ m; s_ort x; s_ort m; s_ort t; g_rade x; g_rade m; w_here b; 10 10 e_ncode i
(n r_eshape 2) e_ncode 5; 1 d_ecode i; 2 d_ecode o_\ m; d_isclose e_nclose i; b p_artition t; m_ix w
'+ r_/ x; '- r_/ x; '* r_/ b; 'm_ax r_/ m; 'c_at r_/ m; 'c_at r_/ i; '{ _l + _r } r_/ i; '+ r_/_2 m
'+ s_\ x; '+ s_\ i; '- s_\ i; '- s_\ x; '* s_\ x; '* s_\ 2 * b; '/ s_\ 1.0 + x / 1e3; 'm_in s_\ x
'| s_\ b; '!= s_\ b; '< s_\ b; '>= s_\ b; 'l_eft s_\ i; 'r_ight s_\ i; '+ s_\ i * 100000000
3 '+ n_wise x; (n d_iv 2) '+ n_wise i; (n d_iv 2) 'm_ax n_wise x; 2 'c_at n_wise i
'n_eg e_ach i; 't_ally e_ach w; i '{ _l + t_ally _r } e_ach i; 'r_avel m_ap i; i '+ t_able 1 2
x '+ '* i_nner x; m 'm_in '+ i_nner 1 2 3; i 'r_ight 'l_eft i_nner i; 1 's_ort r_ank m
n 'n_eg p_ower 1; 'r_ev 'r_ev c_ompose i; i '- s_wap i; i_d i; i l_eft i; i r_ight i
f_ormat x; f_ormat m; f_ormat w; d_isplay m; n_umbers f_ormat x; p_rint! m; r_oll! i
""".replace("\n", "; ").strip("; ").split("; ")  # fmt: skip


def session_of(n):
    chance, session = np.random.default_rng(1), xetal.Session(output=io.StringIO())
    session["n"], session["i"], session["x"] = n, chance.integers(1, n, n), chance.random(n)
    session["b"], session["m"] = chance.integers(2, size=n), chance.integers(n, size=(n, 3))
    session["t"], session["w"] = "abcde" * (n // 5), list(map(str, session["i"].tolist()))
    return session


def seconds(session, call):
    run = session.eval(f"{{ @ -> {call}; @ }}")
    return min(timeit.repeat(run, number=1, repeat=3))


def main():
    untimed = set(BUILTINS) - {word.lstrip("'") for call in CALLS for word in call.split()}
    sessions, steep = (session_of(SIZE), session_of(10 * SIZE)), []
    for call in CALLS:
        small, large = (seconds(session, call) for session in sessions)
        if large > 30 * small:
            steep.append(call)
            print(f"{call}: {small * 1e3:.2f} ms, then {large * 1e3:.2f} ms", flush=True)
    print(f"{len(CALLS)} calls, {len(steep)} steep; not timed: {' '.join(untimed) or 'none'}")
    return bool(steep or untimed)


if __name__ == "__main__":
    sys.exit(main())
