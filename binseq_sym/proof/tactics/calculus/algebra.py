"""Quick algebra for proposals. It forgets where a term is undefined, and nothing that it finds is trusted."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import prod

from binseq_sym.proof.kernel.algebra.ratios import Field, Ratio
from binseq_sym.proof.kernel.enclosure.balls import fraction, rational_value
from binseq_sym.proof.language.functions import GAMMA
from binseq_sym.proof.language.terms import ONE, OutOfReach, Term, add, inv, make, mul, neg, num

MAX_POWER = 40  # that is multiplied out
MAX_SHIFT = 40  # of Gamma's recurrence


def simplify(term: Term, split_roots: bool = False) -> Term:
    algebra = Algebra(split_roots=split_roots)
    return algebra.term(algebra.ratio(term))


class Algebra:
    """Quotients of polynomials in *atoms*, which are the parts of a term that are not arithmetic.

    With `recurrence`, values of Gamma at arguments that differ by an integer are one atom. With `split_roots`, a
    square root is the product of those of its factors, as if all were positive.
    """

    def __init__(self, recurrence: bool = False, split_roots: bool = False) -> None:
        self.field, self.recurrence, self.split_roots = Field(), recurrence, split_roots
        self.zero, self.one = self.field.constant(0), self.field.constant(1)
        self.atoms: dict[int, Term] = {}
        self.ratio, self._atom = cache(self._ratio), cache(self._new_atom)

    def _ratio(self, term: Term) -> Ratio:
        args = term.args
        match term.op:
            case "num":
                return self.one * term.value
            case "add":
                return sum(map(self.ratio, args), start=self.zero)
            case "mul":
                return prod(map(self.ratio, args), start=self.one)
            case "neg":
                return -self.ratio(args[0])
            case "inv":
                return self.ratio(args[0]) ** -1
            case "guard":
                return self.ratio(args[0])
            case "pow" if (power := whole(self.ratio(args[1]))) is not None and abs(power) <= MAX_POWER:
                return self.ratio(args[0]) ** power
            case "pow" if self.ratio(args[0]).rational == 1:
                return self.one
            case "call" if self.split_roots and term.value.name == "sqrt" and self.ratio(args[0]):
                size, factors = self.ratio(args[0]).factors()
                roots = [(num(abs(size.numerator)), 1), (num(size.denominator), -1)]
                roots += [(self.term(factor), count) for factor, count in factors]
                if size < 0 and factors:
                    roots[-1] = neg(roots[-1][0]), roots[-1][1]
                return prod((self._atom(term.with_args([root])) ** count for root, count in roots), start=self.one)
            case "pow" | "call":
                return self._atom(term.with_args(self.term(self.ratio(arg)) for arg in args))
        return self._atom(term)

    def _new_atom(self, atom: Term) -> Ratio:
        if atom.op in ("pow", "call") and (value := rational_value(atom)) is not None:
            return self.one * value
        for index, known in self.atoms.items() if self.recurrence and atom.value is GAMMA else ():
            if known.value is GAMMA:
                start = self.ratio(known.args[0])
                shift = whole(self.ratio(atom.args[0]) - start)
                if shift is not None and abs(shift) <= MAX_SHIFT:
                    steps = prod((start + j for j in range(min(shift, 0), max(shift, 0))), start=self.one)
                    return self.field.by_index(index) * steps ** (1 if shift > 0 else -1)
        generator = self.field.generator()
        self.atoms[generator.index] = atom
        if atom.op == "call" and atom.value.name == "sqrt":
            self.field.relate(generator, 2, self.ratio(atom.args[0]))
        return generator

    def term(self, ratio: Ratio) -> Term:
        """The quotient, in factors."""
        constant, factors = ratio.factors()
        above, below = (
            [power(self._sum(factor), num(count * sign)) for factor, count in factors if count * sign > 0]
            for sign in (1, -1)
        )
        top, bottom = mul(num(abs(constant.numerator)), *above), mul(num(constant.denominator), *below)
        size = top if bottom is ONE else mul(top, inv(bottom))
        return neg(size) if constant < 0 else size

    def _sum(self, polynomial: Ratio) -> Term:
        summands = []
        for exponents, c in polynomial.top.terms():
            size = mul(
                num(abs(fraction(c))), *(power(self.atoms[i], num(int(e))) for i, e in enumerate(exponents) if e)
            )
            summands.append(size if c > 0 else neg(size))
        return add(*summands)

    def moving(self, ratio: Ratio, x: Term) -> list[Term]:
        """The atoms in it that depend on x."""
        return [self.atoms[index] for index in sorted(ratio.generators) if x.value in self.atoms[index].free]

    def polynomial(self, ratio: Ratio, x: Term) -> list[Ratio] | None:
        """Its coefficients from degree 0 up, if it is a polynomial in x. There are none for 0."""
        index = self.ratio(x).index
        if self.moving(ratio, x) not in ([], [x]) or ratio.bottom.degrees()[index]:
            return None
        coefficients, rest, generator = [], ratio.top, self.ratio(x).top
        while rest:
            rest, last = divmod(rest, generator)
            coefficients.append(self.field.ratio(last, ratio.bottom))
        return coefficients

    def fraction(self, ratio: Ratio, x: Term) -> tuple[list[Ratio], list[Ratio]]:
        """The coefficients of the numerator and the denominator of a rational function of x."""
        top, bottom = (self.polynomial(self.field.ratio(part), x) for part in (ratio.top, ratio.bottom))
        if top is None or bottom is None:
            raise OutOfReach("it is no rational function")
        return top, bottom

    def at(self, ratio: Ratio, x: Term, point: Ratio) -> Ratio:
        """A rational function of x, at the point."""
        top, bottom = (self.horner(part, point) for part in self.fraction(ratio, x))
        return top * bottom**-1

    def horner(self, coefficients: Sequence[Ratio], point: Ratio) -> Ratio:
        return coefficients[0] + point * self.horner(coefficients[1:], point) if coefficients else self.zero

    def solve(self, columns: Sequence[Ratio], target: Ratio, x: Term) -> list[Ratio] | None:
        """Factors free of x by which the columns add up to the target. All are rational functions of x."""
        common = self.one
        for ratio in (*columns, target):
            common *= self.field.ratio((ratio * common).bottom)
        lists = [self.fraction(ratio * common, x)[0] for ratio in (*columns, target)]
        rows = [[c[degree] if degree < len(c) else self.zero for c in lists] for degree in range(max(map(len, lists)))]
        pivots: dict[int, list[Ratio]] = {}
        for column in range(len(columns)):
            if row := next((row for row in rows[::-1] if row[column]), None):
                pivot = [entry * row[column] ** -1 for entry in row]
                for other in (*rows, *pivots.values()):
                    if factor := other[column]:
                        other[:] = [a - factor * b if b else a for a, b in zip(other, pivot, strict=True)]
                pivots[column] = pivot
        if any(row[-1] for row in rows):
            return None
        return [pivots[column][-1] if column in pivots else self.zero for column in range(len(columns))]


def whole(ratio: Ratio) -> int | None:
    value: Fraction | None = ratio.rational
    return int(value) if value is not None and value.denominator == 1 else None


def power(base: Term, exponent: Term) -> Term:
    return base if exponent is ONE else make("pow", base, exponent)
