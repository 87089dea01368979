"""Jupyter: the `%%xetal` magic for Python notebooks, and a kernel for X_eTaL ones."""
