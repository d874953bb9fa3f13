"""How smooth a formula is: every point at which it might not be analytic, and its one-sided limits there."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations

import sympy
from sympy import Expr, pi, sqrt

from binseq_sym.correlation.conditions.finding import Finding
from binseq_sym.correlation.conditions.germs import germ
from binseq_sym.correlation.conditions.growth import T, diverges, limits, sign
from binseq_sym.correlation.densities import X
from binseq_sym.numeric.special import Phi
from binseq_sym.proof.checker import check
from binseq_sym.proof.record import Grade
from binseq_sym.proof.terms import OutOfReach

_POSITIVE = (sympy.exp, sympy.cosh, sympy.erfc, sympy.gamma, Phi)
_ZERO_WITH_ARGUMENT = (sympy.Abs, sympy.sinh, sympy.tanh, sympy.atan, sympy.asin, sympy.erf)
_ENTIRE = (*_POSITIVE[:3], Phi, sympy.sin, sympy.cos, sympy.sinh, sympy.tanh, sympy.atan, sympy.erf)
_SUBJECTS = ("the density", "the density's slope", "the density's second derivative")


@dataclass(frozen=True)
class Points:
    """Exact points, and the grade of the statement that no other need be listed. Some may be listed needlessly."""

    points: frozenset[Expr] = frozenset()
    complete: Grade = Grade.PROVED

    def __or__(self, other: "Points") -> "Points":
        order = (Grade.UNDECIDED, Grade.SUPPORTED, Grade.PROVED)
        return Points(self.points | other.points, min(self.complete, other.complete, key=order.index))

    @property
    def ordered(self) -> list[Expr]:
        return sorted(self.points, key=lambda point: point.evalf(30))


_UNKNOWN = Points(complete=Grade.UNDECIDED)


@lru_cache(maxsize=1024)
def kinks(formula: sympy.Basic) -> Points:
    """The points off which `formula` is analytic.

    >>> kinks(sympy.exp(-abs(X**2 - 2)) / (2 + sympy.sin(X))).ordered
    [-sqrt(2), sqrt(2)]
    """
    if not formula.has(X) or formula == X:
        return Points()
    found, u = _union(map(kinks, formula.args)), formula.args[0]
    if formula.is_Relational:
        return found | zeros(formula.lhs - formula.rhs)
    if formula.func in (sympy.Max, sympy.Min):
        return found | _union(zeros(v - w) for v, w in combinations(formula.args, 2))
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        return found
    if formula.is_Pow or formula.func in (sympy.Abs, sympy.log, sympy.gamma):
        return found | zeros(u)
    if formula.func in (sympy.asin, sympy.acos, sympy.erfinv, sympy.tan):
        return found | (zeros(sympy.cos(u)) if formula.func is sympy.tan else zeros(u - 1) | zeros(u + 1))
    analytic = not formula.is_Function or formula.func in (*_ENTIRE, sympy.Piecewise, sympy.And, sympy.Or)
    return found if analytic else found | _UNKNOWN


@lru_cache(maxsize=1024)
def zeros(u: Expr) -> Points:
    """The points at which `u` may vanish."""
    if not u.has(X) or u.func in _POSITIVE:
        return Points() if u != 0 else _UNKNOWN
    if u.is_Mul:
        return _union(map(zeros, u.args))
    if u.is_Pow or u.func in _ZERO_WITH_ARGUMENT:
        return zeros(u.args[0])
    if u.func is sympy.log:
        return zeros(u.args[0] - 1)
    if u.func in (sympy.sin, sympy.cos):
        return zeros(u.args[0] - (pi / 2 if u.func is sympy.cos else 0)) | _UNKNOWN
    found = _UNKNOWN
    with suppress(OutOfReach):
        found = _solved(u)
    if found.complete != Grade.PROVED:
        with suppress(ValueError):
            if (nowhere := check(sympy.Ne(u, 0, evaluate=False))).accepted:
                return Points(found.points, nowhere.grade)
    return found


def _solved(u: Expr) -> Points:
    if u.is_polynomial(X):
        return _union(_roots(factor) for factor, _ in sympy.Poly(u, X).factor_list()[1])
    terms = sympy.Add.make_args(u)
    if all(term.is_nonnegative for term in terms) and u.is_positive:
        return Points()
    if sizes := sorted((part for part in u.atoms(sympy.Abs) if part.has(X)), key=sympy.default_sort_key):
        return _union(zeros(u.xreplace({sizes[0]: side * sizes[0].args[0]})) for side in (1, -1))
    if len(terms) == 2:
        weight, rest = sympy.powsimp(-terms[0] / terms[1]).as_independent(X, as_Add=False)
        if rest.func is sympy.exp:
            return zeros(rest.args[0] + sympy.log(weight)) if sign(weight) > 0 else Points()
    return _UNKNOWN


def _roots(polynomial: sympy.Poly) -> Points:
    *others, constant = polynomial.all_coeffs()
    if not sign(polynomial.LC()):
        return _UNKNOWN
    if len(others) == 1:
        return Points(frozenset([-constant / others[0]]))
    if len(others) == 2:
        discriminant = others[1] ** 2 - 4 * others[0] * constant
        sides = {1: (1, -1), 0: (0,), -1: ()}[sign(discriminant)]
        return Points(frozenset((side * sqrt(discriminant) - others[1]) / (2 * others[0]) for side in sides))
    if not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
        return _UNKNOWN
    roots = polynomial.real_roots()
    exact = frozenset(root for root in roots if not root.has(sympy.CRootOf))
    return Points(exact, Grade.PROVED if len(exact) == len(roots) else Grade.UNDECIDED)


def _union(parts: Iterable[Points]) -> Points:
    return reduce(Points.__or__, parts, Points())


def smoothness(shape: Expr, order: int) -> list[Finding]:
    """Whether `shape` has `order` continuous derivatives on the whole line, for an order up to 2."""
    found = kinks(shape)
    words = {
        Grade.PROVED: f"{_SUBJECTS[order]} is continuous",
        Grade.SUPPORTED: "a search found no other kink",
        Grade.UNDECIDED: "the formula's kinks could not all be found",
    }
    joins = (_join(shape, point, j) for j in range(order + 1) for point in found.ordered)
    return [Finding(found.complete, words[found.complete]), *filter(None, joins)]


@lru_cache(maxsize=1024)
def _join(shape: Expr, point: Expr, order: int) -> Finding | None:
    """What is amiss with one derivative at a point, if anything. A derivative that exists there cannot jump."""
    subject = _SUBJECTS[order]
    with suppress(OutOfReach):
        sides = []
        for side in (-1, 1):
            derivative = germ(shape, point + side / T)
            for _ in range(order):
                derivative = sympy.expand_mul(-side * T**2 * derivative.diff(T), deep=False)
            if diverges(derivative):
                return Finding(Grade.REFUTED, f"{subject} is unbounded", point)
            sides.append(limits(derivative))
        (low, high), (least, most) = sides
        if not any(end.is_infinite for end in (low, high, least, most)):
            if sign(least - high) > 0 or sign(low - most) > 0:
                return Finding(Grade.REFUTED, f"{subject} jumps", point)
            if not sign(high - low) and not sign(most - least):
                return None
    return Finding(Grade.UNDECIDED, f"{subject} has no limit that could be found", point)
