"""What can be known of a file without running it: its mistakes, its types and its shapes.

`xetal lint`, the language server and the playground are front ends to `analyse`.
"""

from xetal.analysis.document import Analysis, analyse
from xetal.analysis.lint.findings import Finding

__all__ = ["Analysis", "Finding", "analyse"]
