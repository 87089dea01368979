"""The whole language: from text to a checked tree, to the IR, to primitives on NumPy.

It imports nothing else of xetal, and runs alone. `interpreter.py` drives it.
"""
