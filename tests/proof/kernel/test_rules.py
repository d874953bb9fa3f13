"""Each rule of the kernel, called directly: on false input, and on input that it is meant for.

A misuse comes with a model in which the conclusion that it is after is not true. The rule must refuse, or else keep a
hypothesis that is not true there either. Truth is by brute force, and no search is involved.
"""

import numpy as np
import pytest
from brute_force import Point, space
from entry_models import value

from binseq_sym.proof.kernel import axioms, logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.quantifiers import by_elimination
from binseq_sym.proof.kernel.analysis.derivatives import by_differentiation, lower_order
from binseq_sym.proof.kernel.rearrange import rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import metered
from binseq_sym.proof.language.formulas import FALSE, bind, canonical, defined, function
from binseq_sym.proof.language.meaning import Place, Reader
from binseq_sym.proof.language.parser import parse_formula, parse_statement
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import INFINITY, MINUS_INFINITY, ONE, ZERO, OutOfReach, make, num, subterms, var

k, x, y, w = var("k"), var("x"), var("y"), var("@")


def f(source):
    """A term or a formula. X is random, and the outcome is left free."""
    reader = Reader(Scope(), partial=True)
    reader.random |= {"X", "X[]"}
    return reader.read(parse_statement(source)[0] if source.startswith("defined") else parse_formula(source), Place(w))


def given(conclusion, *hypotheses):
    """A theorem to start from. Each is true, or else says so in a hypothesis."""
    conclusion, *hypotheses = (f(s) if isinstance(s, str) else s for s in (conclusion, *hypotheses))
    return axioms.admit("test", hypotheses, conclusion)


def assume(source):
    return logic.assume(f(source))


def surely(source):
    return bind("surely", w, f(source))


def holds(formula, model):
    point = Point(space(True), {"@": np.float64(0)})
    arguments = {
        p.args[0].value: len(p.args) - 1 - (p.args[0].value[0] == "X") for p in subterms(formula) if p.op == "app"
    }
    for name in formula.free - {"@"}:
        function = value(model.get(name.removesuffix("[]"), "0"), arguments.get(name, 0))
        point.values[name] = function if name in arguments else np.float64(function(point))
    with np.errstate(all="ignore"):
        return bool(point(formula) == 1)


def induct(formula, step, low="0", high=INFINITY, variable=k):
    return logic.induction(variable, f(low) if isinstance(low, str) else low, high, f(formula), step)


def slope(body, point="x"):
    return bind("derivative", var("t"), f(body) if isinstance(body, str) else body, f(point), ONE)


def algebra(goal, *hypotheses):
    return Prover([f(hypothesis) for hypothesis in hypotheses]).theorem(f(goal))


RISKY = "x > 0"  # a hypothesis that a rule must not lose: x is 0 unless the model says otherwise
UNDER_RISK = given("1/x = 1/x", RISKY)
NO_VALUE = "1/y > 0"

MISUSES = {
    "assume": lambda: assume(RISKY),
    "discharge, by a proof with hypotheses": lambda: logic.discharge(UNDER_RISK, given(RISKY, "x > 1")),
    "discharge, of one of two": lambda: logic.discharge(given("x > y", RISKY, "y <= 0"), given("y <= 0", "y = 0")),
    "conjoin": lambda: logic.conjoin(given("1 > 0"), UNDER_RISK),
    "separate": lambda: logic.separate(given("x > 0 and x >= 0", "x > 1"))[0],
    "implication, from the undefined": lambda: logic.implication(f(NO_VALUE), assume(NO_VALUE)),
    "implication, from another": lambda: logic.implication(f("x >= 0"), UNDER_RISK),
    "consequent": lambda: logic.consequent(given("x > 1 implies x > 0")),
    "consequent, of a conjunction": lambda: logic.consequent(given("0 <= x and x > 1", "x > 1")),
    "consequent, of a relation": lambda: logic.consequent(given(make("=", defined(x), f("0 = 0")), "x > 1")),
    "consequent, with a hypothesis": lambda: logic.consequent(given("0 = 0 and x >= 0 implies x > 0", RISKY)),
    "cases, on the undefined": lambda: logic.cases(f(NO_VALUE), given("y != 0", NO_VALUE), given("y != 0", "1/y <= 0")),
    "cases, with different ends": lambda: logic.cases(f(RISKY), assume(RISKY), assume("x <= 0")),
    "cases, the wrong way round": lambda: logic.cases(f("x <= 0"), UNDER_RISK, given("1/x = 1/x", "x <= 0", "x != 0")),
    "cases, with a hypothesis in the first": lambda: logic.cases(
        f("y = 0"), UNDER_RISK, given("1/x = 1/x", "y != 0", "x = y")
    ),
    "cases, that do not cover": lambda: logic.cases(f(RISKY), UNDER_RISK, given("1/x = 1/x", "x < 0")),
    "contradiction, of compatible facts": lambda: logic.contradiction(assume("x >= 0"), assume("x <= 0"), FALSE),
    "contradiction, with a false first": lambda: logic.contradiction(assume(RISKY), assume("x <= 0"), FALSE),
    "contradiction, with a false second": lambda: logic.contradiction(assume("x <= 0"), assume(RISKY), FALSE),
    "absurd, of a truth": lambda: logic.absurd(given("0 = 0"), FALSE),
    "absurd, under a hypothesis": lambda: logic.absurd(logic.assume(FALSE), f(RISKY)),
    "generalise, over a constrained variable": lambda: logic.generalise(x, assume("x >= 0")),
    "generalise, with a hypothesis": lambda: logic.generalise(y, UNDER_RISK),
    "generalise, over the outcome": lambda: logic.generalise(w, assume("X < 1/2")),
    "specialise, an existence": lambda: logic.specialise(given("exists t: t > 0"), ZERO),
    "specialise, at the undefined": lambda: logic.specialise(given("forall t: t = t"), f("1/x")),
    "specialise, with a hypothesis": lambda: logic.specialise(given("forall t: t^2 + x > 0", RISKY), ZERO),
    "specialise, at oo": lambda: logic.specialise(given("forall t: t + 1 > t"), INFINITY),
    "witness, for all": lambda: logic.witness(f("forall t: t = 0"), ZERO),
    "witness, that fails": lambda: logic.witness(f("exists t: t^2 < 0"), ONE),
    "witness, with no value": lambda: logic.witness(f("exists t: not defined(t)"), f("1/x")),
    "obtain, that escapes": lambda: logic.obtain(given("exists t: t > 0"), x, assume(RISKY)),
    "obtain, that is constrained": lambda: logic.obtain(given("exists t: t > 0"), x, given(FALSE, RISKY, "x <= 0")),
    "obtain, a variable of the existence": lambda: logic.obtain(given("exists t: t > x"), x, given(FALSE, "x > x")),
    "obtain, a number": lambda: logic.obtain(given("exists t: t > 1"), ZERO, given(FALSE, "0 > 1")),
    "obtain, from a function": lambda: logic.obtain(
        given(make("lambda", f("k > k"), value="k")), y, given(FALSE, "y > y")
    ),
    "obtain, under a hypothesis": lambda: logic.obtain(
        given("exists t: t*x = 1", RISKY), y, given("x != 0", "y*x = 1")
    ),
    "obtain, with another hypothesis": lambda: logic.obtain(given("exists t: t > 0"), y, UNDER_RISK),
    "instantiate, the conclusion alone": lambda: logic.instantiate(assume("x >= 0"), {"x": f("-1")}),
    "instantiate, at the undefined": lambda: logic.instantiate(given("y = y"), {"y": f("1/x")}),
    "instantiate, by a function that ignores the undefined": lambda: logic.instantiate(
        given("g(1/x) != g(1/x)", "g(1/x) = g(1/x)", "x = 0"), {"g": function([y], ZERO)}
    ),
    "almost surely, from one outcome": lambda: logic.almost_surely(w, assume("X < 1/2")),
    "almost surely, with a hypothesis": lambda: logic.almost_surely(w, UNDER_RISK),
    "certain, of the outcome": lambda: logic.certain(given(make("surely", f("x != 0"), value="x"))),
    "certain, of a negation": lambda: logic.certain(given(make("not", defined(f("1/x"))), "x = 0")),
    "certain, with a hypothesis": lambda: logic.certain(given(surely(RISKY), RISKY)),
    "countable, over the reals": lambda: logic.countable(y, f("y > 0"), given(surely("X != y"), "y > 0")),
    "countable, with a constrained index": lambda: logic.countable(
        k, f("integer(k)"), given(surely("k + X < 1"), "k = 0")
    ),
    "countable, of an existence": lambda: logic.countable(k, f("integer(k)"), given("exists t: t = k")),
    "countable, with an undefined condition": lambda: logic.countable(
        k, f("integer(k) and 1/k > 0"), given(surely("X = X"))
    ),
    "countable, with a hypothesis": lambda: logic.countable(k, f("integer(k)"), given(surely(RISKY), RISKY)),
    "induction, with no base": lambda: induct("k > k", given("k + 1 > k + 1", "k > k")),
    "induction, with no step": lambda: induct("k < 0", given("0 = 0"), "-1"),
    "induction, under the base": lambda: induct("k >= 1", given("k + 1 >= 1", "k >= 1"), "1"),
    "induction, past the top": lambda: induct("k <= -1", given("k + 1 <= -1", "k + 1 <= -1"), "-3", f("-1")),
    "induction, from a fraction": lambda: induct("k < 0", given("k + 1 < 0", "k < 0", "-1/2 <= k"), "-1/2"),
    "induction, with a constrained variable": lambda: induct("k < 0", given("k + 1 < 0", "k < 0", "k >= 0"), "-1"),
    "induction, with a hypothesis": lambda: induct("k < 0", given("k + 1 < 0", "x > x"), "-1"),
    "induction, with a moving top": lambda: induct("k < 0", given("k + 1 < 0", "k + 1 <= k"), "-1", k),
    "induction, from -oo": lambda: induct("k < 0", given("k + 1 < 0", "x > x"), MINUS_INFINITY),
    "defined part, behind a guard": lambda: logic.defined_part(given("x > 0 implies 1/x > 0"), f("1/x")),
    "defined part, of a branch": lambda: logic.defined_part(given("if(x > 0, 1/x, 0) >= 0"), f("1/x")),
    "defined part, of an empty sum": lambda: logic.defined_part(given("sum(1/x, i, 1, 0) = 0"), f("1/x")),
    "defined part, of a denial": lambda: logic.defined_part(given("not defined(1/x)", "x = 0"), f("1/x")),
    "defined part, with a hypothesis": lambda: logic.defined_part(UNDER_RISK, f("1/x")),
    "defined by parts, a quotient": lambda: logic.defined_by_parts(f("1/x").args[1]),
    "defined by parts, 1/0": lambda: logic.defined_by_parts(f("1/0")),
    "defined by parts, a logarithm": lambda: logic.defined_by_parts(f("log(x)")),
    "defined by parts, a root": lambda: logic.defined_by_parts(f("(x - 1)^0.5")),
    "defined by parts, a negative power": lambda: logic.defined_by_parts(make("pow", x, num(-1))),
    "defined by parts, a function": lambda: logic.defined_by_parts(f("h(x)")),
    "defined by parts, a sum of terms": lambda: logic.defined_by_parts(f("1 + log(x)")),
    "defined by parts, a quantifier": lambda: logic.defined_by_parts(f("forall t: 1/t != 0")),
    "defined by first, a guard": lambda: logic.defined_by_first(make("guard", f("x > 0"), f("1/x"))),
    "defined by first, then": lambda: logic.defined_by_first(f("if(x >= 0, 1/x, 0)")),
    "defined by first, otherwise": lambda: logic.defined_by_first(f("if(x > 0, 0, 1/x)")),
    "defined by first, a third part": lambda: logic.defined_by_first(f("x = 0 and x <= 0 and 1/x > 0")),
    "defined by first, the condition": lambda: logic.defined_by_first(f("1/x > 0 implies 1 > 0")),
    "branch, not taken": lambda: logic.branch(f("if(x > 0, 1, 2)"), True),
    "branch, taken": lambda: logic.branch(f("if(x >= 0, 1, 2)"), False),
    "branch, with no value": lambda: logic.branch(f("if(x >= 0, 1/x, 2)"), True),
    "branch, of a sum": lambda: logic.branch(make("add", f("x >= 0"), ONE, ONE), True),
    "reflexive": lambda: logic.reflexive(f("1/x")),
    "replace, by an inequality": lambda: logic.replace_equals(given("x = x"), f("x = 1"), [assume("x <= 1")]),
    "replace, a function": lambda: logic.replace_equals(given("g(2) = 4"), f("h(2) = 4"), [given("g(1) = h(1)")]),
    "replace, with no equation": lambda: logic.replace_equals(given("x = x"), f("x = 1"), []),
    "replace, by a false equation": lambda: logic.replace_equals(given("x = x"), f("x = 1"), [assume("x = 1")]),
    "replace, with a hypothesis": lambda: logic.replace_equals(UNDER_RISK, f("1/y = 1/y"), [assume("x = y")]),
    "replace, a bound variable": lambda: logic.replace_equals(
        given("forall t: 0 = 0*t"), make("forall", f("x = 0*x"), value="x"), [assume("x = 0")]
    ),
    "replace, under a mean": lambda: logic.replace_equals(given("E[1/8] = 1/8"), f("E[X] = 1/8"), [assume("X = 1/8")]),
    "rearrange, by cancelling": lambda: rearrange(given("1 = 1"), f("x/x = 1")),
    "rearrange, by a zero factor": lambda: rearrange(given("0 = 0"), f("0*log(x) = 0")),
    "rearrange, an order": lambda: rearrange(given("x < 1"), f("1 < x")),
    "rearrange, a strict order": lambda: rearrange(given("x <= 0"), f("0 > x")),
    "rearrange, a guard": lambda: rearrange(given("not (x != 0 and 1/x = 0)"), f("not (1/x = 0 and x != 0)")),
    "rearrange, a power": lambda: rearrange(given("2^3 > 7"), f("2 > 7")),
    "rearrange, a sign": lambda: rearrange(given("1 + x > 0"), f("-1 + x > 0")),
    "rearrange, with a hypothesis": lambda: rearrange(assume(RISKY), f("0 < x")),
    "a gap's premise": lambda: axioms.admit("gap", [f(RISKY)], f("x != 0")),
    "a claim's hypothesis": lambda: axioms.recall("claim", [f(RISKY)], f("x != 0")),
    "a textbook's premise": lambda: logic.instantiate(axioms.textbook("integer.gap")[0], {"m": x, "n": x}),
    "differentiate, at a kink": lambda: by_differentiation(slope("abs(t)")),
    "differentiate, at a jump": lambda: by_differentiation(slope("if(t >= 0, 1, 0)")),
    "differentiate, at a compound jump": lambda: by_differentiation(slope("if(y >= 0 and y < 1 and t >= 0, 1, 0)")),
    "differentiate, outside the domain": lambda: by_differentiation(slope("log(t)", "-1")),
    "differentiate, at no point": lambda: by_differentiation(slope("1", "1/x")),
    "differentiate, any function": lambda: by_differentiation(slope("h(t)")),
    "differentiate, beside a gap": lambda: by_differentiation(slope(make("guard", var("t"), f("sqrt(t)")))),
    "differentiate, an integral": lambda: by_differentiation(f("integral(t^2, t, 1, 2)")),
    "differentiate, by a false slope": lambda: by_differentiation(slope("g(t)"), [assume("forall t: g'(t) = 5")]),
    "differentiate, by a slope at some point": lambda: by_differentiation(
        slope("g(t)"), [assume("exists t: g'(t) = 2")]
    ),
    "differentiate, by a bound on a slope": lambda: by_differentiation(
        slope("g(t)"), [assume("forall t: g'(t) >= -9999")]
    ),
    "differentiate, by a second derivative": lambda: by_differentiation(
        slope("g(t)"), [assume("forall t: g''(t) = 2")]
    ),
    "differentiate, by a shifted slope": lambda: by_differentiation(
        slope("g(t)"), [assume("forall t: diff(g(t + 1), t) = 2*t + 2")]
    ),
    "lower order, a higher one": lambda: lower_order(given(defined(slope("t*abs(t)"))), 2),
    "lower order, of a denial": lambda: lower_order(given(make("not", slope("h(t)"))), 0),
    "lower order, of a sum": lambda: lower_order(given(defined(f("sum(1/x, i, 2, 1)"))), 0),
    "lower order, with a hypothesis": lambda: lower_order(given(defined(slope("log(t)")), RISKY), 0),
    "eliminate, a falsehood": lambda: by_elimination(f("exists s: forall t: s > t"), []),
    "eliminate, with a hypothesis": lambda: by_elimination(f("exists t: t*x = 1"), [f(RISKY)]),
    "eliminate, a quotient": lambda: by_elimination(f("exists t: t = 1/x"), []),
    "eliminate, 1/0": lambda: by_elimination(f("exists t: t = 1/0"), []),
    "eliminate, a root": lambda: by_elimination(f("forall t: t^1.5 = t"), []),
    "eliminate, a power 0": lambda: by_elimination(f("forall t: t^0 = t"), []),
    "eliminate, another function": lambda: by_elimination(f("forall t: atan(t) >= 0"), []),
    "eliminate, over the integers": lambda: by_elimination(f("exists t: integer(t) and 2*t = 1"), []),
    "eliminate, min as max": lambda: by_elimination(f("forall t: min(t, 0) >= 0"), []),
    "eliminate, max as min": lambda: by_elimination(f("forall t: max(t, 0) <= 0"), []),
    "eliminate, a weak bound as strict": lambda: by_elimination(f("forall t: abs(t) > 0 or t^2 < 0"), []),
    "an unknown, never said to exist": lambda: algebra("h(x) = h(x)"),
    "an unknown, at another point": lambda: algebra("g(x) = g(1)", "g(x) >= 0", "g(1) >= 0"),
    "an unknown, defined at another point": lambda: algebra("h(x) = h(x)", "h(1) > 0"),
    "an unknown, with opposite shifts": lambda: algebra(
        "p(x + 1, x) = p(x, x + 1)", "defined(p(x + 1, x))", "defined(p(x, x + 1))"
    ),
    "an unknown, of another name": lambda: algebra("g(2) = h(2)", "g(2) > 0", "h(2) > 0"),
    "an unknown, with another body": lambda: algebra("E[X] = E[X^2]", "E[X] > 0", "E[X^2] > 0"),
    "an unknown, of another kind": lambda: algebra(
        "sum(2, i, 1, 3) = prod(2, i, 1, 3)", "sum(2, i, 1, 3) > 0", "prod(2, i, 1, 3) > 0"
    ),
    "an unknown, with another name of form": lambda: algebra(
        "sup(t, t, 0 < t < 1) = inf(t, t, 0 < t < 1)", "sup(t, t, 0 < t < 1) > 0", "defined(inf(t, t, 0 < t < 1))"
    ),
    "an unknown, with another infinite end": lambda: algebra(
        "integral(phi(t), t, 1, oo) = integral(phi(t), t, -oo, 1)",
        "integral(phi(t), t, 1, oo) > 0",
        "integral(phi(t), t, -oo, 1) > 0",
    ),
    "an unknown, behind a guard": lambda: algebra("h(x) = h(x)", "x > 0 implies h(x) > 0"),
    "an unknown, in a branch not taken": lambda: algebra("h(x) = h(x)", "if(x > 0, h(x), 1) > 0"),
    "an unknown, at an undefined point": lambda: algebra("g(x/x) > 0", "g(1) > 0"),
    "an unknown, as a formula": lambda: Prover([make("=", f("forall t: t > 0"), ONE)]).theorem(
        defined(f("forall t: 1/t != 0"))
    ),
}
MODEL = {"X": "U(1)", "g": "t^2", "h": "1/t", "p": "t"}


@pytest.mark.parametrize("name", MISUSES)
def test_a_rule_proves_nothing_false(name):
    try:
        with metered():
            theorem = MISUSES[name]()
    except OutOfReach:
        return
    if theorem is not None:
        assert holds(theorem.conclusion, MODEL) or not all(holds(h, MODEL) for h in theorem.hypotheses)


MISFITS = {
    "consequent": lambda: logic.consequent(given("0 < 1")),
    "cases": lambda: logic.cases(x, given("0 < 1"), given("0 < 1")),
    "almost surely": lambda: logic.almost_surely(make("surely", f("X > 0"), value="@"), given("0 < 1")),
    "induction, on a number": lambda: induct("0 < 1", given("0 < 1"), variable=ONE),
    "induction, from -oo": lambda: logic.induction(k, MINUS_INFINITY, INFINITY, f("0 < 1"), given("0 < 1")),
    "induction, from itself": lambda: induct("0 < 1", given("0 < 1"), "k"),
    "rearrange": lambda: rearrange(given("0 = 0"), f("1/0 = 1/0")),
    "differentiate": lambda: by_differentiation(slope(make("guard", var("t"), f("sqrt(t)")))),
    "an unknown": lambda: Prover([defined(f("forall t: t > 0"))]).attempt(defined(f("forall t: t > 0"))),
}


@pytest.mark.parametrize("name", MISFITS)
def test_a_rule_refuses_what_does_not_fit_it(name):
    with metered(), pytest.raises(OutOfReach):
        MISFITS[name]()


def stated(theorem):
    return canonical(theorem.conclusion), set(map(canonical, theorem.hypotheses))


USES = [
    (lambda: logic.discharge(given("x > 0", "x > 1", "y = 0"), given("x > 1", "x > 2")), "x > 0", "x > 2", "y = 0"),
    (
        lambda: logic.implication(f("x > 0 and 1/x > y"), given("x*y < 1", "x > 0", "1/x > y")),
        "x > 0 and 1/x > y implies x*y < 1",
        defined(f("x > 0 and 1/x > y")),
    ),
    (lambda: logic.consequent(given("x > 1 and y > 1 implies x > 0")), "x > 0", "x > 1", "y > 1"),
    (lambda: logic.cases(f("x > 0"), given("x^2 >= 0", "x > 0"), given("x^2 >= 0", "x <= 0")), "x^2 >= 0"),
    (lambda: logic.generalise(x, given("x^2 + y > 0", "y > 0")), "forall t: t^2 + y > 0", "y > 0"),
    (lambda: logic.specialise(given("forall t: exists x: x > t"), x), "exists t: t > x"),
    (lambda: logic.witness(f("exists t: t > x"), f("1/y")), "exists t: t > x", "1/y > x", "defined(1/y)"),
    (lambda: logic.obtain(given("exists t: t^2 = x", "x = 4"), y, given("x >= 0", "y^2 = x")), "x >= 0", "x = 4"),
    (
        lambda: logic.instantiate(given("E[y] = y"), {"y": f("X")}),
        make("=", bind("expectation", var("@1"), f("X")), f("X")),
        "defined(X)",
    ),
    (lambda: logic.almost_surely(w, given("X > y", "X > 1", "y < 1")), surely("X > y"), surely("X > 1"), "y < 1"),
    (lambda: logic.certain(given(surely("x > 0"))), "x > 0"),
    (lambda: logic.contradiction(assume("x > 0"), assume("x <= 0"), FALSE), FALSE, "x > 0", "x <= 0"),
    (lambda: logic.reflexive(f("log(x)")), "log(x) = log(x)", "defined(log(x))"),
    (lambda: logic.replace_equals(given("g(x) > 0"), f("g(y) > 0"), [given("x = y")]), "g(y) > 0"),
    (lambda: rearrange(given("2*(x + y) > 0"), f("0 < 2*y + 2*x")), "0 < 2*y + 2*x"),
    (
        lambda: logic.countable(k, f("integer(k)"), given(surely("X[k] > 0"), "integer(k)")),
        surely("forall k: integer(k) implies X[k] > 0"),
    ),
    (
        lambda: induct("g(k) > 0", given("g(k + 1) > 0", "g(k) > 0", "integer(k)", "2 <= k", "k + 1 <= y"), "2", y),
        *("g(k) > 0", "integer(2)", "g(2) > 0", "integer(k)", "2 <= k", "k <= y"),
    ),
    (lambda: logic.defined_part(given("y > 0 and log(1/x) > 0"), f("1/x")), "defined(1/x)"),
    (lambda: logic.defined_by_parts(f("x^2 + log(y)")), "defined(x^2 + log(y))", "defined(log(y))"),
    (
        lambda: logic.defined_by_first(f("if(x > 0, log(x), 1/x)")),
        *("defined(if(x > 0, log(x), 1/x))", "x > 0 implies defined(log(x))", "x <= 0 implies defined(1/x)"),
    ),
    (lambda: logic.branch(f("if(x > 0, 1, y)"), True), "if(x > 0, 1, y) = 1", "x > 0"),
    (lambda: logic.branch(f("if(x > 0, 1, y)"), False), "if(x > 0, 1, y) = y", "x <= 0"),
    (lambda: logic.replace_equals(given("E[x*X] > 0"), f("E[y*X] > 0"), [assume("x = y")]), "E[y*X] > 0", "x = y"),
    (lambda: rearrange(given("E[2*(X - y)/(3*x)] > y^1"), f("y < E[(X - y)/x*2/3]")), "y < E[(X - y)/x*2/3]"),
    (lambda: rearrange(given("-(x + 2*y) + 3 = 0"), f("0 = 1 - 2*y - x + 2")), "0 = 1 - 2*y - x + 2"),
    (lambda: lower_order(given("defined(g''(x))"), 1), "defined(g'(x))"),
    (lambda: lower_order(given("defined(g''(x))"), 0), "defined(g(x))"),
    (
        lambda: by_elimination(f("exists t: abs(t)/2 < max(x, y^3)"), [f(RISKY), f(NO_VALUE)]),
        "exists t: abs(t)/2 < max(x, y^3)",
        RISKY,
    ),
    (
        lambda: by_elimination(f("forall t: min(t, -t) = -abs(t) and t/2 + t/2 = t"), []),
        "forall t: min(t, -t) = -abs(t) and t/2 + t/2 = t",
    ),
    (lambda: algebra("g(y) > 0", "g(x) > 0", "x = y"), "g(y) > 0", "g(x) > 0", "x = y"),
    (lambda: algebra("x != y", "g(x) > 0", "g(y) < 0"), "x != y", "g(x) > 0", "g(y) < 0"),
]


@pytest.mark.parametrize("row", range(len(USES)))
def test_a_rule_gives_just_what_it_should(row):
    use, conclusion, *hypotheses = USES[row]
    with metered():
        assert stated(use()) == stated(given(conclusion, *hypotheses))


@pytest.mark.parametrize("body", ["t^3*g(t)", "g(1/t)", "2^t/sqrt(t)", "if(t > 0, log(t), 1)", "max(t, 1)*Phi(-t)"])
@pytest.mark.parametrize("order", ["1", "2"])
def test_a_derivative_has_its_true_value(body, order):
    term = slope(body, "x + 2")
    theorem = by_differentiation(term.with_args([*term.args[:2], f(order)]), [given("forall t: g'(t) = 2*t")])
    assert all(holds(formula, MODEL) for formula in (*theorem.hypotheses, theorem.conclusion))


def test_what_is_taken_on_trust_marks_all_that_rests_on_it():
    gap, claim = axioms.admit("a", [], f("exists t: t > 0")), axioms.recall("b", [f("y > 0")], f("x >= 0"))
    other = axioms.recall("c", [], f("x >= 0"))
    assert logic.obtain(gap, y, claim).sources == {("gap", "a"), ("claim", "b")}
    assert logic.cases(f("y > 0"), claim, other).sources == {("claim", "b"), ("claim", "c")}
    assert logic.discharge(claim, given("y > 0")).sources == {("claim", "b"), ("gap", "test")}
    assert axioms.textbook("markov")[0].sources == {("library", "markov")}
    start = given(surely("x >= 0"))
    derived = [
        logic.implication(f("y > 0"), start),
        logic.instantiate(start, {"x": y}),
        logic.almost_surely(w, start),
        logic.countable(k, f("integer(k)"), start),
        induct("x >= 0", given("x >= 0")),
    ]
    assert all(theorem.sources == {("gap", "test")} for theorem in derived)


def test_only_the_kernel_makes_a_theorem():
    with pytest.raises(TypeError, match="only the kernel"):
        Theorem((), FALSE, frozenset(), frozenset(), object())

    class Forged:
        hypotheses, conclusion, methods, sources = (), FALSE, frozenset(), frozenset()

    with pytest.raises(OutOfReach, match="not a theorem"):
        logic.absurd(Forged(), FALSE)
