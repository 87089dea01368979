"""Strings, against Python's own."""

import itertools

import pytest
from bundled import (
    literal,
    strand,
)


def texts(alphabet, longest):
    sizes = range(longest + 1)
    return ["".join(text) for size in sizes for text in itertools.product(alphabet, repeat=size)]


def assert_matches(run, function, inputs, expected):
    """Checks a function that makes text from `text` on every input."""
    each = f"'{{ box -> text := d_isclose box; {function} }} m_ap {strand(inputs)}"
    (flags,) = run(f"({strand(expected)}) = {each}")
    assert [text for text, flag in zip(inputs, flags.split(), strict=True) if flag == "0"] == []


@pytest.mark.parametrize("pattern", ["a", "é", "aa", "aé", "aaa", "aéa", "aéaé", "aaéaa", "a" * 7])
def test_searching_agrees_with_python(run, pattern):
    inputs, p = [*texts("aé", 6), "a" * 50, "aé" * 20, "aaé" * 9 + "xaa"], literal(pattern)

    def starts(text):
        return " ".join(str(at + 1) for at in range(len(text)) if text.startswith(pattern, at))

    for code, model in {
        f"f_ormat {p} t:f_ind text": starts,
        f"f_ormat {p} t:o_ccurrences text": lambda text: str(text.count(pattern)),
        f'"<>" t:j_oin {p} t:s_plit text': lambda text: "<>".join(text.split(pattern)),
        f'{p} "→→→" t:r_eplace text': lambda text: text.replace(pattern, "→→→"),
        f'{p} "" t:r_eplace text': lambda text: text.replace(pattern, ""),
        f"f_ormat {p} t:p_refix? text": lambda text: f"{text.startswith(pattern):d}",
        f"f_ormat {p} t:s_uffix? text": lambda text: f"{text.endswith(pattern):d}",
        f"f_ormat {p} t:i_nfix? text": lambda text: f"{pattern in text:d}",
    }.items():
        assert_matches(run, code, inputs, map(model, inputs))


SHAPING = {
    "t:u_pper text": lambda text: text.encode().upper().decode(),
    "t:l_ower t:u_pper text": lambda text: text,
    "t:t_rim text": str.strip,
    "t:t_rimStart text": str.lstrip,
    "t:t_rimEnd text": str.rstrip,
    "t:s_queeze text": lambda text: " ".join(text.split()),
    '"|" t:j_oin t:w_ords text': lambda text: "|".join(text.split()),
    '"|" t:j_oin t:l_ines text': lambda text: text.removesuffix("\n").replace("\n", "|"),
    "3 t:p_adLeft text": lambda text: text.rjust(3),
    "3 t:p_adRight text": lambda text: text.ljust(3),
    "5 t:c_enter text": lambda text: f"{text:^5}",
    "2 t:r_epeat text": lambda text: 2 * text,
}


@pytest.mark.parametrize("code", SHAPING)
def test_shaping_agrees_with_python(run, code):
    inputs = texts("zß \t\n", 4)
    assert_matches(run, code, inputs, map(SHAPING[code], inputs))


def test_long_patterns_and_uneven_lists_stay_cheap(run):
    assert run(
        'text := 300000 r_eshape "a"',
        't_ally (100000 r_eshape "a") t:f_ind text',
        '"aaa" t:o_ccurrences text',
        'uneven := text c_at 5000 r_eshape ",b"',
        'uneven m_atch "," t:j_oin "," t:s_plit uneven',
    ) == ["200001", "100000", "1"]


EDGES = {
    's_hape "," t:j_oin t:w_ords " "': "0",
    '"" t:j_oin "a" "" "bc"': "abc",
    '", " t:j_oin e_nclose "one"': "one",
    '(f_irst "-") t:j_oin \'i_d m_ap "abc"': "a-b-c",
    '"|" t:j_oin "" t:s_plit "abc"': "abc",
    's_hape "" t:s_plit ""': "1",
    's_hape t:l_ines ""': "1",
    's_hape "" t:f_ind "abc"': "0",
    '"" t:o_ccurrences "abc"': "0",
    '"" "x" t:r_eplace "abc"': "abc",
    '("" t:p_refix? "a") c_at ("" t:s_uffix? "") c_at "" t:i_nfix? "a"': "1 1 0",
    '"|" t:j_oin (f_irst ",") t:s_plit f_irst ","': "|",
    't:u_pper f_irst "a"': "A",
    't:s_queeze f_irst "a"': "a",
    "r_avel t:m_ix 0 t:s_plit 1 2 0 0 3": "1 2 0 0 3 0",
    "1.5 2 t:f_ind 2 1.5 2 1.5 2": "2 4",
    '"b" "c" t:f_ind "a" "b" "c"': "2",
    "4 t:c_enter 1.5": "0.0 1.5 0.0 0.0",
    "2 t:p_adLeft 0 t_ake 1.5": "0.0 0.0",
    '-5 t:p_adLeft "ab"': "ab",
    's_hape 0 t:r_epeat "ab"': "0",
    's_hape t:m_ix t:w_ords ""': "0 0",
    's_hape t:m_ix "" ""': "2 0",
    's_hape t:m_ix \'i_d m_ap "abc"': "3 1",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "(1, 2) t:p_refix? (1, 2)": "type-mismatch",
    '"a" "b" "c" t:r_eplace "abc"': "shape-mismatch",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
