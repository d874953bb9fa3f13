"""An enclosure must contain the integral, whatever its ends are like, or else be refused."""

import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.proof.kernel.enclosure.balls import enclose
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import InsufficientPrecision

# Each integral with its value, for s > 0.
FAMILIES = [
    ("integral(x^(s - 1)*exp(-x), x, 0, oo)", "Gamma(s)"),
    ("integral(x^(s - 1)*(1 - x)^(-1/3), x, 0, 1)", "Gamma(s)*Gamma(2/3)/Gamma(s + 2/3)"),
    ("integral((1 + x^2)^(-s - 1/2), x, -oo, oo)", "sqrt(pi)*Gamma(s)/Gamma(s + 1/2)"),
    ("integral(exp(-x^s), x, 0, oo)", "Gamma(1 + 1/s)"),
    ("integral(x^s*log(x), x, 1, 0)", "1/(s + 1)^2"),
    ("integral(1/cosh(s*x), x, -oo, 0)", "pi/(2*s)"),
    ("integral(abs(x - s)*phi(x), x, -oo, oo)", "2*phi(s) + s*(2*Phi(s) - 1)"),
]


def ball(source, s="1"):
    scope = Scope({"s": s})
    return arb(enclose(scope.expand(scope.term(source)), {}, 64))


@given(st.sampled_from(FAMILIES), st.integers(4, 30))
def test_the_ball_is_narrow_and_contains_the_value(family, eighths):
    integral, value = (ball(source, f"{eighths}/8") for source in family)
    assert integral.overlaps(value)
    assert integral.rel_accuracy_bits() > 30


@pytest.mark.parametrize(
    "source",
    [
        "integral(1/x, x, 1, oo)",
        "integral(1/(1 - x), x, 0, 1)",
        "integral(1/x^2, x, -1, 1)",
        "integral(1/(x*log(x)), x, 2, oo)",
        "integral(exp(x/10^9)/x^2, x, 1, oo)",
        "integral(sqrt(x), x, -1, 1)",
    ],
)
def test_what_diverges_or_is_undefined_has_no_ball(source):
    with pytest.raises(InsufficientPrecision):
        ball(source)
