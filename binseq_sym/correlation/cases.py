"""The paper's three cases, in which a formula can be compared with the exact likelihood."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from mpmath import mpf
from sympy import Expr

from binseq_sym.correlation.model import Model
from binseq_sym.correlation.symbolic.derivation import Derivation
from binseq_sym.numeric.exact import Number, rational
from binseq_sym.numeric.lock import locked
from binseq_sym.proof.language.latex import is_latex
from binseq_sym.proof.values import Evaluator

PLACES = 35  # of log L_n: a remainder may cancel 15 of them and still have its 20 digits


class Case(Derivation):
    """A noise and a factor: the formulas of a `Derivation`, and their numerical values.

    `CASES` holds the paper's three.

    Parameters
    ----------
    noise, factor : str
        The names of the two densities.
    """

    def __repr__(self) -> str:
        return f"{self.noise} noise, {self.factor} factor"

    def model(self, tau: Number = 0) -> Model:
        """The model with this noise and factor.

        Parameters
        ----------
        tau : Number, default 0
            The threshold.

        Returns
        -------
        Model
            For its likelihood, divergences and so on.
        """
        return Model(noise=str(self.noise), factor=str(self.factor), tau=tau)

    @locked
    def value(
        self, formula: str, let: Mapping[str, str | Expr] | None = None, digits: int = 20, **point: Number
    ) -> mpf:
        """The value of a formula in the paper's notation.

        Parameters
        ----------
        formula : str
            A term in the checker's language. It may use the keys of `names`, and `L_n` for the exact likelihood.
        let : mapping, optional
            Further definitions, as for `check`.
        digits : int, default 20
            The number of significant digits. log(L_n) itself is computed to 35 places.
        **point : Number
            A value for each variable. `L_n` needs `a`, `tau`, `n` and `k`. Given `k`, `Abar` defaults to k/n.

        Returns
        -------
        mpmath.mpf
            The value.

        Raises
        ------
        ValueError
            If a variable has no value, or the formula is undefined at the point.

        Examples
        --------
        >>> float(CASES[0].value("L_n*(n + 1)", a="1/2", tau=0, n=7, k=0))
        1.0
        """
        evaluator = _evaluator(self, formula, tuple((let or {}).items()))
        if "k" in point:
            point = {"Abar": rational(point["k"], "k") / rational(point["n"], "n")} | point
        if "log_L" in evaluator.variables:
            point["log_L"] = _log_likelihood(self, *(rational(point[name], name) for name in ("tau", "a", "n", "k")))
        return evaluator(point, digits)


@cache
def _evaluator(case: Case, formula: str, let: tuple[tuple[str, Any], ...]) -> Evaluator:
    sources = [formula, *(side for definition in let for side in definition)]
    if all(isinstance(source, str) and not is_latex(source) for source in sources):
        # Plain text spells out each name that it uses, so the others need not be derived.
        names = case._names(lambda name: any(name in source for source in sources))
    else:
        names = case.names
    return Evaluator(formula, names | {"L_n": "exp(log_L)"} | dict(let))


@cache
def _log_likelihood(case: Case, tau: Fraction, a: Fraction, n: Fraction, k: Fraction) -> mpf:
    return case.model(tau).log_likelihood(a=a, n=n, k=k, digits=PLACES)


CASES = (Case("normal", "normal"), Case("logistic", "normal"), Case("laplace", "t(5)"))
"""The paper's Cases 1, 2 and 3."""
