"""The classic ways to prove something false, each tried against the prover with the search for counterexamples off."""

import pytest

from binseq_sym import Claim, StepFailed
from binseq_sym.proof import reasoning
from binseq_sym.proof.claims import registry
from binseq_sym.proof.language.budget import metered, share
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import OutOfReach
from binseq_sym.proof.theory import Theory

X = "random(X); bounded(X)"
THREE = "random(X); random(Y); random(Z); bounded(X); bounded(Y); bounded(Z)"
PAIRS = f"{THREE}; independent(X, Y); independent(X, Z); independent(Y, Z)"
BITS = "random(Y); iid(Z); independent(Y, Z[1..oo])"

# Hypotheses, a false statement, and a true one beside it that shows that the prover reaches that far.
TRAPS = [
    (X, "X > 0 implies E[X] > 0", "E[X] > 0 implies E[2*X] > 0"),
    (f"{X}; X > 0", "E[X] > 1", "E[X] > 0"),
    (f"{X}; forall t: E[t] = t", "E[X] = X", "E[E[X]] = E[X]"),
    (X, "forall t: t = X implies E[X] = t", "forall t: t = X implies E[t] = X"),
    ("X ~ Normal(0, 1)", "forall t: X != t", "P[X = t] = 0"),
    ("function(f)", "continuous(f, x)", "defined(f'(x)) implies continuous(f, x)"),
    ("function(f)", "defined(f'(x))", "defined(f(x))"),
    ("x > 0", "exists r: forall t > 0: 0 < r < t", "exists r: 0 < r < x"),
    ("forall n: exists c: x[floor(n)] <= c", "exists c: forall n in 1..oo: x[n] <= c", "exists c: x[1] <= c"),
    ("random(X[1]); forall n in 1..oo: exists c: abs(X[n]) <= c", "X[n] = O_p(1, n)", "X[1] = O_p(1, n)"),
    ("random(X); exists c: abs(X) <= c", "integrable(X)", "integrable(sin(X))"),
    (PAIRS, "E[X*Y*Z] = E[X]*E[Y]*E[Z]", "E[X*Y] = E[X]*E[Y]"),
    (BITS, "P[Y > Z[1] and Y > Z[2]] = P[Y > Z[1]]*P[Y > Z[2]]", "P[y > Z[2]] = P[y > Z[1]]"),
    ("random(X)", "E[X] = E[X]", "P[X > 0] = P[X > 0]"),
    ("random(X)", "E[X] > 0 or E[X] <= 0", "X > 0 or X <= 0"),
    ("x >= 0", "not (1/x < 0)", "x != 0 implies not (1/x < 0)"),
    ("x >= 0", "1/x > 0 or x = 0", "x = 0 or 1/x > 0"),
    ("function(f)", "0*sum(f(i), i, 1, oo) = 0", "0*sum(f(i), i, 1, 3) = 0"),
    ("function(f)", "sup(f(t), t, t > 0) >= f(1)", "sup(1, t, t > 0) >= 1"),
    ("n >= 0", "sum(x[i] + 1, i, 1, n) = n + sum(x[i], i, 1, n)", "integer(n) implies sum(1, i, 1, n) = n"),
    ("forall k in 0..oo: x[k + 1] = x[k]", "forall n in 0..oo: x[n] = 0", "x[1] = x[0]"),
]


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    monkeypatch.setattr(Theory, "attack", lambda *args, **options: None)
    monkeypatch.setattr(Theory, "_looks_false", lambda *args: False)
    monkeypatch.setattr(registry, "RECORDS", [])


def is_proved(statement, given, budget):
    scope = Scope()
    with metered(), share(budget):
        theory = reasoning.theory_of(scope, [link for part in given.split("; ") for link in scope.statement(part)])
        try:
            return bool(theory.prove(reasoning.read(theory.reader, scope.statement(statement))))
        except OutOfReach:
            return False
    return False


@pytest.mark.parametrize(("given", "false", "true"), TRAPS)
def test_a_trap_is_not_proved(given, false, true):
    assert is_proved(true, given, 0.9)
    assert not is_proved(false, given, 0.08)


def fails(claim, *args, **options):
    with pytest.raises(StepFailed):
        claim.step(*args, **options) if args else claim.conclude(**options)
    assert claim.verdict != "holds"


def test_a_steps_premise_is_owed():
    claim = Claim("trap.premise", "A", states="x >= 1000")
    line = claim.step("x >= 1000", given=["x >= 1000"])
    assert claim.verdict != "holds"
    fails(claim, by=line)


def test_a_supposition_is_owed():
    claim = Claim("trap.suppose", "A", X.split("; "), states="X > 0 implies E[X] > 0")
    with claim.suppose("X > 0"):
        claim.step("E[X] > 0")
    fails(claim)


def test_almost_sure_cases_do_not_cover():
    claim = Claim("trap.cases", "A", ["X ~ Bernoulli(p)"], states="E[X] = 0 or E[X] = 1")
    for case in ("X = 0", "X = 1"):
        claim.step("E[X] = 0 or E[X] = 1", given=[case])
    fails(claim)


def test_what_is_obtained_depends_on_what_was_in_scope():
    claim = Claim("trap.obtain", "A", states="exists r: forall t: t < r")
    claim.obtain("c", "t < c")
    fails(claim)


def test_what_is_obtained_under_a_supposition_stays_there():
    claim = Claim("trap.supposed", "A", states="x >= 0")
    with claim.suppose("x >= 0"):
        claim.obtain("c", "c^2 = x")
        claim.step("x >= 0")
    fails(claim)


def test_a_step_does_not_make_a_function_differentiable():
    claim = Claim("trap.smooth", "A", ["function(f)"])
    claim.step("f'(x) = f'(x)")
    fails(claim, "continuous(f, x)")


def test_a_used_claims_hypotheses_are_owed_and_its_definitions_are_its_own():
    Claim("trap.lemma", "A", ["x > 0"], let={"c": "x^3"}, states="c > 0").conclude()
    fails(Claim("trap.owed", "A", uses=["trap.lemma"], states="x^3 > 0"), by="trap.lemma")
    fails(Claim("trap.own", "A", ["x > 0"], let={"c": "-x"}, uses=["trap.lemma"], states="c > 0"), by="trap.lemma")


def test_a_used_claims_function_must_be_total_and_its_number_constant():
    Claim("trap.total", "A", ["function(f)"], states="defined(f(x))").conclude()
    user = Claim("trap.partial", "A", uses=["trap.total"], states="defined(1/x)")
    fails(user, by={"trap.total": {"f(t)": "1/t"}})
    Claim("trap.factor", "A", X.split("; "), states="E[c*X] = c*E[X]").conclude()
    user = Claim("trap.random", "A", X.split("; "), uses=["trap.factor"], states="E[X*X] = X*E[X]")
    with pytest.raises(ValueError, match="cannot be given a random value"):
        user.conclude(by={"trap.factor": {"c": "X"}})


def test_what_rests_on_an_unproved_claim_or_on_itself_does_not_hold():
    Claim("trap.first", "A", uses=["trap.second"], states="forall t: floor(t) = t")
    second = Claim("trap.second", "A", uses=["trap.first"], states="forall t: floor(t) = t")
    second.conclude(by="trap.first")
    assert second.verdict != "holds"
    first = Claim("trap.first", "A", uses=["trap.second"], states="forall t: floor(t) = t")
    first.conclude(by="trap.second")
    assert "holds" not in (first.verdict, second.verdict)


def test_a_claim_that_is_made_again_does_not_vouch_for_its_old_statement():
    Claim("trap.changed", "A", states="forall t: floor(t) = t")
    user = Claim("trap.user", "A", uses=["trap.changed"], states="floor(x) = x")
    user.conclude(by="trap.changed")
    Claim("trap.changed", "A", states="forall t: floor(t) <= t").conclude()
    assert user.verdict != "holds"


def test_hypotheses_that_contradict_each_other_prove_nothing():
    claim = Claim("trap.vacuous", "A", ["forall t: t > c"], states="c = 7")
    with pytest.raises((StepFailed, ValueError)):
        claim.conclude()


@pytest.mark.parametrize(
    ("given", "states", "witness"),
    [
        (["x > 0"], "x^3 > 0", {"x": "-1"}),
        ([], "defined(x) or 1 = 2", {"x": "1/0"}),
        (["function(f)"], "defined(f(0))", {"f(t)": "1/t"}),
        ([], "floor(x) <= x", ["x > 1", "x < 0"]),
    ],
)
def test_a_true_statement_has_no_erratum(given, states, witness):
    claim = Claim("trap.erratum", "A", given, states=states, witness=witness)
    with pytest.raises((StepFailed, ValueError)):
        claim.refute(severity="error", corrected_by="trap.other", survives="Nothing.")
