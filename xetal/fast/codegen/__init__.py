"""Writes procedures that run often as Python functions."""
