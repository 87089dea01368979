"""The entry point of the `xetal` command and of `python -m xetal`."""

import gc
import sys


def main() -> int:
    # Importing makes many objects and no garbage, so collecting would only slow the start.
    gc.disable()
    try:
        from xetal import cli

        gc.freeze()
        gc.enable()
        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
