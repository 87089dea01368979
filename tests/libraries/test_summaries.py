"""Grouping, Statistics, and Stats by column."""

import re
from unittest import mock

import numpy as np
import pytest
from bundled import Library, assert_same, normal, total
from numpy.testing import assert_allclose
from running import outcome, printed

from xetal.language.evaluator import walking


@pytest.fixture(scope="module")
def gr():
    return Library("Grouping")


@pytest.fixture(scope="module")
def sx():
    return Library("Statistics")


@pytest.mark.parametrize("count", [0, 1, 9, 3000])
def test_each_group_is_folded_from_the_right(gr, count):
    keys, v = (normal(count) ** 3 * 20).astype(int), normal(count, 1)[:, 0]
    groups = [v[keys == key] for key in dict.fromkeys(keys)]
    assert gr("x:c_ount k", k=keys).tolist() == [len(group) for group in groups]
    assert_same(gr("k x:s_um v", v=v), [total(group) for group in groups])
    assert_same(gr("k x:m_ean v"), [total(group) / len(group) for group in groups])
    assert_same(gr("k x:l_east v"), [group.min() for group in groups])
    assert_same(gr("k x:g_reatest v"), [group.max() for group in groups])
    assert_same(gr("k 'f_irst x:b_y v"), [group[0] for group in groups])


# Most groups have one or two cells. The few larger ones come among them.
MANY_GROUPS = """
"gr:" u_se< "Grouping"; "ad:" u_se< "Grad"
sorted := (1 + (r_ange 90) m_od 2) r_eplicate r_ange 90
k := (-9 d_rop sorted) c_at 40 40 40 7 7 c_at -9 t_ake sorted
v := f_loat r_ange t_ally k
n! := 0.0
"""


@pytest.mark.parametrize(
    "code",
    [
        "k '{ ('m_ax r_/ _r) - f_irst _r } gr:b_y v",
        "k '{ 2 < t_ally _r ? 7; 50 > f_irst _r } gr:b_y v",
        "k '{ '+ r_/ r_avel _r } gr:b_y v '* t_able 1 2",
        "k '{ 1 < t_ally _r ? p_rint! f_irst _r; 0.0 } gr:b_y v",
        "k '{ 2 < t_ally _r ? { n! := n! + _r; n! } f_irst _r; n! } gr:b_y v",
        "k '{ 2 < t_ally _r ? l_og -1; 1 / 100 - f_irst _r } gr:b_y v",
        "k '{ 2 = t_ally _r ? _r; f_irst _r } gr:b_y v",
        "k 'e_nclose gr:b_y v",
        "'{ x -> '+ r_/ k '{ '* r_/ _r } gr:b_y x } ad:g_rad v",
        "1 '{ k gr:s_um _r } r_ank (r_ange 20) '* t_able f_loor v",
    ],
)
def test_many_groups_give_what_a_call_for_each_would(code):
    by_boxes = re.sub(r"k ('\{.*?\}|'\w+) gr:b_y", r"k \1 u:b_y", code)
    plain = f"u:b_y := {{ f_ k v -> '{{ f_ d_isclose _r }} e_ach k gr:g_roups v }}\n{by_boxes}"
    assert outcome(MANY_GROUPS + code) == outcome(MANY_GROUPS + plain, plain=True)


def test_groups_of_one_size_are_a_batch():
    with mock.patch.object(walking, "run", wraps=walking.run) as walks:
        assert printed(MANY_GROUPS + "t_ally k '{ f_irst r_ev _r } gr:b_y v") == "90"
    assert sum(call.args[0].name == "lambda" for call in walks.call_args_list) == 4


def test_groups_of_a_matrix_are_matrices(gr):
    groups = gr('"aba" x:g_roups 3 2 r_eshape r_ange 6')
    assert [group.tolist() for group in groups] == [[[1, 2], [5, 6]], [[3, 4]]]


def test_the_nans_are_one_group(gr):
    keys = [1.0, np.nan, 0.0, np.nan, -0.0]
    assert gr("k x:s_um 1 2 4 8 16", k=keys).tolist() == [1, 10, 20]
    assert gr("x:c_ount k").tolist() == [1, 2, 2]


def test_a_nan_is_the_extreme_of_its_own_group_only(gr):
    for name in ("l_east", "g_reatest"):
        found = gr(f"1 1 2 x:{name} v", v=[np.nan, 1.0, 2.0])
        np.testing.assert_array_equal(found, [np.nan, 2])


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('sx:m_edian n_umbers "4 5 inf"', "5.0"),
        ('sx:s_ummary n_umbers "-inf 1 2 inf"', "-inf -inf 1.5 inf inf"),
        ("sx:m_edian -1e308 1e308", "0.0"),
        ("3 sx:b_ins 1e-15 2e-15 3e-15", "1 1 1"),
        ("3 sx:b_ins 1700000000000000000 + 0 1 2", "1 1 1"),
        ("sx:z_scores 1700000000000000000 + 0 2", "-1.0 1.0"),
        ("sx:z_scores 1e-200 * 1 3", "-1.0 1.0"),
        ("f_loor 0.5 + 1000 * sx:z_scores 1e15 + 0 0 0.125", "-707 -707 1414"),
        ("(1e200 * 1 3) sx:c_orrelation 1e-200 * 3 1", "-1.0"),
        ("f_loor 0.5 + (1e-200 * 1 2 4) sx:f_it 3e-200 * 1 2 4", "0 3"),
    ],
)
def test_statistics_at_the_ends_of_the_range(run, code, expected):
    assert run(code) == [expected]


def test_rounding_does_not_pass_for_spread(refusal):
    assert refusal("sx:z_scores 3 r_eshape 0.1")[0] == "panic"
    assert refusal("(10 r_eshape 0.1) sx:c_orrelation 10 r_eshape 0.3")[0] == "panic"
    assert "column 2" in refusal("sx:z_scores 3 2 r_eshape 1 0.1 2 0.1 4 0.1")[1]


def test_quantiles_and_bins_agree_with_numpy(sx):
    v, p = normal(101), np.linspace(0, 1, 12).reshape(3, 4)
    assert_allclose(sx("p x:q_uantile v", p=p, v=v), np.quantile(v, p), strict=True)
    assert sx("40 x:b_ins v").tolist() == np.histogram(v, 40)[0].tolist()
    assert sx("x:m_edian 7") == 7.0
    assert np.isnan(sx("x:s_ummary v", v=[1, np.nan, 2, 3])).all()


def test_lines_and_correlation_agree_with_numpy(sx):
    x, y = normal(2, 50)
    assert_allclose(sx("x x:c_ovariance y", x=x, y=y), np.cov(x, y, bias=True)[0, 1])
    assert_allclose(sx("x x:c_orrelation y"), np.corrcoef(x, y)[0, 1])
    assert_allclose(sx("x x:f_it y"), np.polyfit(x, y, 1)[::-1])


def test_spread_is_by_column(sx):
    m = normal(7, 3)
    assert_allclose(Library("Stats")("x:s_d M", M=m), m.std(0), strict=True)
    assert_allclose(sx("x:z_scores M", M=m), (m - m.mean(0)) / m.std(0))


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("1 2 x:g_roups 1 2 3", "length-mismatch"),
        ("1 2 x:s_um 2 2 r_eshape 1", "not-a-scalar"),
        ("1 2 x:m_ean 2 1 r_eshape 1", "not-a-scalar"),
        ("1 2 'r_ev x:b_y 3 4", "not-a-scalar"),
        ("1 1 x:s_um 9223372036854775807 1", "integer-overflow"),
    ],
)
def test_grouping_refuses(gr, code, error):
    assert gr.refusal(code) == error


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("x:m_edian r_ange 0", "panic"),
        ("-0.1 x:q_uantile 1 2", "panic"),
        ("x:m_edian 2 2 r_eshape 1", "rank"),
        ("x:z_scores 4 4", "panic"),
        ("0.1 0.1 0.1 x:f_it 1 2 3", "division-by-zero"),
        ("1 1 x:c_orrelation 1 2 3", "shape-mismatch"),
        ("0 x:b_ins 1 2", "division-by-zero"),
        ("-1 x:b_ins 1 2", "domain"),
        ('2 x:b_ins n_umbers "1 NaN"', "domain"),
    ],
)
def test_statistics_refuses(sx, code, error):
    assert sx.refusal(code) == error
