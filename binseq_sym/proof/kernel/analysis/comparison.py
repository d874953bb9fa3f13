"""Bounds on sums, and on the factorial.

If f falls, then f(k + 1) <= (its integral from k to k + 1) <= f(k), and the other way round if it rises. Adding these
up compares a sum with an integral, and shows that a series converges if the integral does. Stirling's bounds are those
of DLMF 5.6.1, and the lower one for u >= 1 is that of Robbins (1955).
"""

from collections.abc import Sequence

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.ranges import check_range, inside, is_continuous, proved, slope, value_of
from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.formulas import body_at, canonical, defined, fresh
from binseq_sym.proof.language.parser import conditions
from binseq_sym.proof.language.terms import INFINITY, ONE, ZERO, Term, add, make, num

_STIRLING = "log(Gamma(u)) {} (u - 1/2)*log(u) - u + log(2*pi)/2 + {}"
STIRLING = {  # each bound, and its condition
    "upper": (_STIRLING.format("<", "1/(12*u)"), "u > 0"),
    "lower": (_STIRLING.format(">", "0"), "u > 0"),
    "sharp lower": (_STIRLING.format(">", "1/(12*u + 1)"), "u >= 1"),
}


def stirling(name: str, u: Term, hypotheses: Sequence[Term]) -> Theorem:
    bound, condition = conditions(STIRLING[name], u=u)
    return derive(bound, proved(condition, hypotheses), methods=["Stirling's bounds"])


def comparable(term: Term, kept: int, earlier: bool) -> Term:
    """The integral for all but the first `kept` terms of a sum. It gives each the unit before its index, or after."""
    body, low, high = term.args
    last = high if earlier or high is INFINITY else add(high, ONE)
    return make("integral", body, add(low, num(kept - earlier)), last, value=term.value)


def integral_test(term: Term, kept: int, earlier: bool, theorem: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """A bound on a sum of monotone terms, from the value of `comparable(term, kept, earlier)`."""
    check_range(term, "sum", hypotheses)
    (integral, value), x = value_of(theorem, "integral"), fresh("x")
    require(kept >= 0 and integral is comparable(term, kept, earlier), "it is another integral")
    body, (first, last) = body_at(term, x), integral.args[1:]
    closed = [make("<=", first, x), *[make("<=", x, last)] * (last is not INFINITY)]
    head = add(*(body_at(term, add(term.args[1], num(j))) for j in range(kept)))
    require(is_continuous(body, x), "the terms may jump")
    proved(defined(body), [*hypotheses, *closed])
    proved(defined(head), hypotheses)
    if last is not INFINITY:
        proved(make("<=", first, last), hypotheses)
    within = [*hypotheses, *inside(integral, x)]
    falls = Prover(within).proves(make("<=", slope(body, x), ZERO))
    if not falls:
        proved(make(">=", slope(body, x), ZERO), within)
    bound = make("<=" if falls == earlier else ">=", term, add(head, value))
    return derive(bound, theorem, owing=hypotheses, methods=["comparison with an integral"])


def partial_sum(term: Term, theorem: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """A sum is at most the whole series, if no term of that is negative; and less, if all are positive."""
    check_range(term, "sum", hypotheses)
    (series, value), k = value_of(theorem, "sum"), fresh("k")
    require(canonical(series) is canonical(term.with_args([*term.args[:2], INFINITY])), "it is another series")
    within = [*hypotheses, *inside(series, k)]
    strict = term.args[2] is not INFINITY and Prover(within).proves(make(">", body_at(term, k), ZERO))
    if not strict:
        proved(make(">=", body_at(term, k), ZERO), within)
    return derive(make("<" if strict else "<=", term, value), theorem, owing=hypotheses)
