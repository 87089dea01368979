"""Finds the mistakes in a file, going on after each one."""
