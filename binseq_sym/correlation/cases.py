"""The paper's three cases, in which a formula can be held against the exact likelihood."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any

from binseq_sym.correlation.model import Model
from binseq_sym.correlation.symbolic.derivation import Derivation
from binseq_sym.numeric.lock import locked
from binseq_sym.proof.values import Evaluator

PLACES = 35  # of log L_n: a remainder may cancel 15 of them and still have its 20 digits


class Case(Derivation):
    """A named noise and factor: their formulas, and their numbers."""

    def __repr__(self) -> str:
        return f"{self.noise} noise, {self.factor} factor"

    def model(self, tau: Any = 0) -> Model:
        return Model(noise=str(self.noise), factor=str(self.factor), tau=tau)

    @locked
    def value(self, formula: str, let: Mapping[str, Any] | None = None, digits: int = 20, **point: Any) -> Any:
        """A formula in the paper's names, at a point. `L_n` is the exact likelihood, and `Abar` is k/n.

        >>> float(CASES[0].value("L_n*(n + 1)", a="1/2", tau=0, n=7, k=0))
        1.0
        """
        evaluator = _evaluator(self, formula, tuple((let or {}).items()))
        if "k" in point:
            point = {"Abar": Fraction(point["k"], point["n"])} | point
        if "log_L" in evaluator.variables:
            point["log_L"] = _log_likelihood(self, *(point[name] for name in ("tau", "a", "n", "k")))
        return evaluator(point, digits)


@cache
def _evaluator(case: Case, formula: str, let: tuple[tuple[str, Any], ...]) -> Evaluator:
    return Evaluator(formula, case.names | {"L_n": "exp(log_L)"} | dict(let))


@cache
def _log_likelihood(case: Case, tau: Any, a: Any, n: int, k: int) -> Any:
    return case.model(tau).log_likelihood(a=a, n=n, k=k, digits=PLACES)


CASES = (Case("normal", "normal"), Case("logistic", "normal"), Case("laplace", "t(5)"))
