"""Times a model with dropout that is written for one sequence, against the same for a whole batch.

Exits with 1 if the first takes more than 1.2 times as long.
"""

import sys
from statistics import median
from time import perf_counter

from xetal import Session

MOST = 1.2
MODEL = """
"ad:" u_se< "Grad"; "nn:" u_se< "NN"; "nm:" u_se< "Norm"; "at:" u_se< "Attention"
"r:" u_se< "Random"
(data, labels) := (r:n_ormal! 16 32 32, r_oll! 16 32 r_eshape 32)
u:n_ew! := { shape -> 0.1 * r:n_ormal! shape }
start := (u:n_ew! 33 32, u:n_ew! 33 128, u:n_ew! 129 32)
u:m_odel! := { (mix, up, down) X ->
  N := (nm:s_tandard X) nn:d_ense mix
  Y := X + 0.1 nn:d_ropout! (4, at:c_ausal 32) at:a_ttend (N, N, N)
  Y + 0.1 nn:d_ropout! (nn:r_elu Y nn:d_ense up) nn:d_ense down
}
u:o_ne! := { W -> labels nn:l_ogitLoss 2 '{ X -> W u:m_odel! X } r_ank data }
u:a_ll! := { W -> labels nn:l_ogitLoss W u:m_odel! data }
"""


def seconds(session, loss):
    start = perf_counter()
    session.eval(f"_ := (200, 0.001) '{loss} ad:m_inimize start")
    return perf_counter() - start


if __name__ == "__main__":
    session = Session(seed=1)
    session.eval(MODEL)
    ratio = median(seconds(session, "u:o_ne!") / seconds(session, "u:a_ll!") for _ in range(5))
    print(f"for one sequence, it takes {ratio:.2f} times as long (target {MOST})")
    sys.exit(ratio > MOST)
