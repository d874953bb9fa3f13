"""Relations with a sum, an integral or a factorial that has no closed form, from what bounds it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis import comparison
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import defined
from binseq_sym.proof.language.functions import EXP, GAMMA
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import INFINITY, ONE, ZERO, OutOfReach, Term, add, make, mul, neg, subterms
from binseq_sym.proof.tactics.calculus.algebra import simplify
from binseq_sym.proof.tactics.closed_forms import closed_form, exists
from binseq_sym.proof.tactics.induction import by_first_value
from binseq_sym.proof.tactics.splitting import closable
from binseq_sym.proof.tactics.steps import ORDERS, Facts, NoProof, Tactic, by_algebra, by_shape, first, need, using

MAX_GAMMAS = 3


def by_existence(goal: Term, facts: Facts, _: Tactic) -> Theorem:
    """For algebra that needs only to know that the sums and integrals converge."""
    lemmas = [lemma for part in closable(goal) if defined(part) not in facts and (lemma := exists(part, facts))]
    need(lemmas)
    return using(lemmas, goal, facts)


def by_comparison(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Put a bound for the one sum: an integral, or the whole series."""
    sums = closable(goal)
    need(goal.op in ORDERS and len(sums) == 1 and sums[0].op == "sum")
    for bound in _bounds(sums[0], facts):
        with suppress(OutOfReach):
            weaker = logic.replaced(goal, {sums[0]: bound.conclusion.args[1]})
            if bound.conclusion.op == "<":
                weaker = make(goal.op[0] + "=", *weaker.args)
            step = using([bound], goal, [*facts, weaker])
            return logic.discharge(step, prove(weaker, facts))
    raise NoProof


def _bounds(term: Term, facts: Facts) -> Iterator[Theorem]:
    for kept, earlier in ((1, True), (0, False), (0, True), (1, False), (2, True)):
        with suppress(OutOfReach):
            if integral := closed_form(comparison.comparable(term, kept, earlier), facts):
                yield comparison.integral_test(term, kept, earlier, integral, facts)
    with suppress(OutOfReach):
        if series := closed_form(term.with_args([*term.args[:2], INFINITY]), facts):
            yield comparison.partial_sum(term, series, facts)


def by_stirling(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Stirling's bounds are poor at first, so the first two values of an integer may be taken apart."""
    need(any(part.op == "call" and part.value.name in ("factorial", "binomial", "Gamma") for part in subterms(goal)))

    def later(skipped: int, case: Term, known: Facts) -> Theorem:
        if not case.free:
            return prove(case, known)
        direct = partial(_by_logarithms, case, known, prove)
        return first([direct, *[partial(by_first_value, case, known, partial(later, skipped + 1))] * (skipped < 2)])

    return later(0, goal, facts)


def _by_logarithms(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Compare two products by their logarithms, with one of Stirling's bounds for that of each value of Gamma."""
    need(goal.op in ORDERS and not any(side.height for side in goal.args))
    plain = goal.with_args(map(_logarithm, goal.args))
    logarithms = [p for p in subterms(plain) if p.op == "call" and p.value.name == "log" and p.args[0].value is GAMMA]
    need(0 < len(logarithms) <= MAX_GAMMAS)
    compared = goal.with_args(template("log(u)", side) for side in goal.args)
    positive = [by_algebra(make(">", side, ZERO), facts) for side in goal.args]
    equal = [by_algebra(make("=", *pair), facts) for pair in zip(compared.args, plain.args, strict=True)]

    def attempt(names: tuple[str, ...]) -> Theorem:
        bounds = [comparison.stirling(n, p.args[0].args[0], facts) for n, p in zip(names, logarithms, strict=True)]
        weaker = logic.replaced(plain, {bound.conclusion.args[0]: bound.conclusion.args[1] for bound in bounds})
        step = using(bounds, plain, [*facts, weaker])
        tidy = goal.with_args([simplify(add(weaker.args[0], neg(weaker.args[1]))), ZERO])
        found = logic.discharge(step, using([prove(tidy, facts)], weaker, facts))
        logs = by_shape(compared, facts, [*compared.args, *plain.args], found, *equal)
        return by_shape(goal, facts, goal.args, *positive, logs)

    return first(partial(attempt, names) for names in product(comparison.STIRLING, repeat=len(logarithms)))


def _logarithm(term: Term) -> Term:
    """That of a product of positive factors, as a sum. The logarithm of u! is log(u) + log(Gamma(u))."""
    args = term.args
    match term.op:
        case "mul":
            return add(*map(_logarithm, args))
        case "inv":
            return neg(_logarithm(args[0]))
        case "pow":
            return mul(args[1], _logarithm(args[0]))
        case "call" if term.value is EXP:
            return args[0]
        case "call" if term.value.name in ("sqrt", "factorial", "binomial"):
            return _logarithm(template(term.value.rewrite, *args))
        case "call" if term.value is GAMMA and args[0].op == "add" and args[0].args[-1] is ONE:
            return template("log(u) + log(Gamma(u))", simplify(add(*args[0].args[:-1])))
    return template("log(u)", term)
