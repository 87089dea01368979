"""Everything for speed. The language reaches it only through `engine.FastEngine`.

Each part gives just what the plain engine would, or declines before any effect.
"""
