from collections import Counter

import pytest
from operands import Writer

from xetal.fast.batches import batching


@pytest.fixture
def batches(monkeypatch):
    """Counts, for each operator, the calls that got results from a batch."""
    counts, batched = Counter(), batching.batched

    def counting(name, *rest):
        results = batched(name, *rest)
        counts[name] += len(results) > 0
        return results

    monkeypatch.setattr(batching, "batched", counting)
    return counts


@pytest.fixture
def writers(request):
    """So many writers, or more with `--effort`. Each test has its own seeds."""

    def make(count, kind=Writer):
        count *= request.config.getoption("--effort")
        return [kind(f"{request.node.name} {index}") for index in range(count)]

    return make
