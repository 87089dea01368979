"""The values of a running program: arrays, boxes, tuples and functions."""
