"""A batch rolls the very dice that the loop would, and leaves the generator where the loop does."""

import pytest
from operands import behaviour
from steps import is_close

USES = '"a:" u_se< "Arrays"; "g:" u_se< "Grad"; "gr:" u_se< "Grouping"; "nn:" u_se< "NN"\n'
BATCHED = [
    "'{ n -> n + r_oll! 6 } e_ach r_ange 200",
    "'{ n -> (r_oll! n) - '+ r_/ r_oll! 6 8 10 } e_ach r_ange 200",
    "(r_ange 9) '{ m n -> r_oll! m * n } t_able r_ange 20",
    "1 '{ v -> (r_oll! 4) + ('{ n -> r_oll! n } e_ach v) * r_oll! 9 } r_ank 40 5 r_eshape r_ange 7",
    "2 '{ m -> 1 '{ v -> '{ r_oll! _r } e_ach v + r_oll! 3 } r_ank m } r_ank 20 4 3 r_eshape 5 6",
    "1 '{ v -> 3 '{ _r + r_oll! 6 6 } p_ower v } r_ank 50 2 r_eshape r_ange 7",
    "'{ n -> 3 < r_oll! 6 ? n; n_eg n } e_ach r_ange 200",
    "'{ n -> d := { _r > 50 ? 1; 2 } n; r_oll! 6 * d } e_ach r_ange 200",
    "1 '{ v -> 0.5 nn:d_ropout! v } r_ank 30 4 r_eshape 1.0 2.0 3.0",
    "'{ w -> '+ r_/ r_avel 1 '{ v -> 0.5 nn:d_ropout! v * w } r_ank 30 2 r_eshape 1.0 2.0 4.0 } "
    "g:g_rad 1.0 2.0",
]
STOPPED = [
    "'{ n -> n > 150 ? r_oll! 6; n } e_ach r_ange 200",
    "'{ n -> n > 150 ? n; r_oll! 6 } e_ach r_ange 200",
    "'{ n -> 3 < r_oll! 6 ? r_oll! 100; 0 } e_ach r_ange 200",
    "'{ n -> '+ r_/ r_oll! (1 + n d_iv 150) r_eshape 6 } e_ach r_ange 200",
    "'{ n -> d := r_oll! 6; n = 170 ? p_rint! d; d } e_ach r_ange 200",
    "'{ @ -> '{ n -> r_oll! 170 - n } e_ach r_ange 200 } []T_RAP '{ e -> []R_ECOVER 0 0 }",
    "'{ n -> r_oll! 6148914691236517206 } e_ach r_ange 200",
    "'{ n -> r_oll! 1 + 6148914691236517206 * n > 150 } e_ach r_ange 200",
    "1 '{ v -> '{ n -> n > 6 ? 0; r_oll! 6 } e_ach v } r_ank 40 5 r_eshape r_ange 7",
    "1 '{ v -> '{ n -> r_oll! n } e_ach v } r_ank 40 5 r_eshape (190 r_eshape 6) c_at 2 ^ 62 62 62",
    "'{ n -> n > 100 ? 0; '+ r_/ '{ r_oll! _r } e_ach n + 1 2 3 } e_ach r_ange 200",
    "'{ n -> { ~d -> n > 100 ? d; 0 } r_oll! 6 } e_ach r_ange 200",
    "((r_ange 200) m_od 40) '{ v -> '+ r_/ v * r_oll! 6 } gr:b_y r_ange 200",
    "((r_ange 200) m_od 70) '{ v -> '+ r_/ r_oll! v } gr:b_y r_ange 200",
]


@pytest.fixture(params=["in one block", "in many blocks", "staged"])
def manner(request):
    if fixture := {"in many blocks": "eager", "staged": "forced"}.get(request.param):
        request.getfixturevalue(fixture)


@pytest.mark.parametrize("code", BATCHED + STOPPED)
def test_rolls_are_the_loop_s(manner, batches, code):
    program = f"{USES}u:f_ := {{ @ -> {code} }}\nu:f_ @; r_oll! 1000000; u:f_ @; r_oll! 1000000"
    expected = behaviour(program, plain=True)
    assert expected[1] is None
    assert behaviour(program) == expected
    assert batches.total() or code in STOPPED


def test_dropout_in_a_model_for_one_sequence_is_batched_and_staged(xetal):
    typed = (
        f"{USES}X := 20 3 4 r_eshape s_in r_ange 240\n"
        "u:o_ne := { w x -> '+ r_/ r_avel (0.25 nn:d_ropout! t_anh x '+ '* i_nner w) ^ 2.0 }\n"
        ")time (40, 0.1) '{ w -> '+ r_/ 2 '{ w u:o_ne _r } r_ank X } g:m_inimize 4 2 r_eshape 0.5\n"
    )
    found, plain = (xetal("repl", "--seed", 1, *it, stdin=typed).out for it in ([], ["--plain"]))
    assert is_close(found.split("time:")[:1], plain.split("time:")[:1], 1e-9)
    assert "`m_inimize` was staged" in found and "item by item" not in found
