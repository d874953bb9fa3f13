"""How a formula behaves as `T` grows without bound. Each answer but None and False is a theorem of the kernel."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

import sympy
from sympy import Expr, oo

from binseq_sym.numeric.formula.cancellation import written_out
from binseq_sym.proof.kernel.analysis import limits
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.sympy_terms import from_sympy, to_sympy
from binseq_sym.proof.language.terms import INFINITY, ZERO, OutOfReach, Term, make, var
from binseq_sym.proof.tactics.calculus.sizes import leading_size
from binseq_sym.proof.tactics.closed_forms import extended_value

T = sympy.Symbol("t", positive=True)
_T = var(T.name)
Answer = TypeVar("Answer")


@lru_cache(maxsize=4096)
def limit(formula: Expr) -> Expr | None:
    """The limit, which may be infinite, if it is found.

    >>> limit(T**9 * sympy.exp(-sympy.sqrt(T))), limit(T * (2 + sympy.sin(T))), limit(sympy.sin(T))
    (0, oo, None)
    """
    found = _ask(lambda term: extended_value(make("limit", term, INFINITY, value=T.name), []), formula)
    return to_sympy(found[0]) if found else None


def diverges(formula: Expr) -> bool:
    """Whether it is shown to tend to oo or to -oo."""
    return limit(formula) in (oo, -oo)


@lru_cache(maxsize=4096)
def bounded(formula: Expr) -> bool:
    """Whether it is shown to be O(1)."""
    return bool(_ask(lambda term: limits.bounded(term, _T), formula))


def positive(formula: Expr) -> bool:
    """Whether it is shown to be above 0 from some point on, so that its logarithm is defined."""
    return bool(_ask(lambda term: limits.bounded(make("guard", ZERO, template("log(u)", term)), _T), formula))


def envelope(formula: Expr) -> Expr | None:
    """A formula E that does not oscillate, such that this one is O(exp(E)) and its leading term has that size.

    >>> envelope(T**2 * sympy.sin(T) + T)
    2*log(t)
    """
    size = _ask(lambda term: leading_size(term, _T), formula)
    exponent = to_sympy(size).subs(to_sympy(_T), T) if size else None
    return exponent if exponent is not None and bounded(formula * sympy.exp(-exponent)) else None


def _ask(question: Callable[[Term], Answer], formula: Expr) -> Answer | None:
    # A constant such as the root of a cubic has no term, and raises ValueError.
    with suppress(OutOfReach, BudgetExceeded, ValueError), metered():
        return question(from_sympy(written_out(formula)))
    return None
