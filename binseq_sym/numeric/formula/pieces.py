"""The zeros of a formula, and the pieces of the line on which it is analytic."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import sympy
from flint import acb, arb, ctx
from sympy import Expr, oo

from binseq_sym.numeric.formula.ball_functions import Constant
from binseq_sym.numeric.formula.evaluate import MAX_DEGREE, X, constant, degree, value
from binseq_sym.numeric.formula.formula_rays import FormulaRay, first_ray
from binseq_sym.numeric.formula.local_forms import derivative, has_no_zero, with_asymptotic_forms, zero_factors

BITS = 2560
"""Two points that agree to this many bits count as equal."""
MAX_PIECES, MAX_SPANS = 40, 6000


class SearchFailed(ValueError):
    """The search spent its budget, or found no bound in a tail. `place` is where, if that is a point."""

    def __init__(self, problem: str, place: Any = None) -> None:
        super().__init__(problem if place is None else f"{problem} near z = {place.str(6, radius=False)}")
        self.place = place


class DyadicInterval(NamedTuple):
    """The interval from `index` to `index` + 1, times 2^`scale`."""

    index: int  # type: ignore[assignment]
    scale: int

    def point(self, eighths: int) -> Any:
        return arb((8 * self.index + eighths, self.scale - 3))

    @property
    def halves(self) -> "list[DyadicInterval]":
        return [DyadicInterval(2 * self.index + j, self.scale - 1) for j in (0, 1)]

    @property
    def bits(self) -> int:
        """A working precision that survives the cancellation in a polynomial of low degree."""
        return 128 + 64 * (self.index.bit_length() // 16)

    def square(self, doublings: int) -> Any:
        """The complex ball about the middle that is 2^`doublings` times as wide."""
        radius = arb((1, self.scale - 1 + doublings))
        return acb(arb(self.point(4), radius), arb(0, radius))


class SmoothPiece(NamedTuple):
    """An interval whose ends are sympy constants, or infinite, and the smooth formula that holds inside it."""

    start: Expr
    end: Expr
    formula: Expr

    def ends(self, bits: int = BITS) -> tuple[Any, Any]:
        return _ball(self.start, bits), _ball(self.end, bits)

    def clipped(self, span: DyadicInterval, bits: int = BITS) -> Any:
        """The ends of the part of `span` that is inside, or None if there is none."""
        (start, end), low, high = self.ends(bits), span.point(0), span.point(8)
        if high <= start or low >= end:
            return None
        with ctx.workprec(bits):
            return low if low >= start else low.max(start), high if high <= end else high.min(end)

    @property
    def inside(self) -> Any:
        """A point that is unlikely to be special."""
        start, end = self.ends()
        with ctx.workprec(BITS):
            if start.is_finite() and end.is_finite():
                return (start + (end - start) * 0.4637).mid()
            return (start + 0.4637 if start.is_finite() else end - 0.4637 if end.is_finite() else arb(0.4637)).mid()


def _ball(point: Expr, bits: int = BITS) -> Any:
    return arb(float(point)) if point in (oo, -oo) else constant(point, bits)


def sign(piece: SmoothPiece) -> int:
    """The sign of a formula that has no zero inside its piece, unless it is 0 throughout."""
    if piece.formula == 0:
        return 0
    with ctx.workprec(BITS):
        at = piece.inside
        values = [value(factor, at) for factor in zero_factors(with_asymptotic_forms(piece.formula, at), at)[1:]]
    if not all(v > 0 or v < 0 for v in values):
        raise SearchFailed("a sign could not be told", at)
    return (-1) ** sum(v < 0 for v in values)


def split(piece: SmoothPiece, points: list[Expr]) -> list[SmoothPiece]:
    """`piece`, cut at those of `points` that are inside it."""
    kept = [piece.start]
    for point in sorted(points, key=lambda point: _ball(point).mid()):
        if _ball(kept[-1]) < _ball(point) < _ball(piece.end):
            kept.append(point)
    return [SmoothPiece(start, end, piece.formula) for start, end in pairwise([*kept, piece.end])]


def pieces(formula: Expr) -> list[SmoothPiece]:
    """The line, cut where abs or a `Piecewise` switches, and where the base of a fractional power is 0.

    >>> [tuple(piece) for piece in pieces(sympy.exp(-abs(X - 1)))]
    [(-oo, 1, exp(x - 1)), (1, oo, exp(1 - x))]
    """
    merged: list[SmoothPiece] = []
    for count, piece in enumerate(_resolved(SmoothPiece(-oo, oo, formula))):
        if count > MAX_PIECES:
            raise ValueError(f"it has more than {MAX_PIECES} kinks")
        same = merged and merged[-1].formula == piece.formula
        merged.append(piece._replace(start=merged.pop().start) if same else piece)
    return [part for piece in merged for part in split(piece, cusps(piece))]


def cusps(piece: SmoothPiece) -> list[Expr]:
    """The points of `piece`, ends included, past which its formula may not continue."""
    bases = {power.base for power in piece.formula.atoms(sympy.Pow) if not power.exp.is_Integer}
    return [point for base in sorted(bases, key=str) for point in zeros(piece._replace(formula=base))]


def _resolved(piece: SmoothPiece) -> Iterator[SmoothPiece]:
    switches = (e for e in sympy.postorder_traversal(piece.formula) if e.func in (sympy.Abs, sympy.Piecewise))
    if (switch := next((e for e in switches if e.has(X)), None)) is None:
        common = sympy.factor_terms(piece.formula) if piece.formula.is_Add else piece.formula
        # A zero that all the terms share must show as a factor.
        shared = common.is_Mul and any(1 <= degree(factor) <= MAX_DEGREE for factor in common.args)
        yield piece._replace(formula=common) if shared else piece
        return
    test = switch.args[0] if switch.func is sympy.Abs else _first_test(switch)
    argument = piece._replace(formula=test if switch.func is sympy.Abs else test.lhs - test.rhs)
    for part in split(argument, zeros(argument)):
        chosen = {switch: sign(part) * test} if switch.func is sympy.Abs else {test: test.func(sign(part), 0)}
        yield from _resolved(part._replace(formula=piece.formula.xreplace(chosen)))


def _first_test(switch: Expr) -> Any:
    return min(switch.args[0].cond.atoms(sympy.core.relational.Relational), key=str)


@lru_cache(maxsize=512)
def zeros(piece: SmoothPiece) -> list[Expr]:
    """Every zero of a smooth formula in `piece`, ends included, as constants. One that is always 0 has none."""
    e, (start, end) = piece.formula, piece.ends()
    if not e.has(X) or e.is_positive or e.is_negative or e.func is sympy.exp:
        return []
    if e.is_Mul or e.is_Pow:
        return [point for part in (e.args if e.is_Mul else [e.base]) for point in zeros(piece._replace(formula=part))]
    polynomial = sympy.Poly(e, X) if degree(e) <= MAX_DEGREE else None
    if polynomial is not None and polynomial.degree() == 1:
        found = [-polynomial.nth(0) / polynomial.nth(1)]
    elif polynomial is not None and all(c.is_Rational for c in polynomial.coeffs()):
        factors = [factor for factor, _ in polynomial.factor_list()[1]]
        found = [x for f in factors for x in (f.real_roots() if f.degree() <= 2 else _isolated(piece, f.as_expr()))]
    else:
        found = _isolated(piece, e)
    return [point for point in found if not (_ball(point) < start or _ball(point) > end)]


def _isolated(piece: SmoothPiece, e: Expr) -> list[Expr]:
    """Simple zeros, by bisection. Each span has none, or a slope of one sign."""
    found: list[Expr] = []
    reach = 0
    for side, end in ((-1, piece.start), (1, piece.end)):
        far = first_ray(partial(_keeps_its_sign, e.xreplace({X: side * X}))) if end == side * oo else 0
        if far is None:
            raise SearchFailed("a sign could not be told in the tail")
        reach = max(reach, far, 0 if end == side * oo else int(abs(end)).bit_length())
    stack = [DyadicInterval(-1, reach), DyadicInterval(0, reach)]
    for _ in range(MAX_SPANS):
        if not stack:
            return found
        if (ends := piece.clipped(span := stack.pop())) is None:
            continue
        with ctx.workprec(span.bits):
            at, low, high = ((ends[0] + ends[1]) / 2).mid(), span.point(-1), span.point(9)
            near, line = with_asymptotic_forms(e, at), acb(low.union(high))
            if has_no_zero(near, at, line) or abs(value(near, ends[0].union(ends[1]))) > 0:
                continue
            product = value(near, low) * value(near, high)
            if not (has_no_zero(derivative(near), at, line) and (product < 0 or product > 0)):
                stack += span.halves
            elif product < 0:
                # The intervals overlap, so a zero may be met twice.
                root = _root(e, near, low, high)
                found += [] if any(_ball(root).overlaps(_ball(known)) for known in found) else [root]
        if span.index.bit_length() > 400 or span.scale < -1200:
            break
    raise SearchFailed("a sign could not be told", at)


def _keeps_its_sign(e: Expr, ray: FormulaRay) -> bool:
    _, *factors = map(ray.growth, zero_factors(with_asymptotic_forms(e, ray.start), ray.start))
    return all(factor.low > 0 or factor.high < 0 for factor in factors)


def _root(e: Expr, near: Expr, low: Any, high: Any) -> Expr:
    """The one zero of `e`, which is monotone from `low` to `high` and equals `near` there."""

    @lru_cache(maxsize=16)
    def enclose(bits: int) -> Any:
        with ctx.workprec(2 * bits + 256):
            ball = low.union(high)
            rising = value(near, high) > 0
            for _ in range(4 * bits):
                middle, height = ball.mid(), value(near, ball.mid())
                newton = middle - height / value(derivative(near), ball)
                if newton.is_finite() and newton.rad() < ball.rad() / 2:
                    ball = newton.intersection(ball)
                elif height > 0 or height < 0:
                    ball = middle.union(ball.lower() if (height > 0) == rising else ball.upper())
                else:
                    break
                if ball.rad() < (high - low) * arb((1, -bits)):
                    break
        return ball

    guess = simple_fraction(enclose(256))
    return guess if enclose(256).overlaps(_ball(guess)) and e.xreplace({X: guess}) == 0 else Constant("z_0", enclose)


def simple_fraction(ball: Any) -> Expr:
    """A fraction near `ball` with a small denominator."""
    mantissa, exponent = ball.mid().man_exp()
    exact = int(mantissa) * Fraction(2) ** max(int(exponent), -2 * BITS)
    return sympy.Rational(exact.limit_denominator(10**9))
