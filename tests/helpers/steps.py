"""Random programs that take one step again and again, and a looser way to compare their runs."""

import re

import pytest
from operands import FLOAT, INT, Writer

STEPS = 12

# A step has its number k, a generated value x, and a vector r. These lines go before its result.
# LATE is the number of a late step, and $ is like x.
HAZARDS = """
0 = k m_od 4 ? (k + 1, $, r)
k > LATE ? (k + 1, $, r_ev r)
0 = k m_od 5 ? (p_rint! k + 1, $, r)
0 = k m_od 3 ? (k + 1, x, r c_at k)
3 < r_oll! 6 ? (k + 1, $, r)
count! := count! + '+ r_/ r_oll! 6 + r
count! := count! + '+ r_/ '{ n -> n * r_oll! 6 } e_ach r
count! := count! + r_oll! 6148914691236517206 d_iv 1000 ^ k m_od 7
count! := count! + 10 d_iv LATE - k
count! := count! + (1 + k) s_elect r_ange LATE
count! := count! + f_loor l_og f_loat LATE - k
count! := count! + '+ r_/ (r + 9223372036854775807 d_iv LATE) * k d_iv LATE d_iv 2
count! := count! + t_ally (k m_od 3) t_ake r
kept! := $
0 = k m_od 2 ? (k + 1, kept!, r l_eft { v -> kept! := v; 0 } x)
k > 2 ? (k + 1, $, r a_mend (1 + k m_od 3, k))
k > 2 ? (k + 1, $, d_isclose 2 s_elect (e_nclose 1 2) c_at e_nclose r + k)
""".strip().splitlines()

# Each runs `s_tep`, from `start`.
LOOPS = {
    "p_ower": f"{STEPS} 's_tep p_ower start",
    "boxed": f"d_isclose {STEPS} '{{ b -> e_nclose s_tep d_isclose b }} p_ower e_nclose start",
    "f_old": f"start '{{ (_, x, r) k -> s_tep (k, x, r) }} a:f_old o_ffsets {STEPS}",
    "r_unning": "(_, x, r) := start; "
    f"x '{{ x k -> (_, y, _) := s_tep (k, x, r); y }} a:r_unning o_ffsets {STEPS}",
    "u_ntil": f"'{{ (k, _, _) -> k >= {STEPS} }} 's_tep a:u_ntil start",
    "tail": f"g_o := {{ n state -> n = 0 ? state; (n - 1) g_o s_tep state }}; {STEPS} g_o start",
    "calls": f"{'s_tep ' * STEPS}start",
    "m_inimize": f"(_, x, r) := start; k! := 0; ({STEPS}, 0.1) '{{ x -> "
    "(k, y, _) := s_tep (k!, x, r); k! := k; '+ r_/ r_avel y * y } g:m_inimize x",
}


class StepWriter(Writer):
    def steps(self, loop, depth=2):
        """The loop runs twice, with other items in the array w that its step captures."""
        x = FLOAT if loop == "m_inimize" else self.kind(), self.shape([0, 1, 1, 2])
        names = {"x": x, "w": (self.kind(), self.shape()), "top": x, "k": (INT, ())}
        hazards = [it for it in HAZARDS if not any(word in it for word in self.without)]
        lines = [*self.chance.sample(hazards, self.pick([0, 1, 2, 3])), "(k + 1, $, r)"]
        body = "; ".join(lines).replace("LATE", str(self.pick([7, 10, 20])))
        body = re.sub(r"\$", lambda _: self.expression(*x, names, depth), body)
        run = f"u:r_un := {{ w start -> s_tep := {{ (k, x, r) -> {body} }}; {LOOPS[loop]} }}"
        calls = [f"({self.data(*names['w'])}) u:r_un (0, {self.data(*x)}, 1 2 3)" for _ in range(2)]
        top, kept = (f"{name} := {self.data(*x)}" for name in ("top", "kept!"))
        return self.finished([top, kept, run, *calls, "kept!", "r_oll! 1000000"])


NUMBER = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e[-+]?\d+")


def is_close(found, expected, tolerance):
    """Whether two results of `behaviour` differ only in the last digits of Floats."""
    texts = [" ".join(map(str, each)) for each in (found, expected)]
    words = [re.sub(r"[\s─]+", " ", NUMBER.sub("#", each)) for each in texts]
    numbers, wanted = ([*map(float, NUMBER.findall(each))] for each in texts)
    return words[0] == words[1] and numbers == pytest.approx(wanted, rel=tolerance, abs=tolerance)
