"""How a running built-in warns of something that is allowed but is probably a mistake."""

import sys
from itertools import islice
from traceback import walk_stack

from xetal.runtime.errors import XetalError, place
from xetal.runtime.host import host
from xetal.runtime.report import complain
from xetal.runtime.traced import before_effect

_FRAMES_READ = 200


def warn(code: str, message: str, hint: str | None = None) -> None:
    """Report a warning at the running call, unless this input has already given the same one."""
    if (code, message) in host().warned or not host().effects:
        return
    before_effect("gives a warning")
    warning = XetalError(code, message, hint=hint)
    place(warning, islice(walk_stack(sys._getframe()), _FRAMES_READ))
    if not (warning._span and host().is_allowed(warning)):
        host().warned.add((code, message))
        complain(warning, "warning")
