"""Claims that state a result, as their author meets them."""

from contextlib import nullcontext

import pytest

from binseq_sym import Claim, StepFailed, check
from binseq_sym.proof.claims import registry, statements
from binseq_sym.proof.language.budget import scaled
from binseq_sym.proof.search.models.finder import Finder
from binseq_sym.proof.theory import Theory

# True by Euler, and beyond the checker: so a step that proves it has used what it was given.
CUBES = "{}^3 + {}^3 != {}^3"
WHOLE = ["integer(a)", "integer(b)", "integer(c)"]


@pytest.fixture(autouse=True)
def alone(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "RECORDS", [])
    monkeypatch.chdir(tmp_path)


def standing(claim):
    return str(claim.verdict), str(claim.basis)


def euler():
    """Its definition of `s` is one that its users will contradict."""
    lemma = Claim("euler", "Cubes", [*WHOLE, "a > 0", "b > 0"], let={"s": "a^3 + b^3"}, states="s != c^3")
    lemma.cite("Euler", "Fermat's last theorem for cubes", admits="s != c^3")
    return lemma


def test_a_claim_holds_only_once_a_step_reaches_its_statement():
    claim = Claim("c", "C", ["0 < x < 1"], states="x^3 < x and x^2 < 1")
    claim.step("x^2 < x")
    claim.step("x^3 < x")
    assert claim.verdict == "undecided" and "no step reaches its statement" in claim._repr_markdown_()
    claim.step("x^2 < 1")
    assert standing(claim) == ("holds", "proved")


def test_prose_does_not_reach_a_statement():
    claim = Claim("c", "C", states="x > 0")
    claim.step("x^2 >= 0")
    claim.argue("So `x > 0`")
    assert claim.verdict == "undecided"


def test_a_steps_own_premise_is_owed():
    claim = Claim("c", "C", states="x >= 1000")
    claim.step("x >= 1000", given=["x >= 1000"])
    with claim.suppose("x > 2000"):
        claim.conclude()
    assert claim.verdict == "undecided"
    with pytest.raises(StepFailed, match="refuted"):
        claim.conclude(by=1)


def test_cases_discharge_their_premises():
    given = ["function(f)", "forall t >= 0: f(t) > 1", "forall t < 0: f(t) > 2"]
    claim = Claim("c", "C", given, states="f(x) > 1", example={"f(t)": 3})
    for case in ("x >= 0", "x < 0"):
        with claim.suppose(case):
            claim.step("f(x) > 1")
    assert claim.verdict == "undecided"
    claim.conclude()
    assert standing(claim) == ("holds", "proved")


def test_what_is_obtained_serves_later_steps_and_needs_a_new_name():
    given = ["function(f)", "exists B: forall t: abs(f(t)) <= B"]
    claim = Claim("c", "C", given, states="exists C: forall t: f(t) <= C")
    claim.obtain("M", "forall t: abs(f(t)) <= M")
    claim.step("forall t: f(t) <= M")
    claim.conclude()
    assert standing(claim) == ("holds", "proved")
    with pytest.raises(ValueError, match="x already has a meaning"):
        Claim("d", "D", states="x > 0").obtain("x", "x > 0")


def test_a_used_claim_is_instantiated_and_its_gaps_are_inherited():
    euler()
    given = ["integer(k)", "integer(m)", "k > 0"]
    user = Claim("user", "U", given, states=CUBES.format("k", 2, "m"), uses=["euler"])
    user.conclude(by={"euler": {"a": "k", "b": 2, "c": "m"}})
    further = Claim("further", "F", states="x^2 >= 0", uses=["user"])
    further.conclude()
    assert standing(user) == standing(further) == ("holds", "argued")
    assert user.gaps == further.gaps == ["s != c^3 (Euler: Fermat's last theorem for cubes)"]


def test_a_used_claims_premises_are_owed():
    euler()
    with pytest.raises(StepFailed, match="refuted"):
        Claim("user", "U", [*WHOLE, "a > 0"], states=CUBES.format(*"abc"), uses=["euler"]).conclude(by="euler")


def test_a_used_claims_definitions_are_its_own():
    euler()
    given = [*WHOLE, "a > 0", "b > 0"]
    with pytest.raises(StepFailed, match="refuted"):
        Claim("same", "S", given, let={"s": "a^3"}, states="s != c^3", uses=["euler"]).conclude(by="euler")
    other = Claim("other", "O", given, let={"s": "a^3"}, states="s + b^3 != c^3", uses=["euler"])
    other.conclude(by="euler")
    assert other.verdict == "holds"


def test_a_claim_that_is_known_only_from_the_index_is_conditional(tmp_path):
    (tmp_path / statements.INDEX).write_text(statements.index_text({"euler": euler().record.formal}))
    registry.RECORDS = []
    user = Claim("user", "U", [*WHOLE, "a > 0", "b > 0"], states=CUBES.format(*"abc"), uses=["euler"])
    user.conclude()
    assert user.verdict == "undecided"
    assert "holds if what it uses holds, basis proved from euler" in repr(user)


def test_a_failure_names_the_missing_premise_or_statement():
    claim = Claim("c", "C", ["random(X)", "t > 0"], states="P[abs(X) >= t] <= E[abs(X)]/t", uses=["absent"])
    with pytest.raises(StepFailed, match=r"needs integrable\(.*X.*not proved.*absent is not known.*binseq index"):
        claim.conclude(by="markov")
    with pytest.raises(ValueError, match="did you mean markov"):
        claim.conclude(by="markof")


def test_a_false_formula_cannot_be_admitted():
    with pytest.raises(StepFailed, match="refuted"):
        Claim("c", "C", states="x^2 > 0").argue("A square", admits="x^2 > 0")


def test_a_hypothesis_in_words_is_a_gap():
    claim = Claim("c", "C", states="x^2 >= 0", assume="The data are real")
    claim.conclude()
    assert (standing(claim), claim.gaps) == (("holds", "argued"), ["Assumed in words: The data are real"])


def test_contradictory_hypotheses_prove_nothing():
    with pytest.raises((ValueError, StepFailed), match="contradict"):
        Claim("c", "C", ["function(f)", "forall t: f(t) > 0", "f(1) < 0"], states="f(2) > 5").conclude()


def test_the_library_is_named_at_any_depth():
    tail = Claim("tail", "T", ["random(X)", "X >= 0", "integrable(X)"], states="P[X >= 2] <= E[X]/2")
    tail.conclude(by="markov")
    assert "markov" in set(tail.rests_on) & set(Claim("user", "U", uses=["tail"]).rests_on)


@pytest.mark.parametrize(
    ("function", "problem"), [("t^3", None), ("t", "break the statement"), ("t^2", "not shown to meet")]
)
def test_an_erratums_witness_must_meet_the_hypotheses_and_break_the_statement(function, problem):
    Claim("right", "R", ["increasing(f)"], states="f(1) > f(0)").conclude()
    wrong = Claim("wrong", "W", ["increasing(f)"], states="f'(0) > 0", witness={"f(t)": function})
    erratum = {"severity": "error", "corrected_by": "right", "survives": "It rises"}
    if problem:
        with pytest.raises(StepFailed, match=problem):
            wrong.refute(**erratum)
    else:
        wrong.refute(**erratum)
    assert wrong.verdict == ("undecided" if problem else "refuted")


def test_only_leaves_out_the_steps_that_it_does_not_name():
    claim = Claim("test.only", "Only", states="x^2 + 1 > 0")
    claim.argue("Admitted", admits="x^2 + 1 > 0")
    assert "z3" not in claim.conclude(by=["only", 1])._repr_markdown_()
    assert "z3" in claim.conclude(by="only")._repr_markdown_()


def test_a_step_for_each_n_is_taken_for_all_and_at_random_values():
    claim = Claim("test.each", "Each", ["iid(X)"], states="forall n in 1..oo: exp(X[n]) >= 1 + X[n]")
    claim.step("exp(u) >= 1 + u")
    claim.step("exp(X[n]) >= 1 + X[n]", given=["n in 1..oo"], by=["only", {1: {"u": "X[n]"}}])
    claim.conclude(by=["only", 2])
    assert claim.basis == "proved"


def test_a_number_inside_a_probability_takes_no_random_value():
    claim = Claim("test.bound", "Bound", ["random(X)", "integrable(X)", "X > 0"], states="P[X >= X] <= E[X]/X")
    with pytest.raises(ValueError, match="cannot be given a random value"):
        claim.conclude(by={"markov": {"X": "X", "t": "X"}})


def test_a_step_refutes_what_it_supposed_only_if_it_is_absurd():
    given = ["function(f)", "forall t: f(t) >= 1"]
    whole, part = "integral(f(t), t, 0, oo)", "integral(f(t), t, 0, abs(I) + 1)"
    with scaled(0.1):
        early, claim = (
            Claim(id, "C", given, let={"I": whole}, states="not defined(I)", example={"f(t)": 1}) for id in "ab"
        )
        for each in (early, claim):
            each.argue("a part of it", admits=f"I >= {part}", given=["defined(I)"])
        with pytest.raises(StepFailed):
            early.conclude()
        claim.argue("that part is more", admits="I > I", given=["defined(I)"])
        claim.conclude()
    assert claim.verdict == "holds"


def test_a_named_step_serves_once_its_premise_is_supposed():
    claim = Claim("owing", "Owing", ["increasing(f)"], states="x < y implies f(x)^3 < f(y)^3")
    claim.step("f(x)^3 < f(y)^3", given=["x < y"])
    claim.conclude(by=["only", 1])
    assert claim.basis == "proved"


def test_a_named_step_does_not_serve_without_its_premise():
    claim = Claim("owed", "Owed", ["increasing(f)"], states="f(x) < f(y)")
    claim.step("f(x) < f(y)", given=["x < y"])
    with pytest.raises(StepFailed):
        claim.conclude(by=["only", 1])


def test_a_family_that_a_hypothesis_names_is_a_witness():
    bits = "forall j in 1..oo: {0}[j] = 0 or {0}[j] = 1".format
    claim = Claim("family", "Family", [bits("x"), "x[1] = 1"], states=f"exists y[]: ({bits('y')}) and y[1] = 1")
    claim.conclude()
    assert claim.basis == "proved"


def test_a_known_bound_is_carried_across_equations_but_not_made_sharper():
    given = ["function(f)", "function(g)", "f(x) = g(x)", "abs(g(x) - 1) <= 2"]
    claim = Claim("exchange", "Equals for equals", given, states="abs(f(x) - 1) <= 2")
    claim.conclude()
    assert claim.verdict == "holds"
    with pytest.raises(StepFailed):
        claim.step("abs(f(x) - 1) <= 1")


@pytest.mark.parametrize(("limit", "follows"), [("v[n] -> 1", True), ("v[n] -> 2", False)])
def test_a_limit_follows_from_those_of_which_it_is_a_combination(limit, follows):
    given = ["u[n] - v[n] -> 2 as n -> oo", "u[n] -> 3 as n -> oo"]
    claim = Claim("test.limits", "Limits", given, states=f"{limit} as n -> oo", example={"u[n]": 3, "v[n]": 1})
    with nullcontext() if follows else pytest.raises(StepFailed):
        claim.conclude(by="only")
    assert (claim.verdict == "holds") == follows


def test_what_implies_something_false_is_denied():
    tends = "X[n] -> 0 in probability as n -> oo"
    given = ["iid(X)", "X[1] ~ Bernoulli(1/2)"]
    claim = Claim("test.denied", "Denied", [*given, "c > 0", f"({tends}) implies c < 0"], states=f"not ({tends})")
    theory = claim._grader._proof.theory
    assert theory.prove(claim._grader._proof.statement, only=True)


def test_an_example_of_some_hypotheses_does_not_serve_for_more():
    Claim("test.some", "Some", ["random(X)", "X > 1"], states="X > 0").conclude()
    with pytest.raises((StepFailed, ValueError)):
        Claim("test.more", "More", ["random(X)", "X > 1", "X < 1"], states="X > 0").conclude()


def test_an_example_that_breaks_a_hypothesis_is_blamed():
    claim = Claim("a", "A bound", ["y < 1", "x > 0"], states="x > -1", example={"x": -1})
    with pytest.raises(StepFailed, match="the example does not meet the hypothesis x > 0"):
        claim.conclude()


def test_an_unfinished_claim_shows_no_basis():
    assert repr(Claim("a", "A bound", ["x > 0"], states="x > -1")) == "a: undecided, basis none: x > -1"


def test_a_derivative_that_a_plain_step_takes_is_shown_as_its_premise():
    claim = Claim("a", "A slope", ["increasing(f)"])
    assert "differentiable" in claim.step("f'(x) >= 0")._repr_markdown_()
    assert "for increasing(f), differentiable(f, 2)." in repr(check("f''(x) + f'(x) >= f''(x)", ["increasing(f)"]))
    assert "differentiable" not in repr(check("f(1) > f(0)", ["increasing(f)"]))


@pytest.mark.parametrize(("shape", "sign"), [("increasing", ">="), ("decreasing", "<=")])
def test_the_sign_of_a_slope_needs_the_derivative(shape, sign):
    assert check(f"forall x: f'(x) {sign} 0", [f"{shape}(f)", "differentiable(f)"])
    assert not check(f"forall x: f'(x) {sign} 0", [f"{shape}(f)"])


def test_a_rule_that_ties_neighbours_does_not_call_for_itself_without_end():
    given = ["forall j in 1..oo: x[j] = 0 or x[j] = 1", "forall j in 1..oo: x[j]*x[j + 1] = 0", "k in 1..oo"]
    with scaled(0.1):
        assert Claim("a", "No two ones", given, states="x[k] + x[k + 1] <= 1", example={"x[j]": 0}).conclude()


def test_steps_are_cross_examined_although_the_hypotheses_are_dear(monkeypatch):
    """A false step is refuted before any proof is sought."""
    monkeypatch.setattr(Theory, "prove", lambda *_: pytest.fail("a proof was sought"))
    given = ["positive(p)", "integral(p(t), t, -oo, oo) = 1", "integral(t^2*p(t), t, -oo, oo) = 1"]
    claim = Claim("a", "A peak", given, states="p(0) > 1", example={"p(t)": "phi(t)"})
    monkeypatch.setattr(Finder, "confirms", lambda *_: True)
    with pytest.raises(StepFailed, match="refuted"):
        claim.conclude()
