"""What is asked of `derive`: a model, and the parameters that have numbers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from binseq_sym.correlation.model import MAX_N, Model, correlation
from binseq_sym.correlation.symbolic.expansion import MARGIN
from binseq_sym.correlation.symbolic.laplace import MAX_ORDER
from binseq_sym.numeric.exact import rational, whole

MAX_DIGITS = 50


@dataclass(frozen=True)
class Request:
    """A parameter that is None stays symbolic. `model` has the threshold `tau`, or 0 in its absence."""

    model: Model
    tau: Fraction | None
    a: Fraction | None
    mean: Fraction | None
    n: int | None
    a1: Fraction | None
    a2: Fraction | None
    order: int
    digits: int

    @property
    def numbers(self) -> dict[str, Fraction]:
        """The parameters that were given, by their names in the formulas."""
        given = {"a": self.a, "tau": self.tau, "Abar": self.mean, "n": self.n, "a1": self.a1, "a2": self.a2}
        return {name: Fraction(value) for name, value in given.items() if value is not None}


def request(noise: Any, factor: Any, order: Any, digits: Any, **given: Any) -> Request:
    """Read the parameters, and refuse those that are out of range before any work is done."""
    order, digits = whole(order, "order", 0, MAX_ORDER), whole(digits, "digits", 1, MAX_DIGITS)
    given = {name: value for name, value in given.items() if value is not None}
    a, a1, a2 = (_correlation(given[name], name) if name in given else None for name in ("a", "a1", "a2"))
    if a1 and a2 and a1 >= a2:
        raise ValueError("a1 must be less than a2")
    n = whole(given["n"], "n", 2, MAX_N) if "n" in given else None
    mean = rational(given["mean"], "mean") if "mean" in given else None
    if "k" in given:
        if n is None or mean is not None:
            raise ValueError("k needs n, and takes the place of mean")
        mean = Fraction(whole(given["k"], "k", 0, n), n)
    if mean is not None and not MARGIN <= mean <= 1 - MARGIN:
        raise ValueError(
            "F_n has a peak only if there are both ones and zeros: the mean must be from 10^-30 to 1 - 10^-30"
        )
    if mean and n and (mean * n).denominator > 1:
        raise ValueError("mean times n, the number of ones, must be whole")
    model = Model(noise, factor, given.get("tau", 0))
    return Request(model, model.tau if "tau" in given else None, a, mean, n, a1, a2, order, digits)


def _correlation(value: Any, name: str) -> Fraction:
    if not (a := correlation(value, name)):
        raise ValueError(f"{name} must be more than 0: at 0 the likelihood is no integral")
    return a
