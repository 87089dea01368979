"""Measures work without a clock, so that a test of growth gives the same result every time."""

import sys


def calls_made(action):
    """How many functions, of Python or of C, the action calls."""
    count, earlier = 0, sys.getprofile()

    def note(frame, event, argument):
        nonlocal count
        count += event.endswith("call")

    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(earlier)
    return count


def growth(action, size):
    """How many times more work `action` does at four times the size: 4 or less if it is linear."""
    action(size)  # the first run also imports and caches
    return calls_made(lambda: action(4 * size)) / calls_made(lambda: action(size))
