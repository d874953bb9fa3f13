"""The sizes that a term can have as x grows without bound, and which of two is larger.

A *monomial* is exp(c_1 b_1 + ... + c_n b_n), where each *base* b tends to infinity. A base is x, log x, log log x, ...,
which are numbered 0, 1, 2, ...; or a monomial; or a function of which nothing more is known. So x^a is exp(a b_1). A
monomial tends to infinity if each base whose coefficient may not be positive is negligible beside one whose
coefficient is. With parameters that order is partial, and a question that it leaves open is answered None.

A *coefficient* is a term free of x, but it may have *waves*: variables that stand for functions of x. A wave is either
bounded or occurs only as an angle, and a coefficient is continuous in it. Whatever is proved of a coefficient is proved
for all values of its waves. By compactness, a coefficient is then bounded, and one with a sign is bounded away from 0.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from binseq_sym.proof.kernel.algebra.normal_forms import Fork, Forms
from binseq_sym.proof.kernel.algebra.queries import TOTAL_WORK, Budget
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.formulas import conjuncts, fresh
from binseq_sym.proof.language.terms import ONE, ZERO, OutOfReach, Term, add, make, mul, num

Monomial = frozenset[tuple["Base", Term]]
Base = int | Monomial | str
UNIT: Monomial = frozenset()
MINUS_ONE = num(-1)


def as_monomial(base: Base) -> Monomial:
    if isinstance(base, str):
        raise OutOfReach("the rate of a limit is not known")
    return frozenset([(base + 1, ONE)]) if isinstance(base, int) else base


def as_base(large: Monomial) -> Base:
    (base, coefficient), *others = large
    return base - 1 if isinstance(base, int) and base and coefficient is ONE and not others else large


def vanishing() -> Monomial:
    """A new monomial that tends to 0, as slowly as need be."""
    return frozenset([(fresh("b").value, MINUS_ONE)])


class Scale:
    """Coefficients and monomials, under hypotheses on the parameters."""

    def __init__(self, hypotheses: Sequence[Term]) -> None:
        try:
            self.forms = Forms(hypotheses, Budget(TOTAL_WORK))
        except Fork:
            self.forms = Forms([], Budget(TOTAL_WORK))
        weak = (h for h in conjuncts(*hypotheses) if h.op in ("=", "<=") and not h.height)
        self._zeros = [gap for gap in map(self._gap_if_zero, weak) if gap]
        self.waves: set[str] = set()
        self.unsigned: list[Term] = []  # coefficients whose sign was asked in vain
        self._spellings: dict[str, Term] = {}
        self.constant, self.sign = cache(self._constant), cache(self._sign)
        self.times, self.trend = cache(self._times), cache(self._trend)

    def _gap_if_zero(self, relation: Term) -> Ratio | None:
        with suppress(OutOfReach, Fork):
            if self.forms.entails(make("=", *relation.args), briefly=True):
                return self.forms.gap(relation)
        return None

    def wave(self) -> Term:
        self.waves.add((variable := fresh("w")).value)
        return variable

    def _constant(self, term: Term) -> Term:
        """One spelling for all equal coefficients. Raises `OutOfReach` unless the term is shown to be defined."""
        if term.op in ("add", "mul") and len(term.args) == 2 and term.args[0].op == term.args[1].op == "num":
            first, second = (arg.value for arg in term.args)
            return num(first + second if term.op == "add" else first * second)
        try:
            form = self.forms(term)
        except Fork:
            raise OutOfReach("a coefficient has cases") from None
        if any(not form.top % zero.top for zero in self._zeros):
            return ZERO
        return self._spellings.setdefault(str(form), term) if form.rational is None else num(form.rational)

    def _sign(self, coefficient: Term) -> int | None:
        if coefficient.op == "num":
            return (coefficient.value > 0) - (coefficient.value < 0)
        signs = ((1, ">"), (-1, "<"), (0, "="))
        found = next((sign for sign, op in signs if self.forms.entails(make(op, coefficient, ZERO))), None)
        self.unsigned += [coefficient] * (found is None)
        return found

    def _times(self, first: Monomial, second: Monomial, power: Term = ONE) -> Monomial:
        """first*second^power."""
        spend(4)
        exponents = dict(first)
        for base, coefficient in second:
            exponents[base] = self.constant(add(exponents.get(base, ZERO), self.constant(mul(coefficient, power))))
        return frozenset(pair for pair in exponents.items() if pair[1] is not ZERO)

    def _trend(self, monomial: Monomial) -> int | None:
        """1 if it tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        if not monomial:
            return 0
        foremost = [c for base, c in monomial if not any(self._dwarfs(other, base) for other, _ in monomial)]
        signs = {self.sign(coefficient) for coefficient in foremost}
        return signs.pop() if signs in ({1}, {-1}) else None

    def _dwarfs(self, first: Base, second: Base) -> bool:
        if isinstance(first, int) and isinstance(second, int):
            return first < second
        known = not isinstance(first, str) and not isinstance(second, str)
        return known and self.compare(as_monomial(first), as_monomial(second)) == 1

    def compare(self, first: Monomial, second: Monomial) -> int | None:
        """The trend of first/second."""
        spend(1)
        return 0 if first == second else self.trend(self.times(first, second, MINUS_ONE))

    def largest(self, monomials: Iterable[Monomial]) -> list[Monomial]:
        """Some of them, such that each of the others is negligible beside one of these."""
        kept: list[Monomial] = []
        for monomial in monomials:
            if not any(self.compare(other, monomial) in (0, 1) for other in kept):
                kept = [*(other for other in kept if self.compare(other, monomial) != -1), monomial]
        return kept
