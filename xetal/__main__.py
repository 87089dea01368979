"""The entry point of the `xetal` command and of `python -m xetal`."""

import atexit
import gc
import os
import sys
from contextlib import suppress

from xetal.runtime.deferring import deferring


def main() -> int:
    status: list[int] = []
    atexit.register(_leave_at_once, status)  # the first to be registered is the last to run
    status.append(_run())
    return status[0]


def _leave_at_once(status: list[int]) -> None:
    """Taking every module apart would add a twentieth to a short run."""
    if status:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):  # the command has reported that
                stream.flush()
        os._exit(status[0])


def _run() -> int:
    # Importing makes many objects and no garbage, so collecting would only slow the start.
    gc.disable()
    try:
        # From deep among our own imports, these would keep crossing the end of a block of Python's
        # stack, which is mapped and unmapped each time.
        with deferring("getpass", "pkgutil", "random", "tempfile", "urllib.parse"):
            import pathlib  # noqa: F401

            import lark  # noqa: F401
        import numpy  # noqa: F401

        from xetal import cli

        gc.freeze()
        gc.set_threshold(10_000)  # and neither does checking
        gc.enable()
        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
