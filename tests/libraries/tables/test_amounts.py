import pytest

from xetal.language.primitives.cells import END
from xetal.libraries.data.tables.amounts import are_mostly_amounts


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2022-08-04"] * 100_000, False),
        (["unknown", "$1,200"] * 50_000, True),
        (["unknown"] * 49_000 + ["5%"] * 51_000, True),
        (["unknown"] * 51_000 + ["5%"] * 49_000, False),
        ([""] * 700 + ["$5", "$6", "free"] + [""] * 500_000, True),
    ],
    ids=["dates", "every other", "the later half", "under half", "nearly all gaps"],
)
def test_a_long_column_is_judged_by_all_its_cells(cells, expected):
    assert are_mostly_amounts("".join(cell + END for cell in cells)) == expected
