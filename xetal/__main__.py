"""The entry point of the `xetal` command and of `python -m xetal`."""

import gc
import sys


def main() -> int:
    # Importing makes many objects and no garbage, so collecting would only slow the start.
    gc.disable()
    try:
        # From deep among our own imports, these would keep crossing the end of a block of Python's
        # stack, which is mapped and unmapped each time.
        import lark  # noqa: F401
        import numpy  # noqa: F401

        from xetal import cli

        gc.freeze()
        gc.set_threshold(10_000)  # and neither does compiling
        gc.enable()
        return cli.main()
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()  # nor is there any point in collecting on the way out


if __name__ == "__main__":
    sys.exit(main())
