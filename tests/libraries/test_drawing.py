"""Svg, Turtle and Geometry3D."""

import math

import numpy as np
import pytest
from bundled import (
    assert_same,
    normal,
    total,
)


def test_turtle(array):
    def running(v):
        return np.array([total(v[: end + 1]) for end in range(len(v))])

    lengths, turns = 50 * normal(2, 6)
    headings = running(turns) * (math.pi / 180)
    rows = [[0, *running(lengths * list(map(f, headings)))] for f in (math.cos, math.sin)]
    assert_same(array("a tu:w_alk b", a=lengths, b=turns), rows)


EDGES = {
    "s_hape tu:p_oints r_ange 0": "2 1",
    'v:e_scape f_irst "&"': "&amp;",
    'v:e_scape "&amp;"': "&amp;amp;",
    "v:t_ranslate 1 2 3": ' transform="translate(1 2)"',
    "v:r_gb 1e300 254.5 -0.5 9": "rgb(255,255,0)",
    '"" v:p_olyline 3 1 r_eshape 1 2 3': '<polyline points="1,2"/>',
    '"<" v:c_lipped ""': '<g clip-path="url(#&lt;)"></g>',
    "r_avel g:r_otZ 0": "1.0 -0.0 0.0 0.0 1.0 0.0 0.0 0.0 1.0",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "v:a_t 1": "index",
    "v:r_gb 1 2": "index",
    "v:m_atrix 2 2 r_eshape 1": "index",
    '"" v:p_olygon 1 3 r_eshape 1': "index",
    '"id" v:g_radient e_nclose "red"': "index",
    "2 g:p_roject 3 1 r_eshape 2": "division-by-zero",
    "9 g:f_ace g:c_ube 1": "index",
    "g:r_otX 1 2": "shape-mismatch",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
