"""Times reading 500,000 rows of 11 mixed columns, as a whole process, beside pandas.

Needs pandas. Exits with 1 if xetal takes more than twice as long.
"""

import compileall
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from compare import XETAL, compare

import xetal

ROWS, RUNS, TARGET = 500_000, 9, 2.0


def write_table(file):
    """Whole and decimal numbers, gaps, dates, labels, distinct texts and quoted ones."""
    random = np.random.default_rng(1)

    def with_gaps(numbers):
        return np.where(random.random(ROWS) < 0.05, np.nan, numbers)

    columns = {
        "id": np.arange(ROWS),
        "date": np.datetime64("2020-01-01") + random.integers(0, 2000, ROWS),
        "city": random.choice(["Oslo", "New York", "São Paulo", "Kyoto", "Lagos"], ROWS),
        "customer": [f"c{number:x}" for number in random.integers(0, 2**32, ROWS)],
        "note": random.choice(["", "paid", "late, but paid", 'said "no"'], ROWS),
        "count": random.integers(0, 100, ROWS),
        "price": random.uniform(1, 500, ROWS).round(2),
        "weight": with_gaps(random.normal(70, 12, ROWS).round(1)),
        "latitude": random.uniform(-90, 90, ROWS).round(5),
        "longitude": with_gaps(random.uniform(-180, 180, ROWS).round(5)),
        "score": random.normal(size=ROWS),
    }
    pd.DataFrame(columns).to_csv(file, index=False)


def main():
    compileall.compile_dir(Path(xetal.__file__).parent, quiet=1)  # as an install does
    with TemporaryDirectory() as folder:
        write_table(file := f"{folder}/table.csv")
        ours = [*XETAL, "read_table.xtl", "--", file]
        seconds, twin, ratio, memory = compare(ours, [sys.executable, "read_table.py", file], RUNS)
    print(f"xetal {seconds:.2f} s, pandas {twin:.2f} s")
    print(f"time ratio {ratio:.2f} (target {TARGET}), memory ratio {memory:.2f}")
    return ratio > TARGET


if __name__ == "__main__":
    sys.exit(main())
