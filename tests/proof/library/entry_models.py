"""Concrete models for the library's entries, and a seeded search among them.

Run this file to record, in models.toml, what the search finds for entries that lack it. That only saves time.
"""

import json
import random
import sys
import tomllib
from dataclasses import replace
from functools import cache
from itertools import takewhile
from pathlib import Path

import numpy as np
from brute_force import HUGE, Point, Unsure, space
from scipy import special, stats

from binseq_sym.proof.language.formulas import conjunction
from binseq_sym.proof.language.meaning import Place, Reader
from binseq_sym.proof.language.parser import parse_formula
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import subterms, var
from binseq_sym.proof.library import RANDOM, entries

HERE = Path(__file__).parent
RECORDED = HERE / "models.toml"
POOLS = tomllib.loads((HERE / "values.toml").read_text("utf-8"))
SIMULATED = (
    "Normal",
    "Poisson",
    "Density",
    "in law",
    "in probability",
    "asymptotically normal",
    "bounded in probability",
)
WORK = 2_000_000  # numbers that one try may compute, on average
POISSON = stats.poisson(2).cdf(np.arange(30))
SOURCES = {
    "B": lambda point, n, p, outcome: stats.binom.ppf(point.space.uniform(np.float64(1), outcome), n, p),
    "H": lambda point, i, outcome: np.where(point.space.uniform(i, outcome) > 0.75, HUGE, 1.0),
    "U": lambda point, i, outcome: point.space.uniform(i, outcome),
    "N": lambda point, i, outcome: special.ndtri(point.space.uniform(i, outcome)),
    "K": lambda point, i, outcome: np.searchsorted(POISSON, point.space.uniform(i, outcome)).astype(float),
}


def recorded():
    return tomllib.loads(RECORDED.read_text("utf-8"))


@cache
def value(source, arguments):
    """A value from its text. A function's arguments are t, s and r, and then the outcome if it is random."""
    reader = Reader(Scope(), partial=True)
    reader.random |= SOURCES.keys()
    body = reader.read(parse_formula(source), Place(var("@")))

    def function(point, *args):
        names = dict(zip("tsr"[:arguments], args, strict=False)) | {"@": args[-1] if args else None}
        return Point(point.space, SOURCES | names, point.depth, point.thin)(body)

    return function


class Trial:
    """One version of an entry. A model maps each of its variables to a text."""

    def __init__(self, premises, conclusions, heavy=False):
        self.premises, self.conclusion = premises, conjunction(*conclusions)
        parts = list(subterms(*premises, *conclusions))
        names = frozenset().union(*(formula.free for formula in (*premises, *conclusions)))
        uses = {part.args[0].value: part for part in parts if part.op in ("app", "event")}
        self.arguments = {name: len(uses[name].args) - 1 - (name in RANDOM) for name in names & uses.keys()}
        limits = any(part.op == "sequence limit" for part in parts) and names & RANDOM
        laws = any(part.op == "fact" and part.value in SIMULATED for part in parts)
        # An index such as 2*i reaches past the four variables of the exact space.
        far = any(part.op == "app" and part.args[0].value == "X[]" and part.args[1].op == "mul" for part in parts)
        self.space = space(not (limits or laws or far))
        self.pools = {name: self._pool(name, uses.get(name)) for name in sorted(names)}
        for name in names & {"X", "Y", "Z", "X[]"} if heavy and self.space.exact else ():
            self.pools[name] = [*self.pools[name], "H(1)", "-H(1)", "sqrt(H(1))"]
        self.verdict = cache(self._verdict)

    def _pool(self, name, use):
        if use is None:
            return POOLS["numbers"]
        kind = "conditions" if use.op == "event" else "families" if "[]" in name else "functions"
        if name in RANDOM:
            return POOLS["exact" if self.space.exact else "simulated"][kind][min(self.arguments[name], 1)]
        return POOLS[kind][min(self.arguments[name], len(POOLS[kind])) - 1]

    def _verdict(self, formula, model):
        point = Point(self.space, {})
        self.space.work += WORK / 40
        for name, source in model:
            function = value(source, self.arguments.get(name, 0))
            point.values[name] = function if name in self.arguments else np.float64(function(point))
        try:
            with np.errstate(all="ignore"):
                return bool(point(formula) == 1)
        except Unsure:
            return None

    def holds(self, formula, model):
        """True, False if it is false or undefined, or None if the numerics cannot tell."""
        return self.verdict(formula, tuple((name, model[name]) for name in sorted(formula.free)))

    def judge(self, model):
        """Whether the conclusion holds in a model that meets the premises. None for any other model."""
        fits = model.keys() >= self.pools.keys() and all(self.holds(premise, model) for premise in self.premises)
        return self.holds(self.conclusion, model) if fits else None

    def search(self, tries, wanted=()):
        """Models that meet the premises, and give each formula of `wanted` its verdict."""
        rng, demands = random.Random(1), [*((premise, True) for premise in self.premises), *wanted]

        def extended(model, names):
            """The model with values for these names too. Each demand is checked as soon as it can be."""
            for name in rng.sample(names, len(names)):
                due = [(f, verdict) for f, verdict in demands if name in f.free and f.free <= {name, *model}]
                options = (model | {name: source} for source in rng.sample(self.pools[name], len(self.pools[name])))
                options = takewhile(lambda _: self.space.work < limit, options)
                model = next((m for m in options if all(self.holds(f, m) is verdict for f, verdict in due)), None)
                if model is None:
                    break
            return model

        limit = self.space.work + WORK * tries
        for _ in range(tries):
            if self.space.work > limit:
                return
            model = {}
            for group in [*(formula.free for formula, _ in rng.sample(demands, len(demands))), self.pools.keys()]:
                names = sorted(group - model.keys())
                attempts = (extended(model, names) for _ in range(12 if names[1:] else 1))
                if (model := next((attempt for attempt in attempts if attempt is not None), None)) is None:
                    break
            else:
                yield model

    def find(self, verdict, known, tries=60):
        """A model of the premises in which the conclusion has this verdict: one of `known`, or else a new one."""
        found = (model for models in (known, self.search(tries, [(self.conclusion, verdict)])) for model in models)
        return next((model for model in found if self.judge(model) is verdict), None)


def trials(entry, without=None):
    """Each version of the entry, with one of its premises left out if need be."""
    shorter = entry if without is None else replace(entry, given=tuple(p for p in entry.given if p != without))
    return [Trial(*version, heavy=without is not None) for version in shorter.versions]


def counterexample(entry, premise, known):
    """A model in which the entry is false without that premise."""
    searches = ((trial, tries) for tries in (0, 60) for trial in trials(entry, premise))
    return next(filter(lambda model: model is not None, (t.find(False, known, tries) for t, tries in searches)), None)


def write(data):
    lines = ["# For each entry, models in which it holds, and models in which it fails without one of its premises."]
    for name in (name for name in entries() if any(data.get(name, {}).values())):
        pairs = (sorted(model.items()) for model in data[name].get("models", []))
        rows = (", ".join(f"{json.dumps(k) if '[' in k else k} = {json.dumps(v)}" for k, v in row) for row in pairs)
        lines += ["", f"[{json.dumps(name)}]", "models = [", *(f"  {{ {row} }}," for row in rows), "]"]
        lines += [f"excused.{json.dumps(k)} = {json.dumps(why)}" for k, why in data[name].get("excused", {}).items()]
    RECORDED.write_text("\n".join(lines) + "\n", "utf-8")


def record(names):
    data = recorded()
    for entry in (entries()[name] for name in names):
        models = data.setdefault(entry.name, {}).setdefault("models", [])
        needed = [premise for premise in entry.given if premise not in data[entry.name].get("excused", {})]
        wanted = [(trial.find, True) for trial in trials(entry)] + [(counterexample, entry, p) for p in needed]
        for find, *args in wanted:
            if (model := find(*args, models)) is None:
                print(f"{entry.name}: no model was found {f'without {args[1]}' if args[1:] else 'of its premises'}")
            elif model and model not in models:
                models.append(model)
                write(data)


if __name__ == "__main__":
    record(sys.argv[1:] or entries())
