"""Rules that evaluate sums. See `ranges` for their form, and for linearity.

A sum telescopes, its index may be shifted, and terms may be added or removed at a finite end. `TABLE` has a few
standard sums; the tests hold each against its partial sums. An entry with the parameter z is a power series in it, and
its conditions keep z inside the radius of convergence. There it may be differentiated term by term, which gives the
sums with polynomial weights.
"""

from collections.abc import Mapping, Sequence

from binseq_sym.proof.kernel.analysis.limits import limit
from binseq_sym.proof.kernel.analysis.ranges import check_range, evaluated, inside, proved, value_of
from binseq_sym.proof.kernel.logic import discharge
from binseq_sym.proof.kernel.theorem import Theorem, require
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import bind, body_at, canonical, fresh, put
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.terms import INFINITY, ONE, Term, add, make, mul, neg, num, var

# The term of index k, the last index, the value, and the conditions on the parameters. The first index is 0.
TABLE = {
    "binomial": ("binomial(n, k)*a^k*b^(n - k)*z^k", "n", "(a*z + b)^n", "integer(n) and n >= 0"),
    "exponential": ("z^k/factorial(k)", "oo", "exp(z)", "z = z"),
    "geometric": ("z^k", "oo", "1/(1 - z)", "-1 < z < 1"),
    "negative binomial": ("Gamma(k + a)*z^k/factorial(k)", "oo", "Gamma(a)*(1 - z)^(-a)", "a > 0 and -1 < z < 1"),
    "logarithm": ("y^(k + 1)/(k + 1)", "oo", "-log(1 - y)", "-1 <= y < 1"),
    "arctangent": ("(-1)^k*y^(2*k + 1)/(2*k + 1)", "oo", "atan(y)", "-1 <= y <= 1"),
    "area tangent": ("y^(2*k + 1)/(2*k + 1)", "oo", "log((1 + y)/(1 - y))/2", "-1 < y < 1"),
    "cosine": ("(-1)^k*y^(2*k)/factorial(2*k)", "oo", "cos(y)", "y = y"),
    "sine": ("(-1)^k*y^(2*k + 1)/factorial(2*k + 1)", "oo", "sin(y)", "y = y"),
    "hyperbolic cosine": ("y^(2*k)/factorial(2*k)", "oo", "cosh(y)", "y = y"),
    "hyperbolic sine": ("y^(2*k + 1)/factorial(2*k + 1)", "oo", "sinh(y)", "y = y"),
    "inverse squares": ("1/(k + 1)^2", "oo", "pi^2/6", "0 = 0"),
    "inverse odd squares": ("1/(2*k + 1)^2", "oo", "pi^2/8", "0 = 0"),
    "alternating inverse squares": ("(-1)^k/(k + 1)^2", "oo", "pi^2/12", "0 = 0"),
    "inverse fourth powers": ("1/(k + 1)^4", "oo", "pi^4/90", "0 = 0"),
}


def tabulated(name: str, parameters: Mapping[str, Term], hypotheses: Sequence[Term], order: int = 0) -> Theorem:
    """An entry of `TABLE`, with the weight k (k - 1) ... (k - order + 1)."""
    body, last, value = map(template, TABLE[name][:3])
    require(parameters.keys() == body.free - {"k"}, "those are not its parameters")
    require(order == 0 or (order > 0 and "z" in parameters), "it is no power series")
    defined = [make("=", parameter, parameter) for parameter in parameters.values()]
    checks = [proved(goal, hypotheses) for goal in [*defined, *conditions(TABLE[name][3:], **parameters)]]
    term = bind("sum", var("k"), mul(*(add(var("k"), num(-j)) for j in range(order)), body), num(0), last)
    value = mul(*[var("z")] * order, differentiate(value, "z", order).args[0])
    known = [*hypotheses, *(check.conclusion for check in checks[len(defined) :])]
    theorem = evaluated(put(term, parameters), put(value, parameters), known, *checks, method="a standard sum")
    return discharge(theorem, *checks)


def telescope(term: Term, k: Term, primitive: Term, hypotheses: Sequence[Term]) -> Theorem:
    """By a term F in k, such that F(k + 1) - F(k) is the summand."""
    check_range(term, "sum", hypotheses)
    require(k.op == "var" and not any(k.value in other.free for other in (term, *hypotheses)), "k is not arbitrary")
    low, high = term.args[1:]
    difference = add(neg(primitive), put(primitive, {k.value: add(k, ONE)}))
    proved(make("=", body_at(term, k), difference), [*hypotheses, *inside(term, k)])
    if high is INFINITY:
        last = value_of(limit(bind("sequence limit", k, primitive), hypotheses), "sequence limit")[1]
    else:
        last = put(primitive, {k.value: add(high, ONE)})
    return evaluated(term, add(neg(put(primitive, {k.value: low})), last), hypotheses, method="telescoping")


def shift(term: Term, offset: Term, theorem: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """The sum of f(k + offset), from that of f(k) over a range that is further on by `offset`."""
    check_range(term, "sum", hypotheses)
    (other, value), k = value_of(theorem, "sum"), fresh("k")
    require(canonical(body_at(term, k)) is canonical(body_at(other, add(k, offset))), "the terms differ")
    for end, moved in zip(term.args[1:], other.args[1:], strict=True):
        if end is not INFINITY or moved is not INFINITY:
            proved(make("=", add(end, offset), moved), hypotheses)
    return evaluated(term, value, hypotheses, theorem)


def move_ends(theorem: Theorem, first: int, last: int, hypotheses: Sequence[Term]) -> Theorem:
    """The sum with its two ends moved on by so many places, or back."""
    other, value = value_of(theorem, "sum")
    body, low, high = other.args
    require(not last or high is not INFINITY, "an infinite end cannot move")
    term = other.with_args([body, add(low, num(first)), add(high, num(last))])
    check_range(term, "sum", hypotheses)

    def run(start: Term, count: int) -> Term:
        """The sum of `count` terms from `start`; if that is negative, minus the sum of those before."""
        total = add(*(body_at(other, add(start, num(j))) for j in range(min(count, 0), max(count, 0))))
        return total if count >= 0 else neg(total)

    return evaluated(term, add(value, neg(run(low, first)), run(add(high, ONE), last)), hypotheses, theorem)
