"""Print the tables of docs/how-it-works/benchmarks.md. The exit status is 1 if answers differ or a target is missed."""

import argparse
import os
import platform
import random
from importlib import import_module
from importlib.metadata import version
from pathlib import Path


def main() -> int:
    # BLAS reads these once, when numpy is imported.
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))
    from clock import Unavailable, print_head, print_row, shown

    modules = [import_module(path.stem) for path in sorted(Path(__file__).parent.glob("*.py")) if path.stem != "run"]
    comparisons = {name: row for module in modules for name, row in getattr(module, "COMPARISONS", {}).items()}
    costs = {name: report for module in modules for name, report in getattr(module, "COSTS", {}).items()}
    known = [*comparisons, *costs]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=known, metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default, a new one")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")

    libraries = ", ".join(f"{name} {version(name)}" for name in ("mpmath", "python-flint", "numpy", "scipy", "sympy"))
    print(f"Seed {options.seed}. Python {platform.python_version()}, {libraries}.")
    missed, skipped = [], []
    if chosen := [name for name in comparisons if name in options.names]:
        print_head("Work", "Baseline", "Ours", "Theirs", "Ratio", "Target")
    for name in chosen:
        work, baseline, target, measure = comparisons[name]
        try:
            ours, theirs = measure(random.Random(f"{options.seed} {name}"))
        except Unavailable as reason:
            print_row(work, baseline, "", "", f"Skipped: {reason}", f"{round(target, 3):g}x")
            skipped.append(name)
            continue
        ratio = theirs / ours
        print_row(
            work,
            baseline,
            shown(ours),
            shown(theirs),
            f"{ratio:.{(ratio < 10) + (ratio < 1)}f}x",
            f"{round(target, 3):g}x",
        )
        if ratio < target:
            missed.append(name)
    for name, report in costs.items():
        if name in options.names:
            report()
    if skipped:
        print(f"\nSkipped: {', '.join(skipped)}.")
    if len(chosen) > len(skipped):
        print(f"\nShort of the target: {', '.join(missed)}." if missed else "\nEach target that was measured is met.")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
