"""Staging: a call is recorded once, as a graph of core operations, and then replayed.

`sites.py` decides when, `recorder.py` makes the graph, `passes.py` improves it, and a runner
replays it. A replay has no effect until all its checks have held, so if one fails, the evaluator
can run that call as if nothing had happened.
"""
