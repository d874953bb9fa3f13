"""Tactics that make a goal simpler: they remove an equation or a kink, or take logarithms."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce

from flint import fmpq

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.normal_forms import MaybeUndefined
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.covering import whole_part
from binseq_sym.proof.kernel.enclosure.balls import fraction
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import body_at, conjuncts, defined, fresh, is_total, negation, put, strict_parts
from binseq_sym.proof.language.functions import ABS, EXP
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import RELATIONS, ZERO, Term, add, inv, make, mul, neg, num, subterms, var
from binseq_sym.proof.search.equations import solutions
from binseq_sym.proof.tactics.closed_forms import CLOSABLE, closed_form
from binseq_sym.proof.tactics.induction import is_short
from binseq_sym.proof.tactics.reading import ELEMENTARY, NormalForm, approximately, interval, is_algebraic, is_plausible
from binseq_sym.proof.tactics.steps import (
    BRIEFLY,
    ORDERS,
    Facts,
    NoProof,
    Tactic,
    by_algebra,
    by_cases,
    by_shape,
    first,
    follows,
    gap_of,
    need,
    paid,
    rewriting,
    using,
)

_WAVES = ("sin", "cos", "tan")
_PERIODS = ("2*pi", "2", "24*pi")


def by_elimination(goal: Term, facts: Facts, prove: Tactic, any_root: bool = False) -> Theorem:
    """Use an equation among the facts to remove a variable."""
    for equation in sorted(facts, key=lambda fact: fact.op != "=" or fact.args[0].op != "var"):
        for name, values in solutions(equation, [fact for fact in facts if fact is not equation], any_root):
            x = var(name)
            tactics = [partial(_solved, equation, x, value, prove) for value in values]
            if len(values) == 1:
                return tactics[0](goal, facts)
            middle = values[0].args[0] if values[0].op == "add" else ZERO
            return by_cases(make(">=", x, middle), goal, facts, *tactics)
    raise NoProof


def _solved(equation: Term, x: Term, value: Term, prove: Tactic, goal: Term, facts: Facts) -> Theorem:
    """The equation itself gives way to "the value is defined", since no sample could confirm it."""
    solved = by_algebra(make("=", x, value), facts)
    others = [*(fact for fact in facts if fact is not equation), solved.conclusion]
    return logic.discharge(rewriting([logic.assume(solved.conclusion)], goal, others, prove), solved)


def kinks(term: Term) -> Iterator[tuple[Term, Term]]:
    """Each part with two cases, and the condition of its first. An outer `if` guards what is in it, so it is first."""
    parts = [part for part in subterms(term) if part.free and part.free <= term.free]
    yield from ((part, part.args[0]) for part in parts if part.op == "if")
    for part in parts[::-1]:
        if part.op == "call" and part.value.name in ("abs", "min", "max"):
            yield part, make("<=" if part.value.name == "min" else ">=", *[*part.args, ZERO][:2])


def smoothed(part: Term, condition: Term, facts: Facts) -> Theorem:
    """That a kink equals one of its branches, for facts that hold its condition or the negation."""
    taken = condition in facts
    if part.op == "if":
        return logic.branch(part, taken)
    branches = (part.args[0], neg(part.args[0])) if part.value is ABS else part.args
    case = logic.assume(condition if taken else negation(condition))
    return by_shape(make("=", part, branches[not taken]), facts, part.args, case)


def by_kinks(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    for part, condition in kinks(goal):

        def branch(goal: Term, facts: Facts) -> Theorem:
            equation = smoothed(part, condition, facts)  # noqa: B023
            owed = [prove(debt, facts) for debt in equation.hypotheses if debt not in facts]
            return rewriting([logic.discharge(equation, *owed)], goal, facts, lightly)

        def lightly(goal: Term, facts: Facts) -> Theorem:
            """A condition such as sin(x) > 0 slows algebra down, and is seldom needed."""
            heavy = condition.op in ORDERS and not is_algebraic(facts[-1])  # noqa: B023
            return prove(goal, facts[:-1] if heavy and is_plausible(goal, facts[:-1]) else facts)

        return by_cases(condition, goal, facts, branch)
    raise NoProof


def by_domain(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Where algebra cannot see that the goal is defined, prove the condition that it lacks."""
    try:
        need(not is_total(goal))
        Prover(facts, BRIEFLY).attempt(goal if goal.op == "defined" else defined(goal))
    except MaybeUndefined as doubt:
        condition = doubt.condition
        need(condition not in facts)
        stronger = [make(op, *condition.args) for op in "><"] if condition.op == "!=" else [condition]
        return using([first(partial(prove, lemma, facts) for lemma in stronger)], goal, facts, prove)
    raise NoProof


def by_zero_base(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """A power with a variable exponent has laws only where its base is positive, so 0 is a case of its own."""
    for base in (part.args[0] for part in subterms(goal) if part.op == "pow" and part.args[1].free):
        if base.free and follows(make(">=", base, ZERO), facts) and not follows(make(">", base, ZERO), facts):

            def at_zero(goal: Term, facts: Facts) -> Theorem:
                return using([by_algebra(make("=", base, ZERO), facts)], goal, facts, prove)  # noqa: B023

            return by_cases(make(">", base, ZERO), goal, facts, prove, at_zero)
    raise NoProof


def by_logarithms(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Compare positive sides by their logarithms, which bring down an exponent, or part the variables of a product."""

    def grows(term: Term) -> bool:
        if term.op in ("mul", "inv"):
            return any(map(grows, term.args))
        return (term.op == "pow" or term.value is EXP) and bool(term.args[-1].free)

    products = len(goal.free) > 1 and all(side.op == "mul" for side in goal.args) and not is_algebraic(goal)
    need(goal.op in RELATIONS and (products or any(map(grows, goal.args))))
    positive = [by_algebra(make(">", side, ZERO), facts) for side in goal.args]
    compared = prove(goal.with_args(template("log(u)", side) for side in goal.args), facts)
    return by_shape(goal, facts, goal.args, *positive, compared)


def by_tightening(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Drop a constant from the larger side. Without that slack, the sides may meet at a point to start from."""
    need(goal.op in ORDERS and len(goal.free) > 1 and not is_algebraic(goal))
    large, small = goal.args if ">" in goal.op else goal.args[::-1]
    slack = [part for part in large.args if large.op == "add" and (approximately(part) or 0) > 0]
    need(slack)
    rest = add(*(part for part in large.args if part not in slack))
    premises = prove(make(">=", rest, small), facts), by_algebra(make(">", large, rest), facts)
    return by_shape(goal, facts, [large, small, rest], *premises)


def by_period(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """What has a period need only be proved over one."""
    need(goal.op in RELATIONS and any(part.op == "call" and part.value.name in _WAVES for part in subterms(goal)))

    def over(x: Term, period: Term) -> Theorem:
        k, others = fresh("k"), [fact for fact in facts if x.value not in fact.free]
        moved = {x.value: add(x, neg(mul(k, period)))}
        whole = whole_part(mul(x, inv(period)))
        placed = body_at(whole.conclusion, k)
        known = [*facts, *conjuncts(placed)]
        equations = [by_algebra(make("=", side, put(side, moved)), known, 0) for side in goal.args]
        theorem = logic.instantiate(prove(goal, [*others, make("<=", ZERO, x), make("<=", x, period)]), moved)
        theorem = paid(logic.replace_equals(theorem, goal, equations), known)
        return paid(logic.obtain(whole, k, theorem), facts)

    unbounded = (name for name in sorted(goal.free) if None in interval(name, facts))
    return first(partial(over, var(name), template(period)) for name in unbounded for period in _PERIODS)


def by_two_sides(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """!= as one of < and >."""
    need(goal.op == "!=")
    strict = first(partial(prove, make(op, *goal.args), facts) for op in ORDERS[::2])
    return by_shape(goal, facts, goal.args, strict)


def by_sine(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """An angle strictly between -pi and pi is 0 if its sine is. Algebra knows the sine of a sum of arctangents."""
    need(goal.op == "=")
    gap = gap_of(goal)[0]
    form = NormalForm(gap, facts)
    origins, top = form.forms.tower.origins, form.value.top
    angles = [i for i in form.value.generators if getattr(origins.get(i, (None,))[0], "name", "") in ("atan", "asin")]
    need(angles and form.value.bottom.is_one() and top.total_degree() == 1)
    unit = fraction(reduce(fmpq.gcd, (top.derivative(index).leading_coefficient() for index in angles), fmpq(0)))

    def by(scale: Fraction) -> Theorem:
        angle, pi = mul(num(scale), gap), template("pi")
        flat = by_algebra(make("=", template("sin(u)", angle), ZERO), facts)
        small = [prove(make("<", *pair), facts) for pair in ((neg(pi), angle), (angle, pi))]
        zero = by_shape(make("=", angle, ZERO), facts, [angle], flat, *small)
        return by_shape(goal, facts, goal.args, zero)

    return first(partial(by, multiple / unit) for multiple in (1, 2, 4))


def by_naming(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Take each sum, expectation or the like for a variable. The facts must show that it exists."""

    def unknowns(term: Term) -> Iterator[Term]:
        if term.op in ELEMENTARY:
            yield from (part for arg in term.args for part in unknowns(arg))
        else:
            yield term

    names = {part: fresh("v") for part in unknowns(goal)}
    need(names and names.keys() <= set(strict_parts(*(f.args[0] if f.op == "defined" else f for f in facts))))
    named = [logic.replaced(fact, names) for fact in facts]
    theorem = prove(logic.replaced(goal, names), named)
    return paid(logic.instantiate(theorem, {name.value: part for part, name in names.items()}), facts)


def closable(goal: Term) -> list[Term]:
    """The sums, integrals and limits that mention no variable bound outside them, the innermost first."""
    parts = (part for part in subterms(goal) if part.op in CLOSABLE and part.free <= goal.free and not is_short(part))
    return sorted(parts, key=lambda part: part.height)


def by_closed_forms(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    for part in closable(goal):
        if equation := closed_form(part, facts):
            return rewriting([equation], goal, facts, prove)
    raise NoProof
