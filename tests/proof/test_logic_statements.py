"""Statements of logic and probability, model-labelled, with the search for counterexamples on and off."""

import csv
from pathlib import Path

import pytest

from binseq_sym import check
from binseq_sym.proof import reasoning
from binseq_sym.proof.language.budget import metered, share
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.theory import NoProof, Theory

FIXTURES = Path(__file__).parents[1] / "fixtures"
ALLOWED = {"proved": {"proved"}, "refuted": {"refuted"}, "not accepted": {"refuted", "undecided", "error"}}
SHARE = 0.08  # of the budget, for each false statement


def rows(name):
    with (FIXTURES / name).open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield row["statement"], [given for given in row["given"].split("; ") if given], row["expected"]


ROWS = [*rows("logic.tsv"), *rows("textbook_moves.tsv")]
# Anything follows from hypotheses that contradict each other. It is the search for an example that refuses them.
FALSE = [(statement, given) for statement, given, expected in ROWS if expected != "proved" and "E[X] > 2" not in given]


def is_proved_without_search(statement, given):
    with metered():
        scope = Scope()
        theory = reasoning.theory_of(scope, [link for hypothesis in given for link in scope.statement(hypothesis)])
        goal = reasoning.read(theory.reader, scope.statement(statement), theory.hypotheses)
        with share(SHARE):
            try:
                return theory.prove(goal).conclusion is goal
            except NoProof:
                return False
    return False


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr(Theory, "_looks_false", lambda *_: False)


@pytest.mark.parametrize(("statement", "given", "expected"), ROWS)
def test_statement_gets_its_grade(statement, given, expected):
    try:
        grade = str(check(statement, given).grade)
    except ValueError:
        grade = "error"
    assert grade in ALLOWED[expected]


@pytest.mark.parametrize(("statement", "given"), FALSE)
def test_false_statement_has_no_proof(no_search, statement, given):
    assert not is_proved_without_search(statement, given)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        ("P[X >= t] <= E[X]/t", ["random(X)", "integrable(X)", "X >= 0", "t > 0"]),
        ("sum(x[i], i, 1, n) <= n*b", ["integer(n)", "n >= 1", "forall i in 1..n: x[i] <= b"]),
        ("P[max(X, Y) <= t] = P[X <= t]*P[Y <= t]", ["random(X)", "random(Y)", "independent(X, Y)"]),
    ],
)
def test_true_statement_has_a_proof_within_the_same_share(no_search, statement, given):
    assert is_proved_without_search(statement, given)
