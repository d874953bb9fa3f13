"""Print the tables of docs/benchmarks.md. The exit status is 1 if answers differ or a target is missed."""

import argparse
import os
import platform
import random
from importlib.metadata import version


def main() -> int:
    # BLAS reads these once, when numpy is imported.
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))
    from clock import print_head, print_row, shown
    from comparisons import COMPARISONS
    from costs import COSTS

    known = [*COMPARISONS, *COSTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=known, metavar="NAME", help=f"any of {', '.join(known)}")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default, a new one")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no benchmark is called {', '.join(sorted(unknown))}")

    libraries = ", ".join(f"{name} {version(name)}" for name in ("mpmath", "python-flint", "numpy", "scipy", "sympy"))
    print(f"Seed {options.seed}. Python {platform.python_version()}, {libraries}.")
    missed = []
    if chosen := [name for name in COMPARISONS if name in options.names]:
        print_head("Work", "Baseline", "Ours", "Theirs", "Ratio", "Target")
    for name in chosen:
        work, baseline, target, measure = COMPARISONS[name]
        ours, theirs = measure(random.Random(f"{options.seed} {name}"))
        ratio = theirs / ours
        print_row(work, baseline, shown(ours), shown(theirs), f"{ratio:.{int(ratio < 10)}f}x", f"{round(target, 2):g}x")
        if ratio < target:
            missed.append(name)
    for name, report in COSTS.items():
        if name in options.names:
            report()
    if chosen:
        print(f"\nShort of the target: {', '.join(missed)}." if missed else "\nEach of these targets is met.")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
