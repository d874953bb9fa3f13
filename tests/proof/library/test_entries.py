"""Each entry of the library is true in concrete models, and false without any one of its premises.

A new entry needs no new test: models are sought among the values of values.toml. Only where that fails does a message
ask for a line in models.toml.
"""

import re
from functools import cache

import pytest
from entry_models import counterexample, recorded, trials

from binseq_sym.proof.language.budget import metered, share
from binseq_sym.proof.language.formulas import conjunction
from binseq_sym.proof.library import Entry, entries
from binseq_sym.proof.search.counterexamples import Counterexample, NotDefined
from binseq_sym.proof.search.models.evaluation import NO_ORACLE
from binseq_sym.proof.search.models.finder import Finder, Findings

DATA = recorded()
WHERE = "tests/proof/library/models.toml"
trials = cache(trials)


def known(name):
    return DATA.get(name, {}).get("models", [])


def refutation(entry):
    """A model of the premises, of some version, in which the conclusion is false or undefined."""
    found = (trial.find(False, known(entry.name), 10 if trial.space.exact else 3) for trial in trials(entry))
    return next((model for model in found if model is not None), None)


@pytest.mark.parametrize("name", entries())
def test_it_is_true(name):
    assert refutation(entries()[name]) is None
    excused = DATA.get(name, {}).get("excused", {})
    assert set(excused) <= set(entries()[name].given), f"a premise that no model can test is gone: see {WHERE}"
    for version, trial in enumerate(trials(entries()[name])):
        assert trial.find(True, known(name)) is not None, (
            f"no model was found that meets the premises of version {version}. Under [{name!r}] in {WHERE}, add one to "
            f"`models`, with a value for each of {', '.join(trial.pools)}; values.toml shows how they are written"
        )


@pytest.mark.parametrize("name", entries())
def test_it_needs_each_premise(name):
    excused = DATA.get(name, {}).get("excused", {})
    for premise in (premise for premise in entries()[name].given if premise not in excused):
        assert counterexample(entries()[name], premise, known(name)) is not None, (
            f"no model was found in which it fails without {premise!r}. Under [{name!r}] in {WHERE}, add one to "
            f"`models`, or add the line: excused.{premise!r} = 'why no such example can be computed'"
        )


def exact_search(entry):
    """The checker's own search, in exact arithmetic, with the prover kept out."""
    for premises, conclusions in entry.versions:
        goal = conjunction(*conclusions)
        with metered(), share(0.004):
            Finder(premises, [goal], lambda _: NO_ORACLE, {}, Findings()).refute(goal, 6)


@pytest.mark.parametrize("subject", sorted({entry.subject for entry in entries().values()}))
def test_the_checkers_search_refutes_none(subject):
    for entry in (entry for entry in entries().values() if entry.subject == subject):
        try:
            exact_search(entry)
        except (Counterexample, NotDefined) as found:
            pytest.fail(f"{entry.name}: {vars(found)}")


def test_each_entry_names_a_book_and_a_place_in_it():
    pattern = r"[^,]+(, [^,]+)*, (chapters? |sections? |Theorem |[IVX]+\.)?\d.*"
    assert [name for name, entry in entries().items() if not re.fullmatch(pattern, entry.source)] == []


def planted(states, *given, infinite=()):
    return Entry("planted", "sums", "A false theorem", states, "", given, infinite=infinite)


@pytest.mark.parametrize(
    "entry",
    [
        planted("sum(1, i, a, b) = b - a + 1", "a <= b"),
        planted("integral(f(t), t, a, b) >= 0", "forall t: f(t) >= 0", "defined(integral(f(t), t, a, b))"),
        planted(
            "defined(sum(f(i), i, 1, b))", "integer(b)", "1 <= b", "forall i in 1..b: defined(f(i))", infinite=("b",)
        ),
        planted("E[X*Y] = E[X]*E[Y]", "bounded(X)", "bounded(Y)"),
        planted("X[n] -> X in probability as n -> oo", "X[n] -> X in law as n -> oo"),
        planted("E[X^2] = v", "X ~ Normal(m, v)"),
    ],
    ids=lambda entry: entry.states,
)
def test_a_false_entry_is_found(entry):
    assert refutation(entry) is not None


def test_the_checkers_search_finds_a_false_entry():
    with pytest.raises(Counterexample):
        exact_search(planted("E[X^2] <= E[X]^2", "integrable(X^2)"))


def test_a_relation_that_an_infinite_end_breaks_does_not_drop_out():
    with pytest.raises(ValueError, match="not true of an infinite end"):
        assert planted("sum(f(i), i, a, b) = 0", "b = a - 1", infinite=("b",)).versions
