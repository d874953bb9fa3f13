"""`latex`: one call that gives the LaTeX of anything that a notebook makes."""

from collections.abc import Iterable, Mapping
from inspect import signature
from typing import Any

from binseq_sym.numeric.lock import locked
from binseq_sym.proof import tidying
from binseq_sym.proof.claims.words import parsed
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.printer import tex
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.theorem import Source
from binseq_sym.proof.latex.typeset import Typesetter


@locked
def latex(item: object, given: Iterable[Any] = (), *, let: Mapping[str, Any] | None = None) -> str:
    r"""The LaTeX of a claim, a step or a formula, to paste into a manuscript.

    A claim comes as a theorem and its proof. A sympy formula is first tidied: the names of `let` are folded back in,
    and common factors taken out. That form is used only if the kernel proves that it is the same under `given`.

    Parameters
    ----------
    item : Claim, Line, Result, Sheet, str or sympy.Expr
        A claim, a step, what `check` or `derive` returned, or a formula.
    given : list of str
        For a sympy formula, the hypotheses under which it is tidied.
    let : dict, optional
        For a sympy formula, the names that it may be written in.

    Returns
    -------
    str
        A cell shows it without quotes. A display needs only amsmath and amssymb, and fits a line of 36 ems.

    Raises
    ------
    ValueError
        If the item is none of these, or does not parse.

    Examples
    --------
    >>> import sympy
    >>> a, z = sympy.symbols("a z")
    >>> latex(sympy.exp(a * z**2 / (a - 1)) / sympy.sqrt(2 * sympy.pi), ["0 < a < 1"], let={"c_a": "sqrt(a/(1 - a))"})
    \[ \frac{\exp(-c_a^2 z^2)}{\sqrt{2 \pi}} \]
    """
    if not isinstance(item, str) and not hasattr(item, "free_symbols"):
        if not hasattr(item, "latex") or signature(item.latex).parameters:
            raise ValueError(f"latex takes a claim, a step or a formula, not {type(item).__name__}")
        return Source(item.latex())
    try:
        with metered():
            source = parsed(item).tex or "" if isinstance(item, str) else _tidied(item, given, Scope(let))
    except BudgetExceeded:
        raise ValueError("the formula is too large to typeset") from None
    return Source(wrapped(Typesetter().display([source])) + "\n")


def _tidied(expression: Any, given: Iterable[Any], scope: Scope) -> str:
    term = scope.term(expression)
    known = [link for source in ([given] if isinstance(given, str) else given) for link in scope.statement(source)]
    return tex(tidying.tidied(term, scope.definitions.values(), known + scope.assumed))
