"""The value of a formula, for tables, figures and confirmations."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import mpmath
from flint import arb, ctx

from binseq_sym.numeric.arbs import exact
from binseq_sym.numeric.exact import MAX_DIGITS, whole
from binseq_sym.numeric.lock import locked
from binseq_sym.proof.kernel.enclosure.balls import enclose
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.readings import refuse_captures, refuse_indexed_constants
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import InsufficientPrecision, OutOfReach, Term, Undefined, num, substitute

if TYPE_CHECKING:
    from sympy import Basic


class Evaluator:
    """One formula, ready for many points."""

    @locked
    def __init__(self, formula: Any, let: Mapping[str, Any] | None = None) -> None:
        self._scope = Scope(let)
        try:
            self._term = self._scope.expand(typed := self._scope.term(formula))
            refuse_captures(self._scope, [typed])
            refuse_indexed_constants([self._term])
        except OutOfReach as reason:
            raise ValueError(str(reason)) from None
        self.variables = self._term.free

    @locked
    def __call__(self, at: Mapping[str, Any], digits: int = 20) -> Any:
        """An `mpmath.mpf` with `digits` right significant digits, by ball arithmetic. Unused values are ignored."""
        if not isinstance(at, Mapping):
            raise ValueError(f'`at` maps variables to values, as in {{"x": 1}}, and is not a {type(at).__name__}')
        needed = int(3.33 * whole(digits, "digits", 1, MAX_DIGITS)) + 4
        values = {name: self._number(value) for name, value in at.items() if name in self.variables}
        if missing := self.variables.difference(values).union(*(value.free for value in values.values())):
            raise ValueError(f"there is no value for {', '.join(sorted(missing))}")
        # Most values need no copy of the formula. The rules for series and tails do, since they read its numbers.
        plain = not self._term.height and all(value.op == "num" for value in values.values())
        first = [(needed + 24, {name: exact(value.value) for name, value in values.items()})] if plain else []
        for bits, point in (*first, (needed + 24, {}), (2 * needed + 100, {}), (8 * needed + 400, {})):
            term = self._term if point else substitute(self._term, values)
            try:
                with metered(), ctx.workprec(bits):
                    ball = arb(enclose(term, point, bits))
            except Undefined as error:
                raise ValueError(f"{text(substitute(error.part, values))} is not defined") from None
            except InsufficientPrecision:
                continue
            except BudgetExceeded:
                break
            if ball.rel_accuracy_bits() >= needed:
                return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(*map(int, ball.mid().man_exp())))
        raise ValueError(
            f"{digits} digits were out of reach: the value may be 0, or the formula abstract, divergent or too large"
        )

    def _number(self, value: Any) -> Term:
        if isinstance(value, mpmath.mpf) and mpmath.isfinite(value):
            return num(Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_))))
        term = self._scope.expand(self._scope.term(value))
        return ordered if (ordered := in_order(term)).op == "num" else term


def evaluate(
    formula: "str | Basic",
    at: Mapping[str, Any] | None = None,
    *,
    let: Mapping[str, Any] | None = None,
    digits: int = 20,
) -> mpmath.mpf:
    """The value of a formula at a point, by ball arithmetic.

    Parameters
    ----------
    formula : str or sympy expression
        Such as ``"log(Phi(z))"``.
    at : dict, optional
        A number, or a formula without variables, for each variable.
    let : dict, optional
        Definitions, as for `check`.
    digits : int
        How many significant digits must be right, from 1 to 1,000.

    Returns
    -------
    mpmath.mpf

    Raises
    ------
    ValueError
        If the formula is not defined there, or the digits cannot be reached, as when its value is 0.

    Examples
    --------
    >>> float(evaluate("log(Phi(z))", {"z": -40}))
    -804.6084420137538
    """
    return Evaluator(formula, let)({} if at is None else at, digits)
