"""Sums in closed form: by the standard sums with polynomial weights, and by telescoping."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import factorial

from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.analysis import ranges, series
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import bind, body_at, put
from binseq_sym.proof.language.functions import GAMMA, LOG
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import INFINITY, ONE, ZERO, OutOfReach, Term, add, inv, mul, neg, num
from binseq_sym.proof.tactics.calculus.algebra import Algebra, simplify, whole
from binseq_sym.proof.tactics.calculus.products import Body, Product

MAX_WRITTEN_OUT = 60
MAX_OFFSET = 8  # between the index of a sum and that of a standard one
MAX_DEGREE = 24  # of the polynomial in Gosper's algorithm


def summed(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    """The value of a sum whose body has no binder. Raises `OutOfReach`."""
    ranges.check_range(term, "sum", hypotheses)
    body = Body(term, hypotheses)
    count = None if body.high is INFINITY else whole(body.ratio(body.high) - body.ratio(body.low) + 1)
    if count is not None and count <= MAX_WRITTEN_OUT:
        nothing = ranges.empty(term.with_args([term.args[0], body.low, add(body.low, num(-1))]), hypotheses)
        return series.shift(term, ZERO, series.move_ends(nothing, 0, count, hypotheses), hypotheses)
    products = body.expand(body.formula)
    with suppress(OutOfReach):
        return body.combine([(ONE, _product(body, product)) for product in products])
    with suppress(OutOfReach):
        if len(pieces := [piece for product in products for piece in _partial_fractions(body, product)]) > len(
            products
        ):
            return body.combine([(ONE, _product(body, piece)) for piece in pieces])
    # The summand may be typed as a difference, or be one once it is multiplied out.
    for guess in _typed_differences(body, products):
        with suppress(OutOfReach):
            return series.telescope(term, body.x, guess, hypotheses)
    raise OutOfReach("no closed form was found for a sum")


def _partial_fractions(body: Body, p: Product) -> list[Product]:
    top, bottom = body.fraction(p.rational, body.x)
    poles = [(f, -count) for f, count in p.rational.factors()[1] if count < 0 and body.moving(f, body.x)]
    basis = [f**-j for f, count in poles for j in range(1, count + 1)]
    basis += [body.variable**j for j in range(len(top) - len(bottom) + 1)]
    weights = body.solve(basis, p.rational, body.x) if poles else None
    if weights is None:
        return [p]
    return [Product(w * part, p.exponent, p.powers) for w, part in zip(weights, basis, strict=True) if w]


def _typed_differences(body: Body, products: list[Product]) -> Iterator[Term]:
    parts = body.formula.args if body.formula.op == "add" and len(body.formula.args) == 2 else ()
    yield from (neg(part) for part in parts)
    yield from (neg(body.written(product)) for product in products if len(products) == 2)
    with suppress(OutOfReach):
        yield _with_logarithms(body, products)


def _with_logarithms(body: Body, products: list[Product]) -> Term:
    """A primitive for logarithms of k + c with weights. Each is shifted to the first, which sums to log Gamma."""
    k, x, parts, weight, first = body.x, body.variable, [], body.zero, None
    for p in products:
        if not any(base.value is LOG for base in p.powers):
            parts.append(_gosper(body, p))
            continue
        line = body.ratio(next(iter(p.powers)).args[0])
        first = first or line
        if (shift := whole(line - first)) is None or abs(shift) > MAX_OFFSET:
            raise OutOfReach("the logarithms are not shifts of one")
        # g(k) - g(k - shift) telescopes, for g the product.
        moved = (put(body.written(p), {k.value: body.term(x + j - shift)}) for j in range(min(shift, 0), max(shift, 0)))
        parts.append(mul(num(1 if shift > 0 else -1), add(*moved)))
        weight += body.at(p.rational, k, x - shift)
    if first and weight:
        parts.append(mul(body.term(weight), template("log(Gamma(u))", body.term(first))))
    return add(*parts)


def _product(body: Body, product: Product) -> Theorem:
    term = body.over(body.written(product))
    with suppress(OutOfReach):
        return _standard(body, product, term)
    return series.telescope(term, body.x, _gosper(body, product), body.hypotheses)


@dataclass(frozen=True)
class _Shape:
    """A product, as a quotient of polynomials and values of Gamma, times powers whose exponents are linear."""

    rest: Term
    gammas: list[Term]
    powers: list[tuple[Term, Ratio, Ratio]]  # a base, and its exponent's value at 0 and slope


def _shape(body: Body, p: Product) -> _Shape:
    gammas = {base: e for base, e in p.powers.items() if base.value is GAMMA and body.x.value in base.free}
    powers = []
    for base, exponent in [*p.powers.items(), (template("exp(1)"), p.exponent)]:
        if base not in gammas and exponent:
            if body.x.value in base.free or len(c := body.coefficients(exponent)) not in (1, 2):
                raise OutOfReach("it is not hypergeometric")
            powers.append((base, c[0], c[1] if c[1:] else body.zero))
    return _Shape(body.written(Product(p.rational, body.zero, gammas)), list(gammas), powers)


def _raised(body: Body, powers: list[tuple[Term, Ratio]]) -> Term:
    e = template("exp(1)")
    factors = (template("exp(v)" if base is e else "u^v", base, body.term(p)) for base, p in powers if p)
    return simplify(mul(*factors))


def _standard(body: Body, p: Product, term: Term) -> Theorem:
    """By an entry of the table, whose index is this one's plus an offset."""
    shape, k, low = _shape(body, p), body.x, body.ratio(body.low)
    natural = whole(low)
    skipped = sorted(range(MAX_OFFSET + 1), key=lambda skip: skip != natural)
    for skip in skipped:
        offset = -low + skip
        rest = put(shape.rest, {k.value: body.term(body.variable - offset)})
        powers = [(base, start - slope * offset, slope) for base, start, slope in shape.powers]
        for name, parameters, factor in _entries(body, shape, powers, offset):
            with suppress(OutOfReach):
                weights = _weights(name, parameters, rest, k)
                entries = [
                    (mul(factor, weight), series.tabulated(name, parameters, body.hypotheses, order))
                    for order, weight in enumerate(weights)
                    if weight is not ZERO
                ]
                first, last = entries[0][1].conclusion.args[0].args[1:]
                formula = add(*(mul(c, body_at(entry.conclusion.args[0], k)) for c, entry in entries))
                total = Body(bind("sum", k, formula, first, last), body.hypotheses).combine(entries)
                beyond = 0 if last is INFINITY else whole(body.ratio(body.high) + offset - body.ratio(last))
                if beyond is None:
                    raise OutOfReach("it ends elsewhere")
                total = series.move_ends(total, skip, beyond, body.hypotheses) if skip or beyond else total
                moved = body.over(put(formula, {k.value: add(k, body.term(offset))}))
                return body.combine([(ONE, series.shift(moved, body.term(offset), total, body.hypotheses))], term)
    raise OutOfReach("it is no standard sum")


def _entries(
    body: Body, shape: _Shape, powers: list[tuple[Term, Ratio, Ratio]], offset: Ratio
) -> Iterator[tuple[str, dict[str, Term], Term]]:
    """Entries that may fit, with their parameters, and the constant that is left of the powers."""
    lines = [c for c in (body.coefficients(gamma.args[0]) for gamma in shape.gammas) if len(c) == 2]
    starts = {slope: [c[0] - c[1] * offset for c in lines if c[1].rational == slope] for slope in (1, -1, 2)}
    z = _raised(body, [(base, slope) for base, _, slope in powers])
    constant = _raised(body, [(base, start) for base, start, _ in powers])
    if body.high is not INFINITY:
        for n in (start - 1 for start in starts[-1]):
            falling = [slope.rational is not None and slope.rational < 0 for _, _, slope in powers]
            pairs = list(zip(powers, falling, strict=True))
            a = _raised(body, [(base, slope) for (base, _, slope), falls in pairs if not falls])
            b = _raised(body, [(base, -slope) for (base, _, slope), falls in pairs if falls])
            left = _raised(
                body, [(base, start + slope * n if falls else start) for (base, start, slope), falls in pairs]
            )
            yield "binomial", {"n": body.term(n), "a": a, "b": b, "z": ONE}, left
        return
    if not starts[2]:
        yield "exponential" if shape.gammas else "geometric", {"z": z}, constant
        for start in starts[1] if len(starts[1]) > 1 else ():
            yield "negative binomial", {"a": body.term(start), "z": z}, constant
    if not shape.gammas:
        yield "logarithm", {"y": z}, _raised(body, [(base, start - slope) for base, start, slope in powers])
        yield from (
            (name, {}, constant)
            for name, entry in series.TABLE.items()
            if entry[3] == "0 = 0" and z is (neg(ONE) if "(-1)" in entry[0] else ONE)
        )
    # The entries in y^2: an odd one takes a further y from the constant.
    signs = [(base, start, slope) for base, start, slope in powers if body.ratio(base).rational == -1]
    sizes = [power for power in powers if power not in signs]
    y = _raised(body, [(base, slope * Fraction(1, 2)) for base, _, slope in sizes])
    alternating = bool(signs) and (whole(signs[0][2]) or 0) % 2 == 1
    names = (
        ("cosine", "sine", "arctangent") if alternating else ("hyperbolic cosine", "hyperbolic sine", "area tangent")
    )
    for name, odd, fits in zip(names, (0, 1, 1), (starts[2], starts[2], not shape.gammas), strict=True):
        if fits:
            left_over = [(base, start - slope * Fraction(odd, 2)) for base, start, slope in sizes]
            yield name, {"y": y}, _raised(body, [*left_over, *((base, start) for base, start, _ in signs)])


def _weights(name: str, parameters: dict[str, Term], rest: Term, k: Term) -> list[Term]:
    """The coefficients of 1, k, k (k - 1), ... in `rest` over the entry's term, without the powers in that."""
    algebra = Algebra(recurrence=True)

    def plain(term: Term) -> Term:
        if term.op == "pow" and "k" in term.args[1].free:
            return ONE
        if term.op == "call" and term.value.rewrite:
            return plain(template(term.value.rewrite, *term.args))
        return term.with_args(map(plain, term.args))

    entry = put(plain(template(series.TABLE[name][0])), {**parameters, "k": k})
    weight = algebra.ratio(mul(rest, inv(entry)))
    coefficients = algebra.polynomial(weight, k)
    if not coefficients or (len(coefficients) > 1 and "z" not in parameters):
        raise OutOfReach("the weight is no polynomial")
    values = [algebra.horner(coefficients, algebra.one * j) for j in range(len(coefficients))]
    weights: list[Term] = []
    while values:
        weights.append(algebra.term(values[0] * Fraction(1, factorial(len(weights)))))
        values = [later - earlier for earlier, later in pairwise(values)]
    return weights


def _gosper(body: Body, p: Product) -> Term:
    """A primitive that is the product times a rational function, by a search over Gosper's denominators."""
    shape, k = _shape(body, p), body.x
    algebra = Algebra(recurrence=True)
    x, rational = algebra.ratio(k), algebra.ratio(body.term(p.rational))
    kernel = body.written(Product(body.one, body.zero, {gamma: p.powers[gamma] for gamma in shape.gammas}))
    z = _raised(body, [(base, slope) for base, _, slope in shape.powers])
    step = algebra.ratio(mul(z, inv(kernel), put(kernel, {k.value: add(k, ONE)})))
    # With h the product less its rational part, the primitive is y*h, where y(k + 1)*step - y(k) = rational.
    poles = [(f, -count) for f, count in rational.factors()[1] if count < 0 and algebra.moving(f, k)]
    bottom = algebra.one
    for pole, count in poles:
        shifts = [algebra.at(pole, k, x + j) for j in range(MAX_DEGREE)]
        reach = max(j for j, shifted in enumerate(shifts) if any(shifted.multiple_of(other) for other, _ in poles))
        for shifted in shifts[:reach]:
            bottom *= algebra.field.ratio((shifted**count * bottom**-1).top)
    lead = algebra.at(algebra.field.ratio(step.bottom), k, x - 1)
    top, under = algebra.fraction(rational * bottom, k)
    if (degree := max(len(top) - len(under), 0) + 2) > MAX_DEGREE:
        raise OutOfReach("the degree is past the budget")
    candidates = [x**j * lead * bottom**-1 for j in range(degree)]
    weights = algebra.solve([algebra.at(y, k, x + 1) * step - y for y in candidates], rational, k)
    if weights is None:
        raise OutOfReach("the sum does not telescope")
    y = sum((weight * y for weight, y in zip(weights, candidates, strict=True)), start=algebra.zero)
    return mul(algebra.term(y), body.written(Product(body.one, p.exponent, p.powers)))
