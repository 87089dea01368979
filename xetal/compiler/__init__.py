"""From the checked tree to Python code."""

from xetal.compiler.translation import Compiler

OptimisingCompiler = Compiler
