"""The guide's three theorems are proved, and stop being so when their statements are made false."""

import re
from pathlib import Path

import pytest

from binseq_sym import Claim, StepFailed

GUIDE = (Path(__file__).parents[1] / "notebooks/.text/guides/04_your_theorem.py").read_text()


def proof(name, old="", new=""):
    """The claim of that name, from the guide's own cells with one change."""
    cells = [cell for cell in re.split(r"# %%.*\n", GUIDE) if re.search(rf"^{name}\b", cell, re.MULTILINE)]
    source = "".join(cells)
    assert old in source
    names = {"Claim": Claim}
    exec(source.replace(old, new), names)
    return names[name]


@pytest.mark.parametrize(
    ("name", "itself", "lines"),
    [("hoeffding", {"hoeffding"}, 5), ("two_points", set(), 7), ("log_odds", set(), 3)],
)
def test_each_is_proved_from_more_basic_theorems(name, itself, lines):
    claim = proof(name)
    assert (claim.verdict, claim.basis, claim.gaps) == ("holds", "proved", [])
    assert claim.rests_on and not itself & set(claim.rests_on)
    assert len(claim.record.steps) == lines


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hoeffding", 'states="P[S >= t] <= exp(-2*', 'states="P[S >= t] <= exp(-4*'),
        ("hoeffding", '"independent(X[1..n])"', '"forall i: random(X[i])"'),
        ("hoeffding", ', "t > 0"', ""),
        ("two_points", "rho^(2*n)/8", "rho^(2*n)/2"),
        ("two_points", '"iid(X)"', '"forall i in 1..n: X[i] ~ Bernoulli(p)"'),
        ("two_points", '"Y[1] ~ Bernoulli(q)", ', ""),
        ("log_odds", "Normal(0, 1/(p*(1 - p)))", "Normal(0, 2/(p*(1 - p)))"),
        ("log_odds", '"iid(X)"', '"forall i in 1..oo: X[i] ~ Bernoulli(p)"'),
        ("log_odds", ', "0 < p < 1"', ""),
    ],
    ids=[f"{name}, {fault}" for name in "abc" for fault in ("wrong constant", "no independence", "hypothesis removed")],
)
def test_each_fails_when_it_is_made_false(name, old, new):
    with pytest.raises(StepFailed):
        proof(name, old, new)
