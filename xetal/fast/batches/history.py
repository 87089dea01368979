"""What batches have learnt about one procedure."""

from xetal.fast.batches.reusing import reusing
from xetal.fast.passes.statements import is_light
from xetal.fast.plans import Plan

# After a small batch that did not pay, some calls skip batching: four times as many each time.
_SMALL, _FIRST_WAIT = 4096, 64


class History:
    def __init__(self, plan: Plan) -> None:
        self.procedure = reusing(plan.unfused, plan.unfused.body[-1].variables)
        self.is_light = is_light(plan.unfused)
        self.draws = 0  # how many random draws each item made in the last batch
        self.reason = ""  # why the last batch did not pay
        self._largest, self._wait, self._remaining = 0, _FIRST_WAIT, 0

    def note_setback(self, count: int, reason: str) -> None:
        self._largest, self.reason = min(2 * count, _SMALL), reason
        self._remaining, self._wait = self._wait, 4 * self._wait

    def skips(self, count: int) -> bool:
        """Whether a call on so many items is to do without a batch."""
        if self._remaining <= 0 or count > self._largest:
            return False
        self._remaining -= 1
        return True


def history_of(plan: Plan) -> History:
    history: History = plan.batching or History(plan)
    plan.batching = history
    return history
