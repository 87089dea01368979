"""Random programs, run for real: nothing that was inferred may turn out to be wrong."""

import random
import re

import pytest
from running import new_interpreter

from xetal.analysis import analyse
from xetal.language.diagnostics.errors import XetalError
from xetal.language.diagnostics.source import Source
from xetal.language.values.arrays import shape_of

PRELUDE = """\
"nn:" u_se< "NN"; "a:" u_se< "Arrays"; "ad:" u_se< "Grad"
u:d_own := { k y -> k <= 0 ? y; (k - 1) u:d_own 1 d_rop y }"""

# X and Y are earlier variables, K is a count, and S a shape. Rolls are unknown to the analysis.
COUNTS = [*"012356", "-1", "-2", "((r_oll! 7) - 1)", "((r_oll! 7) - 4)", "(t_ally X)"]
SHAPES = ["K", "(K c_at K)", "(K c_at 3)", "2 3", "3 2", "3 3", "2 3 2", "(s_hape X)"]
SOURCES = [
    "S r_eshape r_ange 7",
    "r_oll! S r_eshape 3",
    "f_loor n_umbers f_ormat X",
    "'{ @ -> X } []E_NSURE 'i_d",
]
FORMS = r"""
X + Y; X c_at Y; X c_at_2 Y; X '+ '* i_nner Y; X 'm_ax '{ _l - _r } i_nner Y; X '- t_able Y
X '{ _l * _r } t_able Y; X '{ _l - _r } e_ach Y; '{ _r > 1 ? 0; _r } e_ach X; X '+ a:r_ows Y
S r_eshape X; S r_equireShape X; K t_ake X; K d_rop X; K t_ake_2 X; K d_rop_2 X; K s_elect X
X s_elect Y; K o_- X; X o_- Y; o_\ X; 2 1 t_ranspose X; X t_ranspose Y; r_ev_2 X; f_irst X
r_avel X; s_hape X; t_ally X; r_ange K; u_nique X; s_ort X; g_rade X; w_here X > 1; X r_eshape Y
X i_ndexOf Y; 1 * X m_ember? Y; 1 * X m_atch Y; (X > 1) r_eplicate Y; K r_eplicate X
(1 < '+ r_/_2 X) r_eplicate X; m_ix (X > 1) p_artition Y; m_ix '{ r_ange a_bs _r } m_ap X
X a_mend (K, Y); X e_ncode Y; X d_ecode Y; '+ r_/ X; 'm_ax r_/_2 X; '+ r_/_12 X; 'c_at r_/ X
'{ _l c_at _r } r_/ X; '+ s_\ X; '{ _l - _r } s_\ X; K '+ n_wise X; K '{ _l - _r } n_wise X
K '{ _r + Y } r_ank X; 1 'u_nique r_ank X; 1 '{ '+ r_/ _r } r_ank X; K '{ _r c_at Y } p_ower X
K '{ 1 d_rop _r } p_ower X; K 'o_\ p_ower X; K '{ 4 > t_ally _r ? _r c_at 0; r_avel _r } p_ower X
X '+ a:f_old Y; X '{ _l c_at _r } a:f_old Y; X '+ a:r_unning Y; '{ 1 d_rop _r } a:s_ettle X
'{ 3 > t_ally _r } '{ 1 d_rop _r } a:u_ntil X; K u:d_own X; X '{ _l c_at _r } s_wap Y
'{ 5 = t_ally _r ? 0; _r } 'r_avel c_ompose X; d_isclose f_irst (e_nclose X) c_at e_nclose Y
X nn:d_ense Y; X nn:b_ias Y; nn:a_rgmax X; f_loor nn:s_oftmax X; f_loor K nn:o_neHot 1 + a_bs X
f_loor '{ '+ r_/ r_avel _r * f_loat Y } ad:g_rad f_loat X
f_loor '{ 1 d_rop _r } ad:j_acobian f_loat X; { @ -> K > 1 ? X; Y } @; (X > 1) a:c_hoose (X, Y)
"""
FORMS = [form for line in FORMS.strip().splitlines() for form in re.split(r"; (?![^{]*})", line)]


def expression(chance, names):
    choices = {"X": names or ["4"], "Y": names or ["4"], "K": COUNTS, "S": SHAPES}
    text = chance.choice(SOURCES if len(names) < 3 or chance.random() < 0.2 else FORMS)
    while hole := re.search(r"\b[XYKS]\b", text):
        text = text[: hole.start()] + chance.choice(choices[hole[0]]) + text[hole.end() :]
    return text


def run_at_random(seed):
    """A program's lines, and for each binding the shape that it got, or its error."""
    chance, interpreter = (
        random.Random(seed),
        new_interpreter(seed=seed, plain=True),
    )
    lines, names, outcomes = [], [], []
    interpreter.run(Source("-e", PRELUDE), growing=True)
    for number in range(30):
        name, values = f"x{number}", []
        lines.append(f"{name} := {expression(chance, names)}")
        try:
            interpreter.run(Source("-e", f"{lines[-1]}; {name}"), True, values.append)
        except XetalError as error:
            outcomes.append(error)
        else:
            outcomes.append(shape := shape_of(values[0]))
            if len(shape) < 4 and sum(shape) < 20:
                names.append(name)
    return lines, outcomes


def compare(seed):
    """How many shapes were wholly known, and how many failures were foreseen."""
    lines, outcomes = run_at_random(seed)
    text = "\n".join([PRELUDE, *lines])
    analysis = analyse(text)
    assert (analysis.file.errors, list(analysis.shapes.bugs)) == ([], []), text
    failures = {[it.span, *it.callers][-1].line: it for it in analysis.shapes.failures}
    known = 0
    for binding, real in zip(analysis.file.statements[1:], outcomes, strict=True):
        shape, line = analysis.shapes.of.get(binding.target), binding.span.line
        if not isinstance(real, XetalError):
            assert line not in failures, (binding.span.text, text)
            if shape is not None:
                assert len(shape) == len(real), (binding.span.text, shape, real, text)
                assert all(a in (None, b) for a, b in zip(shape, real, strict=True)), (
                    binding.span.text, shape, real, text,
                )  # fmt: skip
                known += shape == real
    return known, len(failures)


@pytest.mark.parametrize("batch", range(4))
def test_what_is_inferred_is_what_happens(batch, request):
    seeds = range(batch, 40 * request.config.getoption("effort"), 4)
    known, foreseen = map(sum, zip(*map(compare, seeds), strict=True))
    assert known > 5 * len(seeds) and foreseen > len(seeds)
