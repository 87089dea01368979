"""Keeps glibc from returning freed arrays to the system, and then paying for their pages again."""

import platform

import numpy as np

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8  # as in malloc.h


def keep_small_arrays() -> None:
    """glibc keeps blocks smaller than the largest that it has seen freed, up to 32 MiB."""
    np.empty(2**25 - 2**13, np.uint8)


def keep_all_arrays() -> None:
    """For XLA, which takes and frees one large block in each step. It affects the whole process."""
    if platform.libc_ver()[0] == "glibc":
        import ctypes

        for setting, value in ((_TRIM_THRESHOLD, 2**31 - 1), (_MMAP_MAX, 0), (_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(setting, value)
