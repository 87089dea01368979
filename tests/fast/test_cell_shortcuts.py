"""The shortcuts for separated text give what the csv module and `float` give."""

import numpy as np
import pytest

from xetal.fast.shortcuts.cells import column_decimals, tidy_columns
from xetal.fast.shortcuts.decimals import plain_decimals
from xetal.language.primitives.cells import column_floats, column_of, even_columns, utf8
from xetal.language.runtime.host import Host, running

GAPS = {"": "nan", "na": "nan"}


@pytest.fixture(autouse=True)
def plain_host():
    with running(Host()):
        yield


def decimals(random, count):
    digits = [str(it) for it in random.integers(0, 10 ** random.integers(1, 18, count))]
    return [f"{'-' * (at % 2)}{it[: at % 19]}.{it[at % 19 :]}" for at, it in enumerate(digits)]


def test_nearly_all_decimals_are_read_in_bulk_and_to_the_bit():
    random = np.random.default_rng(1)
    cells = decimals(random, 20000) + list(map(repr, random.uniform(0.001, 0.01, 5000).tolist()))
    cells += ["-0", "5.", "007", "9007199254740993", "4503599627370496.5", "9007199254740992.5"]
    lengths = np.array(list(map(len, cells)))
    found = plain_decimals(utf8(column_of(cells)), (lengths + 1).cumsum() - 1, lengths)
    read = np.flatnonzero(~np.isnan(found))
    assert found[read].tobytes() == np.array(cells)[read].astype(float).tobytes()
    assert len(read) > 0.99 * len(cells)


def test_a_column_gives_the_same_numbers_and_stops_at_the_same_cell():
    random = np.random.default_rng(1)
    odd = ["", "NA", ".", "-", "1.2.3", "1-2", "--1", "1e5", " 1", "1_0", "-inf", "+1", "1" * 19]
    odd.append("0." + "0" * 30 + "1")
    for _ in range(100):
        cells = decimals(random, 600) + random.choice(odd, 2).tolist()
        column = utf8(column_of(random.permutation(cells)))
        assert column_decimals(column, GAPS).tobytes() == column_floats(column, GAPS).tobytes()


@pytest.mark.parametrize("separator, is_padded", [(",", False), (",", True), (" ", True)])
@pytest.mark.parametrize("width", [1, 2])
def test_lines_give_the_same_columns(separator, is_padded, width):
    random, cut = np.random.default_rng(1), 0
    cells = ["a", "a", "a", "a b", "é", "", " ", "\xa0", " a", "  a", "\0"]
    cells += ['""', '"a,\n"', '"\n"', '"é""b"', '""""', 'a"b', 'a""', '"a"b', '"', ' "a"']
    for _ in range(1500):
        lengths = random.choice([width] * 4 + [1, 3], random.integers(1, 4))
        text = "".join(separator.join(random.choice(cells, count)) + "\n" for count in lengths)
        if columns := tidy_columns(utf8(text), separator, is_padded, width):
            assert columns == even_columns(utf8(text), separator, is_padded, width), text
            cut += 1
    assert cut > 100
