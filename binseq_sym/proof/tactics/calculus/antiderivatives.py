"""Guesses at antiderivatives. Each method writes a product as F' plus a simpler rest, or declines with None."""

from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.language.functions import COS, SIN
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import ZERO, OutOfReach, Term, add, inv, mul, neg
from binseq_sym.proof.tactics.calculus.algebra import whole
from binseq_sym.proof.tactics.calculus.products import Body, Product

MAX_ROUNDS = 16
Reduction = tuple[Term, Term] | None
_SIMPLER_SLOPE = ("log", "erf", "atan", "asin")


def reduced(body: Body, products: list[Product]) -> tuple[Term, list[Product]]:
    """A term F, and what is left of the products once F' is taken away."""
    primitive, left = [], []
    for _ in range(MAX_ROUNDS):
        rests = []
        for product in products:
            if found := next(filter(None, (method(body, product) for method in _METHODS)), None):
                primitive.append(found[0])
                rests.append(found[1])
            else:
                left.append(product)
        if not (products := body.expand(add(*rests))):
            return add(*primitive), body.gathered(left)
    raise OutOfReach("integration by parts did not end")


def _rational(body: Body, p: Product) -> Reduction:
    """Partial fractions, over linear and quadratic factors."""
    if p.exponent or p.powers:
        return None
    x, (top, bottom) = body.variable, body.fraction(p.rational, body.x)
    # Each candidate is a term, and its derivative.
    candidates = [(body.term(x**j), x ** (j - 1) * j) for j in range(1, len(top) - len(bottom) + 2)]
    for factor, count in p.rational.factors()[1]:
        if count < 0 and len(c := body.coefficients(factor)) > 1:
            quotients = [x**i * factor**-j for j in range(1, -count) for i in range(len(c) - 1)]
            terms = [template("log(abs(u))", body.term(factor)), *map(body.term, quotients)]
            slopes = [body.ratio(body.slope(body.term(f))) for f in (factor, *quotients)]
            candidates += zip(terms, [slopes[0] * factor**-1, *slopes[1:]], strict=True)
            if len(c) == 3:
                root = template("sqrt(u)", body.term(c[0] * c[2] * 4 - c[1] * c[1]))
                candidates.append((template("2*atan(u/v)/v", body.term(slopes[0]), root), factor**-1))
    weights = body.solve([slope for _, slope in candidates], p.rational, body.x)
    if weights is None:
        return None
    return add(*(mul(body.term(w), term) for w, (term, _) in zip(weights, candidates, strict=True) if w)), ZERO


def _peeled(body: Body, rational: Ratio, exponent: Ratio) -> tuple[Ratio, Ratio] | None:
    """The polynomials q and r with rational = q' + q*exponent' + r, where r has the least degree."""
    slope = body.ratio(body.slope(body.term(exponent)))
    rates, q = body.coefficients(slope), body.zero
    if not rates or not body.coefficients(rational):
        return None
    while len(c := body.coefficients(rational)) >= len(rates):
        step = c[-1] * rates[-1] ** -1 * body.variable ** (len(c) - len(rates))
        q, rational = q + step, rational - step * slope - body.ratio(body.slope(body.term(step)))
    return q, rational


def _exponential(body: Body, p: Product) -> Reduction:
    """A polynomial times the exponential of a polynomial. A Gaussian leaves the error function."""
    if p.powers or not (peeled := _peeled(body, p.rational, p.exponent)):
        return None
    (q, rest), c = peeled, body.coefficients(p.exponent)
    primitive = body.written(Product(q, p.exponent))
    if not rest:
        return primitive, ZERO
    if len(c) != 3:
        return None
    centre, root = -c[1] * (c[2] * 2) ** -1, template("sqrt(u)", body.term(-c[2]))
    height = body.written(Product(rest, body.at(p.exponent, body.x, centre)))
    bell = template("sqrt(pi)*erf(u*v)/(2*u)", root, body.term(body.variable - centre))
    return add(primitive, mul(height, bell)), ZERO


def _power_of_linear(body: Body, p: Product) -> Reduction:
    """A polynomial times a power of a linear function. The polynomial is written in powers of that function."""
    if p.exponent or len(p.powers) != 1:
        return None
    ((base, exponent),) = p.powers.items()
    if len(c := body.coefficients(base)) != 2:
        return None
    top, bottom = body.fraction(body.at(p.rational, body.x, (body.variable - c[0]) * c[1] ** -1), body.x)
    if any(bottom[:-1]):
        return None
    raised = [(a * (bottom[-1] * c[1]) ** -1, exponent + (j + 2 - len(bottom))) for j, a in enumerate(top) if a]
    if not all(e for _, e in raised):
        return None
    return body.written(*(Product(a * e**-1, body.zero, {base: e}) for a, e in raised)), ZERO


def _chain_rule(body: Body, p: Product) -> Reduction:
    """A constant times u'*u^e, or times u'*exp(u)."""
    if p.exponent and body.moving(p.exponent, body.x):
        others = body.written(Product(p.rational, body.zero, p.powers))
        if factor := body.constant(mul(others, inv(body.slope(body.term(p.exponent))))):
            return mul(factor, template("exp(u)", body.term(p.exponent))), ZERO
    for base, exponent in p.powers.items():
        others = body.written(Product(p.rational, p.exponent, {b: e for b, e in p.powers.items() if b is not base}))
        smooth = body.x.value in base.free and (base.op != "call" or base.value.derivative)
        if smooth and (factor := body.constant(mul(others, inv(body.slope(base))))):
            raised = Product((exponent + 1) ** -1, body.zero, {base: exponent + 1}) if exponent + 1 else None
            return mul(factor, body.written(raised) if raised else template("log(abs(u))", base)), ZERO
    return None


def _wave(body: Body, p: Product) -> Reduction:
    """A polynomial times exp and sin or cos, of linear functions. Parts lower its degree."""
    wave = next((base for base, e in p.powers.items() if base.value in (SIN, COS) and e.rational == 1), None)
    if wave is None or len(p.powers) > 1 or not body.coefficients(p.rational):
        return None
    a, b = (body.ratio(body.slope(part)) for part in (body.term(p.exponent), wave.args[0]))
    if body.moving(a, body.x) or body.moving(b, body.x):
        return None
    height = body.written(Product((a * a + b * b) ** -1, p.exponent))
    inner, outer = mul(height, add(mul(body.term(a), wave), neg(body.slope(wave)))), body.term(p.rational)
    return mul(outer, inner), neg(mul(body.slope(outer), inner))


def _by_parts(body: Body, p: Product) -> Reduction:
    """A factor such as log or erf is differentiated, and the others are integrated as far as they stay elementary."""
    stubborn = {
        base: e
        for base, e in p.powers.items()
        if base.op == "call" and (whole(e) or 0) > 0 and (base.value.name in _SIMPLER_SLOPE or base.value in (SIN, COS))
    }
    others = Product(p.rational, p.exponent, {base: e for base, e in p.powers.items() if base not in stubborn})
    if not stubborn:
        return None
    factor = body.written(Product(body.one, body.zero, stubborn))
    if not others.powers and len(body.coefficients(p.exponent)) == 3:
        if not (peeled := _peeled(body, p.rational, p.exponent)) or not peeled[0]:
            return None
        inner, rest = (body.written(Product(part, p.exponent)) for part in peeled)
    else:
        found = next(filter(None, (method(body, others) for method in _METHODS[:3])), None)
        if not found or any(b.value in (SIN, COS) for b in stubborn):
            return None
        inner, rest = found
        if any(b.op == "call" for product in body.expand(inner) for b in product.powers):
            return None
    return mul(inner, factor), add(mul(rest, factor), neg(mul(inner, body.slope(factor))))


_METHODS = (_rational, _exponential, _power_of_linear, _chain_rule, _wave, _by_parts)
