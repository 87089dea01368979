"""The comments that silence a warning."""

import re

from xetal.runtime.errors import XetalError


def is_allowed(warning: XetalError) -> bool:
    """Whether a `# lint: allow CODE` comment on or above its line silences the warning."""
    assert warning._span
    span = warning._span.written()
    allows = rf": *allow\b.*\b{warning.code}\b"
    lines = span.source.text.split("\n")[: span.line]
    if re.search(f"[#⍝] *lint-file{allows}", span.source.text):
        return True
    # A statement goes on in the lines that are indented under it.
    start = max((at for at, line in enumerate(lines) if line[:1].strip()), default=0)
    above = [line for line in lines[max(start - 1, 0) : -1] if line.lstrip().startswith(("#", "⍝"))]
    return any(re.search(f"[#⍝] *lint{allows}", line) for line in [*above, lines[-1]])
