"""Integrals in closed form: split at kinks, then by antiderivatives, standard integrals and changes of variable."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.analysis import integrals, ranges
from binseq_sym.proof.kernel.analysis.limits import approaches, limit_at_infinity
from binseq_sym.proof.kernel.logic import replaced
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import bind, fresh, put
from binseq_sym.proof.language.functions import COS, ERF, EXP, LOG, SIN
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    subterms,
)
from binseq_sym.proof.tactics.calculus.algebra import simplify
from binseq_sym.proof.tactics.calculus.antiderivatives import reduced
from binseq_sym.proof.tactics.calculus.cases import decide, sign, splitting_on_signs, tidy
from binseq_sym.proof.tactics.calculus.products import Body, Kink, Product

MAX_CHANGES = 3  # of variable, one within another
_AGAINST_NORMAL = {COS: "normal cosine", SIN: "normal sine", ERF: "normal erf"}
_AGAINST_EXPONENTIAL: dict[object, str] = {1: "log", 2: "squared log"}  # by the power of the logarithm


def oriented(term: Term, hypotheses: Sequence[Term], tactic: Callable[[Term], Theorem]) -> Theorem:
    """The value of an integral, by a tactic that needs its ends to be in order."""
    body, low, high = term.args
    if _below(low, high, hypotheses):
        return tactic(term)
    if _below(high, low, hypotheses):
        return integrals.reverse(term, tactic(term.with_args([body, high, low])), hypotheses)
    return ranges.empty(term, hypotheses)


def integrate(term: Term, hypotheses: Sequence[Term], changes: int = MAX_CHANGES) -> Theorem:
    """The value of an integral whose ends are in order and whose body has no binder.

    Raises `OutOfReach`, or `Undecided` about a parameter.
    """
    low, high = term.args[1:]
    integrand = Body(term, hypotheses)
    try:
        products = integrand.expand(integrand.formula)
    except Kink as kink:
        within = (
            r for r in _joins(integrand, kink.condition) if _below(low, r, hypotheses) and _below(r, high, hypotheses)
        )
        if (point := next(within, None)) is None:
            raise OutOfReach("a kink of the integrand was not located") from None
        return _split(term, point, hypotheses, changes)
    with suppress(OutOfReach), splitting_on_signs(hypotheses):
        primitive, left = reduced(integrand, products)
        if not left:
            return integrals.fundamental(term, integrand.x, primitive, hypotheses)
        if primitive is not ZERO:
            exact = integrand.over(add(integrand.formula, neg(integrand.written(*left))))
            first = integrals.fundamental(exact, integrand.x, primitive, hypotheses)
            return integrand.combine([(ONE, first), *(part for p in left for part in _parts(integrand, p, changes))])
    return integrand.combine([part for product in products for part in _parts(integrand, product, changes)])


def _below(low: Term, high: Term, hypotheses: Sequence[Term]) -> bool:
    if low in INFINITIES or high in INFINITIES:
        return INFINITIES.get(low, 0) < INFINITIES.get(high, 0)
    return low is not high and decide(make("<", low, high), hypotheses)


def _split(term: Term, point: Term, hypotheses: Sequence[Term], changes: int) -> Theorem:
    body, low, high = term.args
    halves = (integrate(term.with_args([body, *ends]), hypotheses, changes) for ends in ((low, point), (point, high)))
    first, second = (tidy(half, hypotheses) for half in halves)
    return integrals.join(term, first, second, hypotheses)


def _joins(body: Body, condition: Term) -> Iterator[Term]:
    """Points at which a condition may change."""
    for relation in (part for part in subterms(condition) if part.op in RELATIONS):
        try:
            yield from _zeros(body, body.expand(add(relation.args[0], neg(relation.args[1]))))
        except Kink as kink:
            yield from _joins(body, kink.condition)


def _zeros(body: Body, products: list[Product]) -> Iterator[Term]:
    if len(products) == 1:
        for factor, _ in products[0].rational.factors()[1]:
            yield from _roots(body, factor)
        yield from (
            x for base in products[0].powers if base.value is LOG for x in _roots(body, body.ratio(base.args[0]) - 1)
        )
    if len(products) == 2:
        # Where they cancel, the logarithm of their ratio is 0. That may be a polynomial, or linear in log x.
        # Algebra compares exp(u) with c more easily from u < log(c) than from u < -log(1/c).
        if (rate := body.coefficients(products[0].exponent - products[1].exponent))[1:]:
            products = products[:: sign(body.term(rate[-1]), body.hypotheses) or 1]
        quotient = neg(mul(body.written(products[0]), inv(body.written(products[1]))))
        logarithm = body.ratio(body.written(*body.expand(template("log(u)", quotient))))
        yield from _roots(body, logarithm)
        for equation in (logarithm, body.ratio(body.written(*products))):
            if len(c := body.polynomial(equation, template("log(u)", body.x)) or []) == 2:
                yield template("exp(u)", body.term(-c[0] * c[1] ** -1))


def _roots(body: Body, polynomial: Ratio) -> Iterator[Term]:
    c = body.coefficients(polynomial)
    while len(c) in (2, 3) and not sign(body.term(c[-1]), body.hypotheses):
        c.pop()
    if len(c) == 2:
        yield body.term(-c[0] * c[1] ** -1)
    if len(c) == 3:
        centre = -c[1] * (c[2] * 2) ** -1
        square = body.term(centre * centre - c[0] * c[2] ** -1)
        if decide(make(">=", square, ZERO), body.hypotheses):
            yield from (simplify(template(f"u {side} sqrt(v)", body.term(centre), square)) for side in "-+")


def _parts(body: Body, product: Product, changes: int) -> list[tuple[Term, Theorem]]:
    """Evaluated integrals, with the factors by which they add up to that of the product."""
    with suppress(OutOfReach):
        return _standard(body, product)
    term = body.over(body.written(product))
    for outer, inner, t, path in _changes(body, product, term) if changes else ():
        with suppress(OutOfReach):
            known = integrate(inner if outer is term else outer, body.hypotheses, changes - 1)
            return [(ONE, integrals.change_variable(outer, inner, t, path, known, body.hypotheses))]
    if changes and (body.low, body.high) == (MINUS_INFINITY, INFINITY):
        shapes = [product.exponent, *map(body.ratio, product.powers), *(f for f, _ in product.rational.factors()[1])]
        for c in (c for c in map(body.coefficients, shapes) if len(c) > 2):
            return [(ONE, _split(term, body.term(-c[-2] * (c[-1] * (len(c) - 1)) ** -1), body.hypotheses, changes - 1))]
    raise OutOfReach("no closed form was found for an integral")


def _standard(body: Body, p: Product) -> list[tuple[Term, Theorem]]:
    """By the table, for a product that is in the table's variable already."""

    def entry(factor: Term, name: str, **parameters: Ratio) -> tuple[Term, Theorem]:
        values = {key: body.term(value) for key, value in parameters.items()}
        return factor, integrals.tabulated(name, values, body.hypotheses)

    exponent = _monomials(body, body.term(p.exponent))
    height = Product(body.one, exponent.pop(ZERO, body.zero))
    if body.low is MINUS_INFINITY and body.high is INFINITY and len(p.powers) == 1:
        (call,) = p.powers
        if call.value in _AGAINST_NORMAL and len(c := body.coefficients(call.args[0])) == 2:
            if (p.exponent - height.exponent + body.variable**2) or body.moving(p.rational, body.x):
                raise OutOfReach("it is not standardised")
            return [
                entry(body.written(Product(p.rational, height.exponent)), _AGAINST_NORMAL[call.value], a=c[1], b=c[0])
            ]
    if body.low is not ZERO or body.high not in (ONE, INFINITY):
        raise OutOfReach("it is not over a standard range")
    if body.high is INFINITY and exponent.keys() == {ONE} and p.powers.keys() == {template("log(u)", body.x)}:
        name = _AGAINST_EXPONENTIAL.get(next(iter(p.powers.values())).rational)
        if name and not body.moving(p.rational, body.x):
            return [entry(body.written(Product(p.rational, height.exponent)), name, b=-exponent[ONE])]
    if not (below := body.positive_factors(body.field.ratio(p.rational.bottom))):
        raise OutOfReach("it may have a pole")
    powers = {b: p.powers.get(b, body.zero) - below[1].get(b, 0) for b in (*p.powers, *below[1])}
    degree = powers.pop(body.x, body.zero)
    if len(exponent) == 1 and not powers and body.high is INFINITY:
        ((order, rate),) = exponent.items()
        name, parameters = "gamma", {"b": -rate, "p": body.ratio(order)}
    elif not exponent and len({str(e) for e in powers.values()}) == 1:
        base, outer = _monomials(body, mul(*powers)), next(iter(powers.values()))
        if len(base) != 2 or ZERO not in base:
            raise OutOfReach("its base is no binomial")
        size = base.pop(ZERO)
        ((order, rate),) = base.items()
        height = Product(body.one, height.exponent, {body.term(size): outer})
        if body.high is ONE:
            name, parameters = "beta", {"r": outer + 1, "p": body.ratio(order)}
        else:
            name, parameters = "beta prime", {"b": rate * size**-1, "r": -outer, "p": body.ratio(order)}
        if body.high is ONE and rate + size:
            raise OutOfReach("its base is not 0 at the end")
    else:
        raise OutOfReach("it is no standard integral")
    factors = enumerate(body.coefficients(body.field.ratio(p.rational.top) * below[0] ** -1))
    return [
        entry(mul(body.term(c), body.written(height)), name, s=degree + (j + 1), **parameters) for j, c in factors if c
    ]


def _monomials(body: Body, formula: Term) -> dict[Term, Ratio]:
    """The coefficient of each power of x, in a sum of such powers."""
    found: dict[Term, Ratio] = {}
    for p in body.expand(formula):
        top, bottom = body.fraction(p.rational, body.x)
        if p.exponent or p.powers.keys() - {body.x} or any(bottom[:-1]):
            raise OutOfReach("it is no sum of powers")
        first = p.powers.get(body.x, body.zero) + (1 - len(bottom))
        found |= {body.term(first + j): c * bottom[-1] ** -1 for j, c in enumerate(top) if c}
    return found


def _changes(body: Body, p: Product, term: Term) -> Iterator[tuple[Term, Term, Term, Term]]:
    """Arguments for `change_variable`, of which one integral is `term`."""
    t, formula = fresh("t"), body.written(p)
    for path, inverse in _paths(body, p, t):
        with suppress(OutOfReach):
            stretch, ends = _image(body, inverse)
            slope = differentiate(path, t.value).args[0]
            yield term, bind("integral", t, mul(put(formula, {body.x.value: path}), stretch, slope), *ends), t, path
    for call in (part for part in subterms(formula) if part.value is ERF and body.x.value in part.free):
        with suppress(OutOfReach):
            stretch, ends = _image(body, call)
            hidden = replaced(formula, {call: t})
            if outer := body.constant(mul(hidden, stretch, inv(body.slope(call)))):
                yield bind("integral", t, outer, *ends), term, body.x, call


def _paths(body: Body, p: Product, t: Term) -> Iterator[tuple[Term, Term]]:
    """x as a function of t, and t as a function of x."""
    x, low, high = body.x, body.low, body.high
    calls = [part for part in subterms(*p.powers, body.term(p.exponent)) if part.op == "call" and x.value in part.free]
    for call in calls:
        if call.value in (EXP, LOG) and len(c := body.coefficients(call.args[0])) == 2:
            start, rate = map(body.term, c)
            if call.value is EXP:
                yield template("log(u)/v", t, rate), template("exp(u*v)", x, rate)
            else:
                yield mul(add(template("exp(u)", t), neg(start)), inv(rate)), call
            return
    if low in INFINITIES and high in INFINITIES:
        if len(c := body.coefficients(p.exponent)) == 3 and (c[1] or c[2].rational != -1) and calls:
            centre, root = body.term(-c[1] * (c[2] * 2) ** -1), template("sqrt(u)", body.term(-c[2]))
            yield add(centre, mul(t, inv(root))), mul(add(x, neg(centre)), root)
    elif low is MINUS_INFINITY:
        yield add(high, neg(t)), add(high, neg(x))
    elif high is INFINITY and low is not ZERO:
        yield add(low, t), add(x, neg(low))
        yield mul(low, inv(t)), mul(low, inv(x))
    elif high is not INFINITY and (low, high) != (ZERO, ONE):
        yield add(low, mul(add(high, neg(low)), t)), mul(add(x, neg(low)), inv(add(high, neg(low))))
    if x in p.powers and (degree := p.powers[x].rational) and degree.denominator == 2:
        yield mul(t, t), template("sqrt(u)", x)


def _image(body: Body, function: Term) -> tuple[Term, list[Term]]:
    """The sign of a monotone function's slope, and the ends of its range, in order."""
    ends = []
    for side, end in (("limit right", body.low), ("limit left", body.high)):
        (path,) = approaches(bind(side, body.x, function, end), t := fresh("t"))
        value = limit_at_infinity(path, t.value, Prover(body.hypotheses))
        ends.append(value if value in INFINITIES else simplify(value))
    return (ONE, ends) if _below(ends[0], ends[1], body.hypotheses) else (neg(ONE), ends[::-1])
