"""From the checked tree to Python code."""

from xetal.compiler.fusing import Fusing
from xetal.compiler.inlining import Inlining
from xetal.compiler.scalar_copies import ScalarCopies
from xetal.compiler.vectorising import Vectorising


class OptimisingCompiler(Fusing, Vectorising, ScalarCopies, Inlining):
    """The plain translation with every optimisation. Any of them can be left out of this list."""
