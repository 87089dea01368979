"""Times each program here beside its hand-written NumPy twin, as whole processes, in turns.

Prints a table of README.md, and exits with 1 if a figure misses its targets.toml.
"""

import argparse
import compileall
import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from statistics import geometric_mean, median

import xetal

FOLDER = Path(__file__).parent
XETAL = [str(Path(sys.executable).with_name("xetal"))]
LEAST_MEMORY = 40 * 2**20 if sys.platform == "darwin" else 40 * 2**10  # in the units of ru_maxrss


def measure(command):
    """The output, the seconds and the peak memory of one run."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=FOLDER, stdout=subprocess.PIPE) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return output, time.perf_counter() - start, usage.ru_maxrss


def compare(ours, twin, runs, same_output=True):
    """The medians of our seconds, the twin's, and the ratios of time and of memory."""
    rows = []
    for _ in range(runs):
        (output, seconds, memory), (wanted, twin_seconds, twin_memory) = map(measure, (ours, twin))
        if same_output and output != wanted:
            sys.exit(f"{' '.join(ours)} printed {output!r}, but its twin printed {wanted!r}")
        memory /= max(twin_memory, LEAST_MEMORY)
        rows.append((seconds, twin_seconds, seconds / twin_seconds, memory))
    return [median(column) for column in zip(*rows, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--folder", choices=["everyday", "gradients"], default=".")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--klong", action="store_true", help="time the .kg programs instead")
    parser.add_argument("--autograd", action="store_true", help="time the autograd package instead")
    options = parser.parse_args()
    compileall.compile_dir(Path(xetal.__file__).parent, quiet=1)  # as an install does
    if options.klong:
        return compare_klong(options.runs)
    if options.autograd:
        return compare_autograd(options.runs)
    targets = tomllib.loads((FOLDER / options.folder / "targets.toml").read_text())

    print("| Benchmark | xetal (s) | NumPy (s) | Time ratio | Target | Memory ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    ratios, missed = [], []

    def row(name, target, seconds, twin, ratio, memory):
        print(f"| {name} | {seconds:.2f} | {twin:.2f} | {ratio:.2f} | {target} | {memory:.2f} |")
        missed.extend([name] * (ratio > target or memory > targets["memory"]))

    for name in options.names or targets["time"]:
        path = f"{options.folder}/{name}"
        figures = compare([*XETAL, f"{path}.xtl"], [sys.executable, f"{path}.py"], options.runs)
        row(name, targets["time"][name], *figures)
        ratios.append(figures[2])
    print(f"| **geometric mean** | | | **{geometric_mean(ratios):.2f}** | {targets['mean']} | |")
    missed += ["the mean"] * (geometric_mean(ratios) > targets["mean"])
    if "start-up" in targets:
        attention = [*XETAL, "../../examples/attention.xtl"]
        numpy = [sys.executable, "-c", "import numpy"]
        row("start-up", targets["start-up"], *compare(attention, numpy, 5 * options.runs, False))
    print(f"\nShort of target: {', '.join(missed) or 'none'}")
    return bool(missed)


def compare_autograd(runs):
    print("| Benchmark | autograd (s) | NumPy (s) | Time ratio | Memory ratio |")
    print("| --- | --- | --- | --- | --- |")
    for name in ("mlp", "tiny", "embedding"):
        autograd = [sys.executable, "gradients/with_autograd.py", name]
        figures = compare(autograd, [sys.executable, f"gradients/{name}.py"], runs)
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")
    return 0


def compare_klong(runs):
    print("| Benchmark | xetal (s) | KlongPy (s) |\n| --- | --- | --- |")
    for program in sorted(FOLDER.glob("*.kg")):
        script = f"from klongpy import KlongInterpreter as K; K()(open({program.name!r}).read())"
        ours, klong, *_ = compare(
            [*XETAL, f"{program.stem}.xtl"], [sys.executable, "-c", script], runs
        )
        print(f"| {program.stem} | {ours:.2f} | {klong:.2f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
