"""Plant errors one at a time, and count those that the suite catches.

The exit status is 1 if one survives that survivors.tsv does not explain.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import logic
import trusted
from cells import OUTCOMES, SECONDS
from coverage import CoverageData
from mutants import Mutant, of_module, of_notebook, sample

from binseq_sym.suite.runner.catalogue import under

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PAPERS = ("correlation", "density")
LEFT_OUT = {
    "correlation": "likelihood conditions results densities.py model.py factor_means.py symbolic/expansion.py",
    "density": "arithmetic.py bits.py words.py",
}
"""Folders and modules whose arithmetic is step sizes, guard bits, packing or layout, and no formula of a paper."""


@dataclass
class Trial:
    """A notebook's run with no error in the package."""

    path: Path
    seconds: float
    lines: set[tuple[str, int]]  # of the package, that it runs
    outcomes: dict[str, str]  # of the errors in its own formulas


@contextmanager
def copied(source: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        for name in ("binseq_sym", "notebooks", "docs", "tests"):
            shutil.copytree(source / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(source / "pyproject.toml", folder)
        yield Path(folder).resolve()


def python(tree: Path, *arguments: object, given: str = "[]") -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONPATH": str(tree), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=tree, env=environment, input=given, capture_output=True, text=True)


def try_notebook(tree: Path, path: Path, mutants: list[Mutant]) -> Trial:
    own = [(mutant.key, mutant.cell, mutant.source) for mutant in mutants if tree / mutant.path == path]
    data, start = path.with_suffix(".coverage"), time.monotonic()
    watched = ",".join(f"binseq_sym/{paper}/*" for paper in PAPERS)
    coverage = ("-m", "coverage", "run", f"--data-file={data}", f"--include={watched}")
    done = python(tree, *coverage, HERE / "cells.py", path, given=json.dumps(own))
    if done.returncode:
        raise SystemExit(f"{path.name} fails with no error planted (status {done.returncode}). {done.stderr}")
    (ran := CoverageData(data)).read()
    lines = {(Path(f).relative_to(tree).as_posix(), line) for f in ran.measured_files() for line in ran.lines(f)}
    return Trial(path, time.monotonic() - start, lines, dict(map(json.loads, done.stdout.splitlines())))


def try_module(source: Path, mutant: Mutant, trials: list[Trial]) -> str:
    """First the notebooks that run the line, quickest first; then the paper's unit tests."""
    with copied(source) as tree:
        (path := tree / mutant.path).write_text(mutant.source, encoding="utf-8")
        for trial in sorted(trials, key=lambda trial: trial.seconds):
            reached = (mutant.path, mutant.line) in trial.lines
            if reached and (code := python(tree, HERE / "cells.py", trial.path).returncode):
                return OUTCOMES.get(code, "an exception")
        folder = tree / "tests" / mutant.paper
        tests = sorted(folder.rglob("test_*.py"), key=lambda test: path.stem not in test.stem)
        limited = (
            f"import pytest, signal; signal.setitimer(signal.ITIMER_PROF, {SECONDS}); raise SystemExit(pytest.main())"
        )
        code = python(tree, "-c", limited, "-x", "-q", path, *tests).returncode
        return "a unit test" if code == 1 else OUTCOMES.get(code, "an exception") if code <= 0 else "an exception"


def modules(tree: Path) -> list[Path]:
    left_out = [tree / "binseq_sym" / paper / name for paper in PAPERS for name in LEFT_OUT[paper].split()]
    if missing := [str(path.relative_to(tree)) for path in left_out if not path.exists()]:
        raise SystemExit(f"LEFT_OUT names what is no longer there: {', '.join(missing)}")
    paths = [path for paper in PAPERS for path in sorted((tree / "binseq_sym" / paper).rglob("*.py"))]
    return [path for path in paths if not any(map(path.is_relative_to, left_out))]


def report(groups: dict[str, list[Mutant]], outcomes: dict[str, str]) -> int:
    with (HERE / "survivors.tsv").open(encoding="utf-8") as file:
        reasons = {row["key"]: row["why it is still true"] for row in csv.DictReader(file, delimiter="\t")}
    columns = ["a claim", "a unit test", "an exception", "a time-out", "survived"]
    print("| Errors in | Planted |", " | ".join(column.capitalize() for column in columns), "|")
    print("|---" * (len(columns) + 2) + "|")
    for name, mutants in groups.items():
        counts = Counter(outcomes[mutant.key] for mutant in mutants)
        print(f"| {name} | {len(mutants)} |", " | ".join(str(counts[column]) for column in columns), "|")
    survivors = [mutant for mutants in groups.values() for mutant in mutants if outcomes[mutant.key] == "survived"]
    for mutant in survivors:
        reason = reasons.get(mutant.key, "NOT EXPLAINED")
        print(f"\n{mutant.key} {mutant.path}, {mutant.kind}: {reason}\n- {mutant.before}\n+ {mutant.after}")
    return int(any(mutant.key not in reasons for mutant in survivors))


def chosen(mutants: list[Mutant], options: argparse.Namespace) -> list[Mutant]:
    return [mutant for mutant in mutants if any(text in mutant.path for text in options.only)]


def try_proofs(options: argparse.Namespace) -> tuple[dict[str, list[Mutant]], dict[str, str]]:
    rules = chosen(list(trusted.of_kernel(ROOT)), options)
    theorems = chosen(sample(list(trusted.of_library()), options.library, options.seed), options)
    return {"The kernel": rules, "The library": theorems}, trusted.try_all(ROOT, rules + theorems)


def try_papers(options: argparse.Namespace) -> tuple[dict[str, list[Mutant]], dict[str, str]]:
    # A copy, so that the checkout is never changed, and may be edited meanwhile.
    with copied(ROOT) as tree, ThreadPoolExecutor(os.cpu_count()) as pool:
        notebooks = [path for paper in PAPERS for path in under(tree / "notebooks" / paper)]
        derived = sample([m for path in modules(tree) for m in of_module(tree, path)], options.packages, options.seed)
        printed = sample([m for path in notebooks for m in of_notebook(tree, path)], options.notebooks, options.seed)
        derived, printed = chosen(derived, options), chosen(printed, options)
        papers, own = {m.paper for m in derived}, {tree / m.path for m in printed}
        notebooks = [path for path in notebooks if path in own or path.parent.name in papers]
        trials, outcomes = [], {}
        for trial in pool.map(lambda path: try_notebook(tree, path, printed), notebooks):
            trials.append(trial)
            outcomes |= trial.outcomes
            print(f"{trial.path.name}: {dict(Counter(trial.outcomes.values()))}", file=sys.stderr)
        for mutant, outcome in zip(derived, pool.map(lambda m: try_module(tree, m, trials), derived), strict=True):
            outcomes[mutant.key] = outcome
            print(f"{mutant.path}, {mutant.after}: {outcome}", file=sys.stderr)
    return {"The packages": derived, "The notebooks": printed}, outcomes


def try_claims(options: argparse.Namespace) -> tuple[dict[str, list[Mutant]], dict[str, str]]:
    plants = logic.sample(ROOT, options.claims, options.seed)
    paths = [path for path in plants if any(text in path for text in options.only)]
    groups: dict[str, list[Mutant]] = {kind: [] for kind in logic.KINDS}
    outcomes = {}
    with copied(ROOT) as tree, ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = pool.map(lambda path: python(tree, HERE / "logic.py", path, given=json.dumps(plants[path])), paths)
        for path, done in zip(paths, runs, strict=True):
            if done.returncode:
                raise SystemExit(f"{path} fails with no error planted (status {done.returncode}). {done.stderr}")
            lines = list(map(json.loads, done.stdout.splitlines()))
            for (id, kind, before, after), outcome in zip(lines[::2], lines[1::2], strict=True):
                mutant = Mutant(path, None, 0, kind.lower(), "", f"{id}: {before}", f"{id}: {after}")
                if kind and mutant.key not in outcomes:
                    groups[kind].append(mutant)
                    outcomes[mutant.key] = outcome
            print(f"{Path(path).name}: {dict(Counter(lines[1::2]))}", file=sys.stderr)
    return groups, outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--packages", type=int, default=50, metavar="COUNT", help="errors in the papers' packages")
    parser.add_argument("--notebooks", type=int, default=150, metavar="COUNT", help="errors in the notebooks")
    parser.add_argument("--library", type=int, default=100, metavar="COUNT", help="errors in the library of theorems")
    parser.add_argument("--claims", type=int, default=200, metavar="COUNT", help="errors in the logic of proved claims")
    parser.add_argument(
        "--part",
        choices=("claims", "papers", "proofs"),
        help="that logic, the formulas, or the kernel and library",
    )
    parser.add_argument(
        "--only", nargs="+", default=[""], metavar="TEXT", help="of that sample, just the paths with this in them"
    )
    options = parser.parse_args()
    groups, outcomes = {}, {}
    for part, attempt in (("claims", try_claims), ("proofs", try_proofs), ("papers", try_papers)):
        if options.part in (None, part):
            planted, caught = attempt(options)
            groups, outcomes = groups | planted, outcomes | caught
    return report(groups, outcomes)


if __name__ == "__main__":
    raise SystemExit(main())
