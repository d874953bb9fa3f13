"""The values of functions within one proof: each is reduced to those already met, or told to z3 as a new one."""

from collections import defaultdict
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING, cast
from weakref import proxy

from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.enclosure.balls import fraction
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.functions import BUILTINS, COS, EXP, GAMMA, LOG, SIN, Function
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.terms import Term, num

if TYPE_CHECKING:
    from binseq_sym.proof.kernel.algebra.normal_forms import Forms

# The squares of the sine and the tangent at the angles of school, which are in multiples of pi.
_SCHOOL = {
    "asin": {Fraction(1, turn): Fraction(square, 4) for turn, square in ((6, 1), (4, 2), (3, 3), (2, 4))},
    "atan": {Fraction(1, 6): Fraction(1, 3), Fraction(1, 4): Fraction(1), Fraction(1, 3): Fraction(3)},
}
# The sine and the cosine of each.
_OF_INVERSE: dict[object, tuple[str, str]] = {
    BUILTINS["atan"]: ("u/sqrt(1 + u^2)", "1/sqrt(1 + u^2)"),
    BUILTINS["asin"]: ("u", "sqrt(1 - u^2)"),
}
# Euler's reflection formula, by the sum of the two arguments. v is the product of the two values of Gamma.
_REFLECTION = {1: "v*sin(pi*u) - pi", 2: "v*sin(pi*u) - pi*(1 - u)"}
MAX_MULTIPLE = 6  # of an angle that is expanded
MAX_DIVISION = 12  # of pi, into angles whose sines are known as roots of a polynomial
MAX_SHIFT = 1_500  # of Gamma's recurrence


class Laws:
    def __init__(self, forms: "Forms") -> None:
        self.forms = cast("Forms", proxy(forms))  # which owns this, and is freed at once if there is no cycle
        self.tower, self.solver = forms.tower, forms.solver
        self._graphs: dict[Function, list[tuple[Ratio, Ratio]]] = defaultdict(list)  # the known (u, f(u))

    def knows(self, function: Function) -> bool:
        return function in self._graphs

    def value(self, function: Function, argument: Ratio) -> Ratio:
        """For an argument in the function's domain."""
        if function is LOG:
            return self._learn(EXP, self.tower.log(argument), argument)[0]
        if function is EXP:
            return self._learn(EXP, argument, self.tower.exp(argument))[1]
        known = self._recall(function, argument)
        if known is None and function in (SIN, COS) and (split := self._angles(argument)):
            formula = "sin(u)*cos(v) + cos(u)*sin(v)" if function is SIN else "cos(u)*cos(v) - sin(u)*sin(v)"
            return self._learn(function, argument, self.forms(template(formula, *map(self.forms.name, split))))[1]
        return self._fresh(function, argument) if known is None else known

    def _angles(self, angle: Ratio) -> tuple[Ratio, Ratio] | None:
        """Two simpler angles that add up to this one. A constant is kept whole, for balls to evaluate."""
        first, *others = angle.summands()
        if others or not angle.generators:
            return (first, angle - first) if others else None
        for known, _ in self._graph(SIN):
            if (times := angle.multiple_of(known)) and times.denominator == 1 and 1 < abs(times) <= MAX_MULTIPLE:
                return (step := known * (1 if times > 0 else -1)), angle - step
        times = fraction(angle.top.leading_coefficient())
        inverse = self.tower.origins.get((angle * (1 / times)).index, (None,))[0]
        if inverse in _OF_INVERSE and times.denominator == 1 and abs(times) > 1:
            return (half := angle * (times // 2 / times)), angle - half
        if 1 < abs(times.numerator) <= MAX_MULTIPLE and angle.multiple_of(self.forms(template("pi"))) is None:
            return (step := angle * Fraction(1, abs(times.numerator))), angle - step
        return None

    def _wave(self, function: Function, argument: Ratio) -> Ratio | None:
        """The sine or the cosine of a multiple of pi, or of an angle that was given by its tangent or its sine."""
        forms, pi, cosine = self.forms, self.forms(template("pi")), function is COS
        for sign in (1, -1):
            inverse, inner = self.tower.origins.get((argument * sign).index, (None, argument))
            if formulas := _OF_INVERSE.get(inverse):
                return forms(template(formulas[cosine], forms.name(inner * sign)))
        multiple = argument * pi**-1
        if (turns := multiple.rational) is None:
            return (
                forms(template("(-1)^u" if cosine else "0", forms.name(multiple))) if forms.is_whole(multiple) else None
            )
        if value := _at_multiple_of_pi(turns + Fraction(cosine, 2)):
            return forms(value)
        if 0 <= turns <= Fraction(1, 2):
            return None
        # Each angle is reflected into the first quadrant, so that equal values have one form.
        acute = self.value(function, pi * min(turns % 1, 1 - turns % 1))
        return -acute if (turns + Fraction(cosine, 2)) % 2 > 1 else acute

    def _recall(self, function: Function, argument: Ratio) -> Ratio | None:
        """function(argument), if it follows from a value already met."""
        for u, y in self._graph(function):
            if not argument - u:
                return y
            if (function.odd or function is COS) and not argument + u:
                return -y if function.odd else y
            shift = (argument - u).rational if function is GAMMA else None
            if shift is not None and shift.denominator == 1 and abs(shift) <= (MAX_SHIFT if u.rational else 40):
                low = u if shift > 0 else argument
                rising = prod((low + j for j in range(abs(int(shift)))), start=self.tower.one)
                return y * rising ** (1 if shift > 0 else -1)
        if function is GAMMA and (fixed := argument.rational) and fixed.denominator == 2 and fixed < MAX_SHIFT:
            self._learn(GAMMA, self.tower.one * Fraction(1, 2), self.forms(template("sqrt(pi)")))
            return self._recall(function, argument)
        if function in (SIN, COS) and (value := self._wave(function, argument)) is not None:
            return self._learn(function, argument, value)[1]
        for angle, square in _SCHOOL.get(function.name, {}).items():
            for sign, relation in ((1, ">"), (-1, "<")) if (argument * argument).rational == square else ():
                if self.solver.entails(argument, relation):
                    return self._learn(function, argument, self.forms(template("pi")) * (sign * angle))[1]
        for y, u in self._graph(function.inverts) if function.inverts else []:
            if not argument - u and all(self.forms.entails(fact) for fact in self._facts(function.facts, u, y)):
                return self._learn(function, argument, y)[1]
        return None

    def _fresh(self, function: Function, argument: Ratio) -> Ratio:
        sine = self.value(SIN, argument) if function is COS else None
        value = self.tower.value_of(function, argument)
        if sine is not None:
            self.solver.assume(value * value + sine * sine - 1, "=")
            self.tower.field.relate(value, 2, -sine * sine + 1)
        turns = argument.multiple_of(self.forms(template("pi"))) if function is SIN else None
        if turns is not None and turns.denominator <= MAX_DIVISION:
            # cos(2 q u) = 1, by Chebyshev's recurrence. With its enclosure, that pins the value down.
            before, now = self.tower.one, (double := value * value * -2 + 1)
            for _ in range(turns.denominator - 1):
                before, now = now, now * double * 2 - before
            self.solver.assume(now - 1, "=")
        if function.inverts:
            self._learn(function.inverts, value, argument)
        for u, y in list(self._graph(GAMMA)) if function is GAMMA else ():
            if (total := (argument + u).rational) in _REFLECTION:
                zero = template(_REFLECTION[int(total)], self.forms.name(u), self.forms.name(value * y))
                self.solver.assume(self.forms(zero), "=")
        return self._learn(function, argument, value)[1]

    def _graph(self, function: Function) -> list[tuple[Ratio, Ratio]]:
        if function not in self._graphs and function.anchor:
            self._graphs[function].append((self.tower.one * function.anchor[0], self.tower.one * function.anchor[1]))
        return self._graphs[function]

    def _learn(self, function: Function, u: Ratio, y: Ratio) -> tuple[Ratio, Ratio]:
        """Tell z3 that function(u) = y, and how that compares with the function's other values."""
        graph = self._graph(function)
        if all(u - known or y - value for known, value in graph):
            for fact in self._facts(function.facts, u, y):
                self.forms.assume(fact)
            for bound in self._facts(function.bounds, u, y):
                self.forms.assume(bound, weak=True)
            monotone = function.increasing or function.decreasing
            link = self.solver.assume_same_sign if monotone else self.solver.assume_zero_together
            for known, value in graph:
                link(u - known, value - y if function.decreasing else y - value)
            if function.bend:
                self._tangents(function, u, y)
            graph.append((u, y))
        return u, y

    def _tangents(self, function: Function, u: Ratio, y: Ratio) -> None:
        """A convex function lies above a line through each of its points; where it is smooth, that is its tangent."""
        assert isinstance(function, Abstract)
        prime = function.prime

        def slope(at: Ratio) -> Ratio:
            known = self._recall(prime, at)
            return self._learn(prime, at, self.tower.generator(at))[1] if known is None else known

        for known, value in self._graph(function):
            for gap in (value - y - slope(u) * (known - u), y - value - slope(known) * (u - known)):
                self.solver.assume(gap * function.bend, ">=", weak=True)

    def _facts(self, entries: tuple[str, ...], u: Ratio, y: Ratio) -> list[Term]:
        """Entries of the table of functions, at the two forms."""
        return conditions(entries, u=self.forms.name(u), y=self.forms.name(y))


def _at_multiple_of_pi(turns: Fraction) -> Term | None:
    """sin(turns*pi), at the angles of school."""
    angle = min(turns % 1, 1 - turns % 1)
    square = _SCHOOL["asin"].get(angle) if angle else 0
    return None if square is None else template("-sqrt(u)" if turns % 2 > 1 else "sqrt(u)", num(square))
