"""A smooth formula, rewritten to suit the neighbourhood of a point.

The largest term is taken out of each sum, and exponentials are merged. So 1/cosh(x) becomes 2 e^-x / (1 + e^-2x) on the
right, where its logarithm then has a narrow enclosure on a ball of any width.
"""

from functools import cached_property, lru_cache
from typing import Any

import sympy
from flint import arb
from sympy import Add, Expr, Mul, S, exp, log

from binseq_sym.numeric.formula.ball_functions import ExpRatio, LogRatio, Mills
from binseq_sym.numeric.formula.evaluate import MAX_DEGREE, X, degree, evaluator, terms_of, value
from binseq_sym.numeric.special import Phi

MAX_DROP = 2**20
FAR = 3
"""Beyond this argument, Phi and atan are written as their limit and a small remainder."""


@lru_cache(maxsize=4096)
def exponent_and_rest(e: Expr) -> tuple[Expr, Expr]:
    """u and v, where the product `e` is exp(u) v."""
    factors = Mul.make_args(e)
    exponents = [f.args[0] for f in factors if f.func is exp]
    terms = [term for u in exponents for term in Add.make_args(u)]
    if len(exponents) > 1:
        polynomial = Add(*(term for term in terms if degree(term) <= MAX_DEGREE))
        terms = [sympy.expand(polynomial), *(term for term in terms if degree(term) > MAX_DEGREE)]
    return Add(*terms), Mul(*(f for f in factors if f.func is not exp))


@lru_cache(maxsize=4096)
def _product(*factors: Expr) -> Expr:
    """A product with one exponential."""
    exponents, rests = zip(*map(exponent_and_rest, factors), strict=True)
    u, _ = exponent_and_rest(Mul(*(exp(u, evaluate=False) for u in exponents if u != 0), evaluate=False))
    return Mul(*rests) * exp(u, evaluate=False) if u != 0 else Mul(*rests)


@lru_cache(maxsize=4096)
def _raised(e: Expr, power: Expr) -> Expr:
    u, rest = exponent_and_rest(e)
    return _product(rest**power, exp(Add(*(term * power for term in Add.make_args(u))), evaluate=False))


def _positive_factors(e: Expr, at: Any) -> list[tuple[Expr, Expr]]:
    """Bases that are positive at `at`, with their powers, whose product is |e|."""
    pairs = (factor.as_base_exp() if factor.has(X) else (factor, S.One) for factor in Mul.make_args(e))
    return [(-base if value(base, at) < 0 else base, power) for base, power in pairs]


def _size(e: Expr, at: Any) -> Any:
    u, rest = exponent_and_rest(e)
    size = value(u, at) + abs(value(rest, at)).log()
    return size.mid() if size.is_finite() else arb.neg_inf()


def _term_by_term(e: Expr, at: Any) -> Expr:
    return Add(*(factored(term, at) for term in Add.make_args(e)))


def _asymptotic_form(e: Expr, at: Any) -> Expr:
    """Phi or atan as its limit and a remainder, if its argument is large, and log(1 + u) as a multiple of a small u."""
    u = e.args[0]
    if e.func is log:
        return (u - 1) * LogRatio(0, u - 1) if abs(value(u - 1, at)) < 1 / 8 else e
    if not abs(size := value(u, at)) > FAR:
        return e
    sign = 1 if size > 0 else -1
    if e.func is sympy.atan:
        return sign * sympy.pi / 2 - sympy.atan(1 / u)
    v = sign * u
    tail = exp(-(u**2) / 2) / sympy.sqrt(2 * sympy.pi) / (v + 1 / (v + Mills(v)))
    return 1 - tail if sign > 0 else tail


@lru_cache(maxsize=1024)
def _difference_of_squares(e: Expr) -> Expr | None:
    """For a sum a + b with a square root in it, such as x + sqrt(1 + x^2): a^2 - b^2, if that has none."""
    if len(terms := terms_of(e)) != 2 or e.is_rational_function(X):
        return None
    squares = terms[0] ** 2 - terms[1] ** 2
    return sympy.factor(squares) if squares.is_rational_function(X) else None


def _cancels(e: Expr, at: Any) -> bool:
    first, second = evaluator(*terms_of(e))(at)
    return bool(abs(first + second) < abs(first) / 2)


def factored(e: Expr, at: Any) -> Expr:
    """`e` as a product, in which each sum is a polynomial or 1 plus terms that are at most 1 at the point `at`.

    The two are equal wherever the result's logarithms and powers have positive arguments.

    >>> factored(1 / (exp(X) + exp(-X)), arb(5))
    exp(-x)/(1 + exp(-2*x))
    """
    if degree(e) <= MAX_DEGREE:
        return e
    if e.is_Mul:
        return _product(*(factored(factor, at) for factor in e.args))
    if e.is_Add and (squares := _difference_of_squares(e)) is not None and _cancels(e, at):
        return factored(squares / (terms_of(e)[0] - terms_of(e)[1]), at)
    if e.is_Add:
        terms = [factored(term, at) for term in terms_of(e)]
        largest = terms.pop(max(range(len(terms)), key=lambda j: _size(terms[j], at)))
        inverse = _raised(largest, S.NegativeOne)
        return _product(largest, Add(1, *(_product(term, inverse) for term in terms)))
    if e.is_Pow and e.exp.has(X):
        return exp(_term_by_term(e.exp, at) * logarithm(e.base, at), evaluate=False)
    if e.is_Pow and e.exp.is_Integer:
        return _raised(factored(e.base, at), e.exp)
    if e.is_Pow:
        u, rest = exponent_and_rest(factored(e.base, at))
        powers = (base ** (power * e.exp) for base, power in _positive_factors(rest, at))
        return _product(exp(u * e.exp, evaluate=False), *powers)
    if e.func is log:
        return logarithm(e.args[0], at)
    return e.func(*e.args[:-1], _term_by_term(e.args[-1], at), evaluate=False)


def logarithm(e: Expr, at: Any) -> Expr:
    """log |e|, as a sum that suits the neighbourhood of `at`."""
    u, rest = exponent_and_rest(factored(e, at))
    return Add(u, *(power * log(base) for base, power in _positive_factors(rest, at)))


def with_asymptotic_forms(e: Expr, at: Any) -> Expr:
    """`e` with the asymptotic forms of Phi, atan and `ExpRatio` that hold at `at`."""
    if e.has(ExpRatio):
        e = e.replace(ExpRatio, lambda k, u: (ExpRatio.quotient if abs(value(u, at)) > 1 else ExpRatio)(k, u))
    return e.xreplace({call: _asymptotic_form(call, at) for call in _calls(e)})


@lru_cache(maxsize=1024)
def _calls(e: Expr) -> list[Expr]:
    logs = [call for call in e.atoms(log) if (call.args[0] - 1).has(exp) and (call.args[0] - 1).is_positive]
    return [call for call in (*e.atoms(Phi, sympy.atan), *logs) if call.has(X)]


def zero_factors(e: Expr, at: Any) -> tuple[Expr, ...]:
    """The exponent of `e` near `at`, and then its other factors. It is 0 only where one of those is."""
    u, rest = exponent_and_rest(factored(e, at))
    return u, *Mul.make_args(rest)


def has_no_zero(e: Expr, at: Any, ball: Any) -> bool:
    """Whether `e` is shown to be analytic and not 0 on a complex ball about `at`."""
    u, *factors = zero_factors(e, at)
    bases = [f.base if f.is_Pow and f.exp.is_Integer else f for f in factors]
    exponent, *values = evaluator(u, *bases)(ball)
    return bool(exponent.is_finite()) and all(v.is_finite() and not v.contains(0) for v in values)


@lru_cache(maxsize=1024)
def derivative(e: Expr) -> Expr:
    return e.diff(X)


def centres_and_scales(e: Expr) -> list[tuple[Expr, Expr]]:
    """A centre and a scale for each polynomial in `e`: guesses at where the formula lives."""
    if not e.has(X):
        return []
    if e.is_Pow and not e.exp.has(X):
        return centres_and_scales(e.base)
    if degree(e) > MAX_DEGREE:
        return [frame for part in (terms_of(e) if e.is_Add else e.args) for frame in centres_and_scales(part)]
    first, *rest = sympy.Poly(e, X).all_coeffs()
    return [(-rest[0] / (len(rest) * first), abs(first) ** (-S.One / len(rest)))] if rest else []


class LocalForm:
    """One form of the logarithm L of a density, with L' and L''."""

    def __init__(self, formula: Expr) -> None:
        self.formula, self.slope = formula, derivative(formula)
        self._height = evaluator(formula)

    def __call__(self, x: Any) -> Any:
        """L at x. On a real ball that may hold a zero of the density, it is cut off `MAX_DROP` below its bound."""
        height = self._height(x)[0]
        if isinstance(x, arb) and not height.is_finite():
            falling, rest, _ = self.beside_zero(x)
            top = (falling + rest).upper()
            return top.union(top - MAX_DROP)
        return height

    def beside_zero(self, x: Any) -> tuple[Any, Any, bool]:
        """On a real ball: a bound of any terms log u with u near 0, the other terms, and whether u is monotone."""
        top, rest, simple = arb(0), arb(0), True
        for term in Add.make_args(self.formula):
            power, call = term.as_independent(X, as_Add=False)
            if call.func is log and power.is_positive and (base := value(call.args[0], x)).contains(0):
                top += value(power, x) * (arb(-MAX_DROP) if base.is_zero() else base.abs_upper().log())
                simple &= bool(abs(value(derivative(call.args[0]), x)) > 0)
            else:
                rest += value(term, x)
        return top, rest, simple

    @cached_property
    def with_derivatives(self) -> Any:
        """x -> L, L' and L''."""
        return evaluator(self.formula, self.slope, derivative(self.slope))


_local_form = lru_cache(maxsize=1024)(LocalForm)


def local_form(density: Expr, at: Any) -> LocalForm:
    """The form of log `density` that suits `at`."""
    return _local_form(logarithm(with_asymptotic_forms(density, at), at))
