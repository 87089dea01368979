"""The entry point of the `xetal` command and of `python -m xetal`."""

import gc
import os
import sys

_BLAS_THREADS = (
    "OPENBLAS_NUM_THREADS",
    "OPENBLAS_DEFAULT_NUM_THREADS",
    "GOTO_NUM_THREADS",
    "OMP_NUM_THREADS",
)


def main() -> int:
    try:
        gc.disable()  # importing makes many objects and no garbage
        _load_numpy()
        from xetal.frontends import cli

        gc.freeze()
        gc.set_threshold(10_000)  # parsing and checking make little garbage either
        gc.enable()
        return cli.main()
    except KeyboardInterrupt:
        return 130


def _load_numpy() -> None:
    """Start OpenBLAS on one thread, unless the user has chosen a number. `cores.py` says why."""
    if "numpy" not in sys.modules and not any(map(os.environ.get, _BLAS_THREADS)):
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        from xetal import cores

        del os.environ["OPENBLAS_NUM_THREADS"]  # it has been read, and is not for child processes
        cores.take_charge()


if __name__ == "__main__":
    sys.exit(main())
