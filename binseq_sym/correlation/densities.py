"""The model's densities, as users write them: a name, or a formula in z."""

from fractions import Fraction

from binseq_sym.distributions.base import Distribution
from binseq_sym.distributions.named import from_name, is_formula
from binseq_sym.numeric.formula.evaluate import X

__all__ = ["Distribution", "X", "distribution"]


def distribution(name: str | Distribution) -> Distribution:
    """A density with mean 0 and variance 1.

    Parameters
    ----------
    name : str or Distribution
        "normal", "logistic", "laplace", "gumbel", "t(NU)" with 2 < NU <= 1000, or a formula in z. A formula is shifted
        and scaled to mass 1, mean 0 and variance 1. A `Distribution` is returned as it is.

    Returns
    -------
    Distribution
        It has `pdf`, `cdf` and `quantile`, which give exact sympy expressions, and `sample`. Its attribute `density` is
        a formula in the symbol `X`.

    Raises
    ------
    ValueError
        If the name is unknown, or the formula is not shown to be a density with a variance.

    Examples
    --------
    >>> distribution("t(5)").pdf(X)
    8*sqrt(3)/(9*pi*(x**2/3 + 1)**3)
    >>> distribution("1/cosh(z)").spread.evalf(12)
    1.57079632679
    """
    if isinstance(name, Distribution):
        return name
    if not is_formula(text := str(name).strip().lower()):
        return from_name(text)
    # Imported here, so that a named density does not load the checker's parser.
    from binseq_sym.distributions.formula.distribution import from_formula

    return from_formula(" ".join(str(name).split()))


def is_mirrored(noise: Distribution, factor: Distribution, *thresholds: Fraction | float) -> bool:
    """Whether the model is its own mirror image, so that counts have the same likelihood in reverse order.

    >>> normal = distribution("normal")
    >>> is_mirrored(normal, normal, -1, 1), is_mirrored(normal, normal, 1)
    (True, False)
    """
    return {-tau for tau in thresholds} == set(thresholds) and noise.symmetric and factor.symmetric
