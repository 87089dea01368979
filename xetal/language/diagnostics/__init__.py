"""Errors and warnings: their places in the source, and how they are shown."""
