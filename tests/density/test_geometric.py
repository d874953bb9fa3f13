from math import prod

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, oo

from binseq_sym.density.geometric import geometric_product, geometric_sum

i, k = sympy.symbols("i k", integer=True)
ratios = st.fractions("1/9", "2/3", max_denominator=9).map(Rational)


@settings(max_examples=15, deadline=None)
@given(ratios, ratios, st.integers(0, 3), st.integers(3, 8))
def test_closed_forms_against_their_terms(r, s, first, last):
    terms, factors = 3 + r**i - 2 * s ** (2 * i + 1), 1 + s * r**i
    assert geometric_sum(terms, (i, first, k)).subs(k, last) == sum(terms.subs(i, j) for j in range(first, last + 1))
    for end, count in [(k, last), (oo, 200)]:
        found = geometric_product(factors, (i, first, end)).subs(k, last).evalf(40)
        assert abs(found / prod(1 + s * r**j for j in range(first, count + 1)) - 1) < 1e-30


@pytest.mark.parametrize("terms", [1 / i**2, 2**i, sympy.S.One])
def test_other_series_are_refused(terms):
    with pytest.raises(ValueError, match="geometric"):
        geometric_sum(terms, (i, 1, oo))
