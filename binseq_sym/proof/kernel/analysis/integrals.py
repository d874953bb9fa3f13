"""Rules that evaluate integrals. See `ranges` for their form, and for linearity.

An integral is that of Henstock and Kurzweil, so it needs no absolute convergence. It is additive over adjacent ranges.
If F' = f on an open interval and F has finite limits at the ends, the integral is their difference (the fundamental
theorem, with Hake's). A change of variable that is smooth and strictly monotone keeps both existence and value.
`TABLE` has the few integrals that these rules cannot reach; the tests hold each against quadrature.
"""

from collections.abc import Mapping, Sequence

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.limits import approaches, limit_at_infinity
from binseq_sym.proof.kernel.analysis.ranges import (
    check_range,
    evaluated,
    inside,
    is_continuous,
    proved,
    slope,
    value_of,
)
from binseq_sym.proof.kernel.theorem import Theorem, require
from binseq_sym.proof.language.formulas import bind, body_at, canonical, fresh, put
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.terms import INFINITIES, ZERO, Term, add, make, mul, neg

# An integral, its value, and the conditions on its parameters. DLMF 5.9.1, 5.12.1, 5.12.3 and 7.7.3; the last is the
# chance that one normal variable is below a linear function of another. Those with a logarithm are derivatives of the
# Gamma integral at s = 1 (DLMF 5.4.11 and 5.15.2), and `euler` is Euler's constant.
TABLE = {
    "gamma": ("integral(x^(s - 1)*exp(-b*x^p), x, 0, oo)", "Gamma(s/p)/(abs(p)*b^(s/p))", "b > 0 and s/p > 0"),
    "log": ("integral(log(x)*exp(-b*x), x, 0, oo)", "-(euler + log(b))/b", "b > 0"),
    "squared log": ("integral(log(x)^2*exp(-b*x), x, 0, oo)", "((euler + log(b))^2 + pi^2/6)/b", "b > 0"),
    "beta": (
        "integral(x^(s - 1)*(1 - x^p)^(r - 1), x, 0, 1)",
        "Gamma(s/p)*Gamma(r)/(p*Gamma(s/p + r))",
        "s > 0 and p > 0 and r > 0",
    ),
    "beta prime": (
        "integral(x^(s - 1)*(1 + b*x^p)^(-r), x, 0, oo)",
        "Gamma(s/p)*Gamma(r - s/p)/(abs(p)*b^(s/p)*Gamma(r))",
        "b > 0 and 0 < s/p < r",
    ),
    "normal cosine": ("integral(exp(-x^2)*cos(a*x + b), x, -oo, oo)", "sqrt(pi)*exp(-a^2/4)*cos(b)", "a = a"),
    "normal sine": ("integral(exp(-x^2)*sin(a*x + b), x, -oo, oo)", "sqrt(pi)*exp(-a^2/4)*sin(b)", "a = a"),
    "normal erf": ("integral(exp(-x^2)*erf(a*x + b), x, -oo, oo)", "sqrt(pi)*erf(b/sqrt(1 + a^2))", "a = a"),
}


def tabulated(name: str, parameters: Mapping[str, Term], hypotheses: Sequence[Term]) -> Theorem:
    """An entry of `TABLE`."""
    term, value, needs = TABLE[name]
    require(parameters.keys() == template(term).free, "those are not its parameters")
    defined = [make("=", parameter, parameter) for parameter in parameters.values()]
    checks = [proved(goal, hypotheses) for goal in [*defined, *conditions((needs,), **parameters)]]
    values = {**parameters, "euler": make("const", value="euler")}
    instance = put(template(term), values), put(template(value), values)
    return evaluated(*instance, hypotheses, *checks, method="a standard integral")


def fundamental(term: Term, x: Term, primitive: Term, hypotheses: Sequence[Term]) -> Theorem:
    """By an antiderivative, which is a term in x."""
    check_range(term, "integral", hypotheses)
    proved(make("=", slope(primitive, x, term, *hypotheses), body_at(term, x)), [*hypotheses, *inside(term, x)])
    first, last = _at_ends(primitive, x, term, hypotheses)
    require(first not in INFINITIES and last not in INFINITIES, "it diverges")
    return evaluated(term, add(last, neg(first)), hypotheses, method="an antiderivative")


def reverse(term: Term, theorem: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """From the same integral with its ends exchanged."""
    other, value = value_of(theorem, "integral")
    require(term is other.with_args([other.args[0], other.args[2], other.args[1]]), "it is not the reverse")
    return evaluated(term, neg(value), hypotheses, theorem)


def join(term: Term, first: Theorem, second: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """From the integrals up to some point, and on from it."""
    (left, one), (right, other) = value_of(first, "integral"), value_of(second, "integral")
    require(term.op == "integral" and (point := left.args[2]) not in INFINITIES, "they do not meet at a point")
    body, low, high = term.args
    require((left, right) == (term.with_args([body, low, point]), term.with_args([body, point, high])), "they differ")
    return evaluated(term, add(one, other), hypotheses, first, second)


def change_variable(
    outer: Term, inner: Term, t: Term, path: Term, known: Theorem, hypotheses: Sequence[Term]
) -> Theorem:
    """One of two integrals, from the other. The variable of `outer` is `path`, a term in t, the variable of `inner`."""
    given, value = value_of(known, "integral")
    require(canonical(given) in (canonical(outer), canonical(inner)), "neither integral is evaluated")
    require(outer.op == "integral", "it is no integral")
    check_range(inner, "integral", hypotheses)
    speed, within = slope(path, t, outer, inner, *hypotheses), [*hypotheses, *inside(inner, t)]
    rising = Prover(within).proves(make(">", speed, ZERO))
    stretch = speed if rising else neg(speed)
    if not rising:
        proved(make(">", stretch, ZERO), within)
    proved(make("=", body_at(inner, t), mul(body_at(outer, path), stretch)), within)
    for end, reached in zip(outer.args[1:], _at_ends(path, t, inner, hypotheses)[:: 1 if rising else -1], strict=True):
        if end is not reached:
            proved(make("=", end, reached), hypotheses)
    wanted = inner if canonical(given) is canonical(outer) else outer
    return evaluated(wanted, value, hypotheses, known, method="a change of variable")


def _at_ends(term: Term, x: Term, integral: Term, hypotheses: Sequence[Term]) -> list[Term]:
    """The limits from within, of a term that is defined within."""
    prover, values = Prover(hypotheses), []
    for side, end in zip(("limit right", "limit left"), integral.args[1:], strict=True):
        if (
            end in INFINITIES
            or not is_continuous(term, x)
            or not prover.proves(make("=", value := put(term, {x.value: end}), value))
        ):
            (body,) = approaches(bind(side, x, term, end), t := fresh("t"))
            value = limit_at_infinity(body, t.value, prover)
        values.append(value)
    return values
