"""Algebraic inequalities in several variables, which z3 alone finds too hard.

The main method is successive difference substitution (Yang Lu, 2005). Where a <= b <= c, write the three as u, u + v
and u + v + w. If the polynomial then has no negative coefficient, it is not negative. If it has, order u, v and w.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, pairwise, permutations
from math import log2
from typing import Any

from flint import arb, fmpq_mat, fmpq_mpoly_ctx

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.polynomials import Poly
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point, fraction, rational_value
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.formulas import fresh, put
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    add,
    inv,
    make,
    mul,
    neg,
    num,
    subterms,
    var,
)
from binseq_sym.proof.tactics.reading import NormalForm, is_algebraic, is_plausible, monomial, samples
from binseq_sym.proof.tactics.steps import (
    ORDERS,
    Facts,
    Tactic,
    at_value,
    by_algebra,
    by_cases,
    by_shape,
    by_sign,
    changed_back,
    first,
    follows,
    from_gap,
    gap_of,
    need,
    paid,
)

MAX_VARIABLES = 5
MAX_ROUNDS = 5
MAX_CONES = 2_000  # that are looked at
MAX_SIMPLICES = 8
Tree = dict[tuple[int, ...], "Tree"]  # for each order of the coordinates, how to go on; empty once the signs are plain


def by_differences(goal: Term, facts: Facts, _: Tactic) -> Theorem:
    """A polynomial, on a simplex or a cone whose walls are among the facts."""
    need(goal.op in ORDERS and 2 <= len(goal.free) <= MAX_VARIABLES and is_rational(goal))
    (gap, op), names = gap_of(goal), sorted(goal.free)
    form = NormalForm(gap, [])
    indices = [form.forms(var(name)).index for name in names]
    need(form.value.bottom.is_one() and form.value.generators <= set(indices))
    terms = {tuple(int(e[i]) for i in indices): c for e, c in form.value.top.terms()}
    degree = max(map(sum, terms), default=0)
    walls: dict[Term, list[Any]] = {}  # each is not negative; with its coefficients, and its constant last
    for wall in (gap_of(fact)[0] for fact in facts[::-1] if fact.op in ORDERS and fact.free <= goal.free):
        if (line := _linear(wall, names)) is not None:
            walls[wall] = line
    if len(set(map(sum, terms))) == 1 and not any(line[-1] for line in walls.values()):
        walls = {wall: line[:-1] for wall, line in walls.items()}
    else:
        terms = {(*exponents, degree - sum(exponents)): c for exponents, c in terms.items()}
        walls[ONE] = [0] * len(names) + [1]
    size = len(next(iter(terms), ()))
    ring = fmpq_mpoly_ctx.get(("y", size), "lex")

    def on(chosen: Sequence[Term]) -> Theorem:
        matrix = fmpq_mat([walls[wall] for wall in chosen])
        need(matrix.det())
        old = (sum(c * y for c, y in zip(row, ring.gens(), strict=True)) for row in matrix.inv().tolist())
        poly = ring.from_dict(terms).compose(*old)
        tree = _tree(poly, MAX_ROUNDS, iter(range(MAX_CONES)))
        ys = [fresh("y") for _ in chosen]
        signs = [
            make(">" if follows(make(">", wall, ZERO), facts, 0) else ">=", y, ZERO)
            for y, wall in zip(ys, chosen, strict=True)
        ]
        plain = make(op, add(*(monomial(fraction(c), list(zip(ys, e, strict=True))) for e, c in poly.terms())), ZERO)
        theorem = _follow(tree, ys, [[int(y is other) for other in ys] for y in ys], plain, signs)
        theorem = paid(logic.instantiate(theorem, {y.value: wall for y, wall in zip(ys, chosen, strict=True)}), facts)
        same = by_algebra(make("=", gap, theorem.conclusion.args[0]), [])
        return from_gap(logic.replace_equals(theorem, make(op, gap, ZERO), [same]), goal, facts)

    need(size)
    return first(partial(on, chosen) for chosen in islice(combinations(walls, size), MAX_SIMPLICES))


def is_rational(term: Term) -> bool:
    powers = (rational_value(part.args[1]) for part in subterms(term) if part.op == "pow")
    plain = all(
        part.op in (*RELATIONS, "num", "var", "add", "mul", "neg", "inv", "pow", "guard") for part in subterms(term)
    )
    return plain and all(power is not None and power.denominator == 1 for power in powers)


def _linear(term: Term, names: list[str]) -> list[Any] | None:
    try:
        need(is_rational(term))
        form = NormalForm(term, [])
    except OutOfReach:
        return None
    indices, top = [form.forms(var(name)).index for name in names], form.value.top
    if not form.value.bottom.is_one() or top.total_degree() != 1 or not form.value.generators <= set(indices):
        return None
    constant = top.subs(dict.fromkeys(indices, 0))
    return [sum(part.coeffs()) for part in (*map(top.derivative, indices), constant)]


def _tree(poly: Poly, rounds: int, allowance: Iterator[int]) -> Tree:
    negative = [exponents for exponents, coefficient in poly.terms() if coefficient < 0]
    if not negative:
        return {}
    # A negative term in one coordinate is a negative value on an edge.
    need(rounds and not any(max(exponents) == sum(exponents) for exponents in negative))
    ys, polys = poly.context().gens(), {}
    for order in permutations(range(len(ys))):
        need(next(allowance, None) is not None)
        spend(20 + 4 * len(poly))
        polys[order] = poly.compose(*(sum(ys[: order.index(i) + 1]) for i in range(len(ys))))
    return {order: _tree(inner, rounds - 1, allowance) for order, inner in polys.items()}


def _follow(tree: Tree, ys: list[Term], rows: list[list[int]], goal: Term, facts: Facts) -> Theorem:
    """The goal, where the facts make each row's combination of the ys not negative."""
    coordinates = [_combination(row, ys) for row in rows]
    if not tree:
        zs = [fresh("z") for _ in ys]
        old = {y: _combination(row, zs) for y, row in zip(ys, fmpq_mat(rows).inv().tolist(), strict=True)}
        strict = (goal.op == ">" and follows(make(">", value, ZERO), facts, 0) for value in coordinates)
        signs = [make(">" if positive else ">=", z, ZERO) for z, positive in zip(zs, strict, strict=True)]
        theorem = by_algebra(put(goal, {y.value: value for y, value in old.items()}), signs, 0)
        return changed_back(theorem, goal, facts, old, dict(zip(zs, coordinates, strict=True)))

    def insert(order: tuple[int, ...], place: int, goal: Term, facts: Facts) -> Theorem:
        """Sort by insertion. The next coordinate is known to be no less than those before `place`."""
        new = len(order)
        if new == len(ys):
            steps = [[b - a for a, b in zip(rows[i], rows[j], strict=True)] for i, j in pairwise(order)]
            return _follow(tree[order], ys, [rows[order[0]], *steps], goal, facts)
        here = partial(insert, (*order[:place], new, *order[place:]), 0)
        if place == new:
            return here(goal, facts)
        condition = make("<=", coordinates[new], coordinates[order[place]])
        return by_cases(condition, goal, facts, here, partial(insert, order, place + 1))

    return insert((0,), 0, goal, facts)


def _combination(row: Sequence[Any], variables: list[Term]) -> Term:
    return add(*(mul(num(int(c)), x) for c, x in zip(row, variables, strict=True) if c))


def by_scale(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """A homogeneous inequality need only be proved where one variable is 1 or -1, or is 0."""
    need(goal.op in ORDERS and len(goal.free) >= 2)
    (gap, op), names = gap_of(goal), sorted(goal.free)
    degree = _degree(gap, facts)
    x = var(max(names, key=lambda name: follows(make("!=", var(name), ZERO), facts, 0)))

    def scaled(sign: int, goal: Term, facts: Facts) -> Theorem:
        size, unit = x if sign > 0 else neg(x), {x.value: num(sign)}
        ratios = {name: mul(var(name), inv(size)) for name in names if name != x.value}
        fixed = (put(fact, unit) for fact in facts if fact.free <= goal.free)
        kept = [fact for fact in fixed if fact.free and follows(put(fact, ratios), facts)]
        known = paid(logic.instantiate(prove(make(op, put(gap, unit), ZERO), kept), ratios), facts)
        small, factor = known.conclusion.args[0], make("pow", size, num(degree))
        premises = by_algebra(make(">", factor, ZERO), facts), by_algebra(make("=", gap, mul(factor, small)), facts)
        return from_gap(by_shape(make(op, gap, ZERO), facts, [gap, factor, small], known, *premises), goal, facts)

    return by_sign(x, ZERO, goal, facts, partial(scaled, -1), at_value(x, ZERO, prove), partial(scaled, 1))


def _degree(gap: Term, facts: Facts) -> Fraction:
    """The d for which doubling the variables seems to multiply the gap by 2^d."""
    degrees = set()
    for sample in samples(facts, gap, count=7):
        with suppress(InsufficientPrecision, Undefined):
            points = ({name: scale * value for name, value in sample.items()} for scale in (1, 2))
            before, after = (arb(enclose(gap, exact_point(point), 256)) for point in points)
            if not before.contains(0):
                need(1e-30 < after / before < 1e30)
                degrees.add(round(6 * log2(float(after / before)), 6))
    need(len(degrees) == 1 and min(degrees) % 1 == 0)
    return Fraction(int(min(degrees)), 6)


def by_homogenising(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Use a constraint such as a^2 + b^2 + c^2 = 3 to give all terms of a polynomial one degree, and then forget it."""
    need(goal.op in ORDERS and len(goal.free) >= 2 and is_rational(goal))
    gap, op = gap_of(goal)
    form = NormalForm(gap, facts)
    indices = {form.forms(var(name)).index for name in goal.free}
    need(form.value.bottom.is_one() and form.value.generators <= indices)
    parts = _by_degree(form.value)

    def by(constraint: Term, degree: int) -> Theorem:
        value = form.forms.gap(constraint)
        need(value.generators <= indices and len(sides := _by_degree(value)) == 2 and max(sides) > 1)
        (low, below), (high, above) = sorted(sides.items())
        ratio = form.term(-above * below**-1)  # which the constraint compares with 1
        powers = {d: make("pow", ratio, num(Fraction(degree - d, high - low))) for d in parts}
        even = add(*(mul(form.term(part), powers[d]) for d, part in parts.items()))
        others = [fact for fact in facts if fact is not constraint]
        need(is_plausible(make(op, even, ZERO), others))
        if constraint.op == "=":
            terms = [form.term(part) for part in parts.values()]
            premises = by_algebra(make("=", ratio, ONE), facts), by_algebra(make("=", gap, add(*terms)), [])
            link = by_shape(make(">=", gap, even), facts, [gap, ratio, *terms], *premises)
        else:
            link = by_algebra(make(">=", gap, even), facts)
        known = prove(make(op, even, ZERO), others)
        return from_gap(by_shape(make(op, gap, ZERO), facts, [gap, even], link, known), goal, facts)

    need(len(parts) > 1)
    constraints = [fact for fact in facts if fact.op in (*ORDERS, "=") and fact.free == goal.free]
    return first(partial(by, constraint, degree) for constraint in constraints for degree in (max(parts), min(parts)))


def _by_degree(value: Ratio) -> dict[int, Ratio]:
    """The homogeneous parts of its numerator."""
    parts: dict[int, dict[Any, Any]] = defaultdict(dict)
    for exponents, coefficient in value.top.terms():
        parts[int(sum(exponents))][exponents] = coefficient
    return {degree: value.field.ratio(value.top.context().from_dict(terms)) for degree, terms in parts.items()}


def by_squaring(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """A + B r, for a square root r, has the sign of whichever of the two terms has the larger square."""
    need(goal.op in ORDERS and is_algebraic(goal) and not is_rational(goal))
    gap, op = gap_of(goal)
    form = NormalForm(gap, facts)
    halves = form.apart_by_root()

    def by(large: Ratio, small: Ratio) -> Theorem:
        a, b, squares = form.term(large), form.term(small), form.term(large * large - small * small)
        goals = [make(">=", a, ZERO), make(op, squares, ZERO)]
        need(all(is_plausible(part, facts) for part in goals))
        identities = make("=", gap, add(a, b)), make("=", squares, add(mul(a, a), neg(mul(b, b))))
        premises = [*(prove(part, facts) for part in goals), *(by_algebra(identity, facts) for identity in identities)]
        return from_gap(by_shape(make(op, gap, ZERO), facts, [gap, a, b, squares], *premises), goal, facts)

    return first([partial(by, *halves), partial(by, *halves[::-1])])
