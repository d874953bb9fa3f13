"""Roots and functions as generators of a field, with the laws that relate them.

Roots and logarithms split over irreducible factors, and exponentials over sums. Equal values then tend to get one
form, so that an identity becomes 0 = 0. Every method takes its argument to be in the function's domain.
"""

from fractions import Fraction
from math import prod
from typing import TypeGuard

from flint import arb, ctx, fmpz

from binseq_sym.proof.kernel.algebra.ratios import Field, Ratio
from binseq_sym.proof.kernel.algebra.smt import Solver
from binseq_sym.proof.kernel.enclosure.balls import fraction
from binseq_sym.proof.language.functions import ABS, EXP, LOG, Function
from binseq_sym.proof.language.terms import OutOfReach

_SMALL = 24  # exp(c*u) is a power of exp(u) only for a c of this height: z3 is slow at high degrees


class Tower:
    def __init__(self, solver: Solver) -> None:
        self.field, self.solver = Field(), solver
        self.one = self.field.constant(1)
        self.kinks = 0  # how many absolute values of unknown sign have been met
        self._made: dict[tuple[object, str], Ratio] = {}
        self.origins: dict[int, tuple[object, Ratio]] = {}  # generator: (a function or a root's degree, argument)
        self._balls: dict[int, arb] = {}  # of the generators that are constants

    def generator(self, *sources: Ratio) -> Ratio:
        generator = self.field.generator()
        self.solver.declare(generator, *sources)
        return generator

    def value_of(self, function: Function, argument: Ratio) -> Ratio:
        """A new generator for function(argument); if that is a constant, z3 is told how large."""
        generator = self.generator(argument)
        self.origins[generator.index] = function, argument
        if function.ball and argument.generators <= self._balls.keys():
            with ctx.workprec(128):
                self.enclose(generator, function.ball(arb(argument.at(self._balls))))
        return generator

    def enclose(self, generator: Ratio, ball: arb) -> None:
        if ball.is_finite() and 2**-200 < abs(ball) < 2**200 and ball.rel_accuracy_bits() > 40:
            self._balls[generator.index] = ball
            middle = fraction(ball)
            near = middle.limit_denominator(int(2**34 / min(abs(middle), Fraction(1))))
            self.solver.assume(generator, ">" if middle > 0 else "<")
            for side, relation in ((-1, ">"), (1, "<")):
                self.solver.assume(generator - (near + side * abs(near) / 2**30), relation, weak=True)

    def has_inner_kink(self) -> bool:
        """Whether a generator other than an absolute value was built from one."""
        kinks = {index for index, (kind, _) in self.origins.items() if kind is ABS}
        return any(index not in kinks and sources & kinks for index, sources in self.solver.sources.items())

    def absolute(self, value: Ratio) -> Ratio:
        constant, factors = value.factors()
        return prod((self._absolute_factor(f, e) for f, e in factors), start=self.one * abs(constant))

    def power(self, base: Ratio, exponent: Fraction) -> Ratio:
        """For base >= 0, unless the exponent is whole."""
        if exponent.denominator == 1 or not base:
            return base**exponent.numerator
        return prod((self._root(f, e * exponent) for f, e in self._positive_factors(base)), start=self.one)

    def log(self, value: Ratio) -> Ratio:
        return sum((self._log_factor(f) * e for f, e in self._positive_factors(value)), start=self.one * 0)

    def exp(self, value: Ratio) -> Ratio:
        return prod(map(self._exp_summand, value.summands()), start=self.one)

    def _positive_factors(self, value: Ratio) -> list[tuple[Ratio, int]]:
        """|value| as a product of powers of primes and of non-negative polynomials."""
        constant, factors = value.factors()
        parts = ((abs(constant.numerator), 1), (constant.denominator, -1))
        primes = [(self.one * int(p), sign * int(e)) for n, sign in parts for p, e in fmpz(n).factor_smooth(15)]
        return primes + [(self._absolute_factor(factor, 1), exponent) for factor, exponent in factors]

    def _absolute_factor(self, factor: Ratio, exponent: int) -> Ratio:
        if exponent % 2 == 0 or -1 not in self.solver.signs(factor):
            return factor**exponent
        if 1 not in self.solver.signs(factor):
            return (-factor) ** exponent
        self.kinks += 1
        return self._radical(ABS, 2, factor * factor) ** exponent

    def _root(self, base: Ratio, exponent: Fraction) -> Ratio:
        if exponent.denominator > 100:
            raise OutOfReach("the degree of a root is past the budget")
        # One prime at a time, so that a fourth root is known to be a root of the square root.
        for prime, count in fmpz(exponent.denominator).factor_smooth(15):
            for _ in range(count):
                base = self._radical(int(prime), int(prime), base)
        return base**exponent.numerator

    def _radical(self, kind: object, degree: int, value: Ratio) -> Ratio:
        """The root r >= 0 of r^degree = value."""
        key = kind, str(value)
        if key not in self._made:
            root = self._made[key] = self.generator(value)
            self.origins[root.index] = kind, value
            self.solver.assume(root**degree - value, "=")
            strict = kind is not ABS and self.solver.entails(value, ">", briefly=True)
            self.solver.assume(root, ">" if strict else ">=")
            self.field.relate(root, degree, value)
            if value.generators <= self._balls.keys():
                with ctx.workprec(128):
                    self._balls[root.index] = arb(value.at(self._balls)).root(degree)
        return self._made[key]

    def _log_factor(self, factor: Ratio) -> Ratio:
        kind, argument = self.origins.get(factor.index, (None, factor))
        if kind is EXP:
            return argument
        if isinstance(kind, int):
            return self.log(argument) * Fraction(1, kind)
        key = LOG, str(factor)
        if key not in self._made:
            self._made[key] = self.value_of(LOG, factor)
        return self._made[key]

    def _exp_summand(self, summand: Ratio) -> Ratio:
        for index, (kind, argument) in list(self.origins.items()):
            generator = self.field.by_index(index)
            if kind is LOG and _small(multiple := summand.multiple_of(generator)):
                return self.power(argument, multiple)
            if kind is EXP and _small(multiple := summand.multiple_of(argument)):
                return self.power(generator, multiple)
        known = {index: argument for index, (kind, argument) in self.origins.items() if kind is EXP}
        # Fractions with different denominators may add up to this one, as 1/(a*(a + b)) and 1/(b*(a + b)) do.
        if any(len(ratio.bottom) > 1 for ratio in (summand, *known.values())):
            weights = summand.combination_of(list(known.values()))
            if weights is not None and all(map(_small, weights)):
                powers = zip(known, weights, strict=True)
                return prod((self.power(self.field.by_index(i), w) for i, w in powers), start=self.one)
        generator = self.value_of(EXP, summand)
        self.solver.assume(generator, ">")
        return generator


def _small(multiple: Fraction | None) -> TypeGuard[Fraction]:
    return multiple is not None and max(abs(multiple.numerator), multiple.denominator) <= _SMALL
