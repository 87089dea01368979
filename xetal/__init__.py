"""xetal: an interpreter for X_eTaL, a typed array language."""

__version__ = "0.1.0"
