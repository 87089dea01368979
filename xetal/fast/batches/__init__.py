"""Runs a function on many cells at once, in blocks that fit the cache."""
