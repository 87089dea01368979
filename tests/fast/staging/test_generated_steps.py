"""Generated programs do the same when they are staged as with `--plain`.

That means values to the bit, rolls, what is printed and its order, and an error's code, words,
place and step. Only slopes have open last digits.
"""

from collections import Counter

import pytest
from operands import behaviour
from steps import LOOPS, StepWriter, is_close

from xetal.fast.staging import sites


def agreed(program):
    """The code of the program's error, or None."""
    found, expected = behaviour(program), behaviour(program, plain=True)
    if "g:" in program:
        assert is_close(found, expected, 1e-7), program
    else:
        assert found == expected, program
    return expected[1]


@pytest.mark.parametrize("loop", LOOPS)
def test_steps(forced, replays, writers, loop):
    endings = Counter(agreed(writer.steps(loop)) for writer in writers(6, StepWriter))
    assert endings[None] >= endings.total() / 5
    assert replays["served"] >= 2 * endings.total()


def test_steps_that_are_staged_part_way(monkeypatch, replays, writers):
    monkeypatch.setattr(sites, "MANY", 8)
    monkeypatch.setattr(sites, "SOME", 8)
    for writer in (all_writers := writers(12, StepWriter)):
        agreed(writer.steps(writer.pick([*LOOPS])))
    assert replays["served"] >= len(all_writers) and replays["missed"]


def test_operands(forced, replays, writers):
    for writer in (all_writers := writers(40)):
        agreed(as_function(writer.program(writer.pick([1, 2, 3, 5, 8]))))
    assert replays["served"] >= len(all_writers) / 3


def test_gradients(forced, replays, writers):
    for writer in (all_writers := writers(30)):
        agreed(writer.gradient(writer.pick([2, 3, 8])))
    assert replays["served"] >= len(all_writers) / 3


def test_blocks_of_a_chain(forced, shared, writers):
    for writer in (all_writers := writers(6)):
        agreed(writer.chain(writer.pick([4, 8, 16])))
        agreed(writer.gradient(writer.pick([4, 8, 16])))
        agreed(as_function(writer.program(writer.pick([4, 8, 16]))))
    assert len(shared) >= len(all_writers)


def as_function(program):
    """The same with its operator in a function, whose arguments are the data."""
    *lines, call, last = program.splitlines()
    names = [it.split()[0] for it in lines if it[0] in "wv"]
    parts = f"({', '.join(names)})"
    return "\n".join([*lines, f"{{ {parts} -> {call} }} {parts}", last])


ATTENTION = """
"g:" u_se< "Grad"; "at:" u_se< "Attention"; "nn:" u_se< "NN"; "nm:" u_se< "Norm"
u:n_oise := { shape -> shape r_eshape 0.3 * s_in (r_ange '* r_/ shape) ^ 2 }
u:d_ot := { X Y -> X '+ '* i_nner Y }
u:h_ead := { qkv ->
  ((at:c_ausal 4) at:w_eights (1 s_elect qkv) u:d_ot o_\\ 2 s_elect qkv) u:d_ot 3 s_elect qkv
}
u:m_istake := { (tokens, qkv, out) ids ->
  X := (4 t_ake ids) s_elect tokens
  heads := 3 2 1 4 t_ranspose 4 3 2 4 r_eshape (nm:s_tandard X) nn:d_ense qkv
  Y := X + 0.2 nn:d_ropout! nn:r_elu 4 8 r_eshape 2 1 3 t_ranspose 3 'u:h_ead r_ank heads
  (1 d_rop ids) nn:l_ogitLoss Y nn:d_ense out
}
u:l_oss := { model -> '+ r_/ 1 '{ ids -> model u:m_istake ids } r_ank r_oll! BATCH 5 r_eshape 6 }
(6, 0.01) 'u:l_oss g:m_inimize (u:n_oise 6 8, u:n_oise 9 24, u:n_oise 9 6)
"""


@pytest.mark.parametrize("batch", [6, 16])
def test_blocks_of_a_model(forced, shared, batch):
    program = ATTENTION.replace("BATCH", str(batch))
    found, expected = behaviour(program), behaviour(program, plain=True)
    assert expected[1] is None and is_close(found, expected, 1e-5)
    assert len(shared) >= 30
