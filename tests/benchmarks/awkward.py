"""Programs that are awkward for a fast path: `python awkward.py [WORD...]` runs those so named.

It fails if one takes over 1.3 times as long as with `--plain`, grows faster than its job, or loses
over a tenth by staging that does not pay. Times are CPU times, and the least of a few runs.
Trying to stage may waste some 15 ms before it gives up, so the programs that tempt it run longer.
`growth.py` does the like for single built-ins.
"""

import io
import sys
import time
from contextlib import nullcontext
from typing import NamedTuple
from unittest.mock import patch

import xetal
from xetal.fast.staging.sites import Site

SLOWER, STEEPER, STAGING = 1.3, 2.0, 1.1  # the most that each ratio may be
GROWTH = 4  # how many times larger the second size is
ROUNDS, MOST_ROUNDS = 2, 6  # a ratio that fails is measured again, since noise only adds time
IMPORTS = '"a:" u_se< "Arrays"; "ad:" u_se< "Grad"'


class Program(NamedTuple):
    """`code` is timed after `setup`. If it `checks_growth`, its job is linear in n."""

    name: str
    n: int
    setup: str
    code: str
    checks_growth: bool = True
    tempts_staging: bool = False
    is_called: bool = False  # `code` is a function, which Python calls n times


FLOATS, LONG = "v := f_loat r_ange n", "v := f_loat r_ange 25 * n"
TWELVE = [f"x{i}" for i in range(12)]
STATE = ", ".join(TWELVE)
AMENDS = "; ".join(
    f"{at} = k m_od 12 ? (k - 1) u:g_o ({STATE.replace(f'{x},', f'{x} a_mend (1, k),')})"
    for at, x in enumerate(TWELVE[:-1])
)
PROGRAMS = [
    Program(
        "append to a ! variable", 2000, "log! := 0 t_ake e_nclose 1 2",
        "n '{ i -> log! := log! c_at e_nclose 1 2; i } p_ower 0", checks_growth=False,
    ),
    Program(
        "append from Python", 1000, "log! := 0 t_ake e_nclose 1 2",
        "{ i -> log! := log! c_at e_nclose i c_at 2; i }", checks_growth=False, is_called=True,
    ),
    Program(
        "slice a ! variable", 4000, "v! := f_loat r_ange 100 * n",
        "n '{ s -> s + '+ r_/ 3 t_ake 5 d_rop v! } p_ower 0.0",
    ),
    Program(
        "amend a tuple of 12", 1500, "z := 0 0 0",
        f"u:g_o := {{ k ({STATE}) -> k = 0 ? x0; {AMENDS}; (k - 1) u:g_o ({STATE}) }}\n"
        f"n u:g_o ({', '.join('z' * 12)})",
    ),
    Program(
        "look up rows, then items", 20_000,
        "M := 50 20000 r_eshape 1.0 2; I := r_oll! n r_eshape 50; J := r_oll! n r_eshape 20000",
        "I '{ i j -> j s_elect i s_elect M } e_ach J",
    ),
    Program(
        "amend with a parameter", 2000, LONG,
        "u:a_ll := { f_ w -> w '{ w i -> w a_mend (i, f_ i s_elect w) } a:f_old r_ange n }\n"
        "'n_eg u:a_ll v",
    ),
    Program(
        "amend in u_ntil", 2000, LONG,
        "'{ (i, _) -> i > n } '{ (i, w) -> (i + 1, w a_mend (i, 0.0)) } a:u_ntil (1, v)",
    ),
    Program(
        "amend in a nested fold", 2000, LONG,
        "v '{ w i -> w '{ x j -> x a_mend (j + 4 * i, 0.0) } a:f_old r_ange 4 } a:f_old "
        "o_ffsets n d_iv 4",
    ),
    Program(
        "amend a ! variable", 2000, "v! := f_loat r_ange 25 * n",
        "'{ i -> v! := v! a_mend (i, 0.0); i } e_ach r_ange n",
    ),
    Program(
        "look up one boxed word", 30_000, "v := 'f_ormat m_ap r_ange n",
        '5 \'{ k -> k + v i_ndexOf e_nclose "the" } p_ower 0',
    ),
    Program(
        "gradient of slices", 1500, "v := f_loat r_ange 10 * n",
        "'{ v -> 0.0 '{ s i -> s + '+ r_/ 3 t_ake i d_rop v } a:f_old r_ange n } ad:g_rad v",
    ),
    Program(
        "gradient of folds in r_ank", 150, "M := (32 c_at n) r_eshape 0.1 0.2",
        "'{ M -> '+ r_/ 1 '{ row -> 0.0 '{ s x -> t_anh s + x } a:f_old row } r_ank M } ad:g_rad M",
    ),
    Program(
        "a batch that splits", 16, "u:f_ib := { k -> k < 2 ? k; (u:f_ib k - 1) + u:f_ib k - 2 }",
        "'u:f_ib e_ach n r_eshape 9 10 11 12 13",
    ),
    Program(
        "a batch with one long path", 3000, "u:d_own := { k -> k = 0 ? 0; u:d_own k - 1 }",
        "'u:d_own e_ach n c_at n r_eshape 1",
    ),
    Program("ragged results", 4000, "@", "'{ k -> '+ r_/ r_ange 1 + k m_od 50 } e_ach r_ange n"),
    Program(
        "a state that grows", 8000, "@", "n '{ w -> w c_at t_anh '+ r_/ -2 t_ake w } p_ower 1.0 2",
        checks_growth=False, tempts_staging=True,
    ),
    Program(
        "a guard that flips", 120_000, "w := 20 r_eshape 0.3",
        "n '{ w -> 0.5 > f_irst w ? 3.9 * w * 1 - w; 3.8 * w * 1 - w } p_ower w",
        checks_growth=False, tempts_staging=True,
    ),
    Program(
        "a count from the data", 4000, "w := 0.01 * f_loat r_ange 50",
        "n '{ w -> s_in w + '+ r_/ (w > 0.2) r_eplicate w } p_ower w",
        checks_growth=False, tempts_staging=True,
    ),
    Program(
        "a step that prints", 3000, "w := 20 r_eshape 0.3",
        "n '{ w -> _ := p_rint! f_irst w; t_anh w + 0.1 } p_ower w",
        checks_growth=False, tempts_staging=True,
    ),
    Program(
        "gradients of many shapes", 4000, FLOATS,
        "'{ k -> f_irst '{ x -> '+ r_/ t_anh x * x } ad:g_rad k t_ake v } e_ach r_ange n",
        checks_growth=False, tempts_staging=True,
    ),
    Program(
        "a few gradients of a long loop", 200, "w := 5 r_eshape 0.1",
        "9 '{ w -> w - 0.1 * '{ x -> '+ r_/ n '{ s_in _r * x } p_ower x } ad:g_rad w } p_ower w",
        checks_growth=False, tempts_staging=True,
    ),
    Program(
        "a few large steps", 300_000, FLOATS, "10 '{ w -> s_ort s_in w + r_ev w } p_ower v",
        checks_growth=False, tempts_staging=True,
    ),
]  # fmt: skip


def seconds(program, scale=1, plain=False, staging=True):
    session = xetal.Session(output=io.StringIO(), seed=1, plain=plain)
    session.eval(f"{IMPORTS}; n := {program.n * scale}; {program.setup}; @")
    with nullcontext() if staging else patch.object(Site, "is_open", lambda _: False):
        start = time.process_time()
        result = session.eval(program.code if program.is_called else f"{program.code}; @")
        for i in range(program.n * scale * program.is_called):
            result(i)
        return time.process_time() - start


def ratios(program):
    """The default run's time, and each ratio with its limit."""
    ways = {"default": {}, "plain": {"plain": True}}
    ways |= {"larger": {"scale": GROWTH}} if program.checks_growth else {}
    ways |= {"unstaged": {"staging": False}} if program.tempts_staging else {}
    best = dict.fromkeys(ways, float("inf"))
    for done in range(1, MOST_ROUNDS + 1):
        best = {way: min(best[way], seconds(program, **ways[way])) for way in ways}
        found = {"to plain": (best["default"] / best["plain"], SLOWER)}
        if "larger" in best:
            found["to linear"] = best["larger"] / best["default"] / GROWTH, STEEPER
        if "unstaged" in best:
            found["to unstaged"] = best["default"] / best["unstaged"], STAGING
        if done >= ROUNDS and all(ratio <= limit for ratio, limit in found.values()):
            break
    return best["default"], found


def main(words):
    failures = 0
    for program in PROGRAMS:
        if all(word in program.name for word in words):
            taken, found = ratios(program)
            failures += sum(ratio > limit for ratio, limit in found.values())
            shown = (
                f"{ratio:.2f} {name}{' FAILS' * (ratio > limit)}"
                for name, (ratio, limit) in found.items()
            )
            print(f"{program.name:32}{taken * 1e3:6.0f} ms   {', '.join(shown)}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
