from collections import Counter

import pytest

from xetal import cores
from xetal.fast.staging import script, segments
from xetal.fast.staging.replays import Replay


@pytest.fixture
def replays(monkeypatch):
    """Counts the replays that `served` a call, and those that `missed` a check."""
    counts, run = Counter(), Replay.run

    def counting(self, inputs):
        result = run(self, inputs)
        counts["missed" if result is None else "served"] += 1
        return result

    monkeypatch.setattr(Replay, "run", counting)
    return counts


@pytest.fixture(params=["in order", "backwards", "on threads"])
def shared(request, monkeypatch):
    """Even small arrays are cut into blocks. It lists the number of blocks in each chain.

    Blocks that depend on one another go wrong in one order or the other, with no need of a race.
    """
    for threshold in ("LARGE", "LEAST", "CACHED"):
        monkeypatch.setattr(segments, threshold, 1)
    monkeypatch.setattr(cores, "_cores", 2)
    monkeypatch.setattr(cores, "usable", lambda: 2)
    counts, share_out = [], script.share_out

    def sharing(work, jobs, least):
        counts.append(len(jobs))
        ordered = jobs[::-1] if request.param == "backwards" else jobs
        share_out(work, ordered, alone=request.param != "on threads", least=least)

    monkeypatch.setattr(script, "share_out", sharing)
    return counts
