"""The table of functions is trusted by every proof, so each entry is held against mpmath or Arb."""

from fractions import Fraction

import mpmath
import pytest

from binseq_sym import check, evaluate
from binseq_sym.correlation.symbolic import unknowns
from binseq_sym.numeric.arbs import exact
from binseq_sym.proof.kernel.enclosure.balls import TIE, order, truth
from binseq_sym.proof.language.abstract import CATALOGUE, EXAMPLES, Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.parser import conditions
from binseq_sym.proof.language.terms import make, neg, num, var
from binseq_sym.proof.search.domain import at_example

RENAMED = {"abs": abs, "min": min, "max": max, "Gamma": mpmath.gamma, "Phi": mpmath.ncdf, "phi": mpmath.npdf}
EXTRA_DOMAINS = {"sqrt": ("u > 0",), "acos": ("u^2 < 1",), "factorial": ("u > -1",), "binomial": ("u > 0",)}
POINTS = [Fraction(n, 16) for n in (-90, -37, -15, -7, -1, 1, 5, 14, 23, 70)]
ABSTRACT = [value for value in vars(unknowns).values() if isinstance(value, Abstract)]
U = var("u")


def domain(function):
    hypotheses = conditions(function.domain + EXTRA_DOMAINS.get(function.name, ()), u=U)
    return [u for u in POINTS if all(truth(hypothesis, {"u": exact(u)}) for hypothesis in hypotheses)]


@pytest.mark.parametrize("name", BUILTINS)
def test_values_rewrites_derivatives_and_ends_agree_with_mpmath(name):
    function, rest = BUILTINS[name], [0.25] * (BUILTINS[name].arity - 1)
    reference, call = RENAMED.get(name) or getattr(mpmath, name), f"{name}(u{', v' * len(rest)})"
    with mpmath.workdps(40):
        for u in map(float, domain(function)):
            for formula in filter(None, (call, function.rewrite)):
                assert mpmath.almosteq(evaluate(formula, {"u": u, "v": 0.25}), reference(u, *rest), 1e-18)
            if function.derivative:
                assert mpmath.almosteq(evaluate(function.derivative, {"u": u}), mpmath.diff(reference, u), 1e-18)
        for end, far in zip(function.ends, (-1e30, 1e30), strict=True):
            if end:
                value = reference(mpmath.mpf(far))
                assert value > 60 if end == "oo" else abs(value - evaluate(end)) < 1e-18


@pytest.mark.parametrize("example", range(EXAMPLES))
@pytest.mark.parametrize(
    "function", [f for f in (*BUILTINS.values(), *ABSTRACT) if not f.rewrite], ids=lambda f: f.name
)
def test_every_stated_property_is_true(function, example):
    def f(argument):
        return make("call", argument, value=function)

    claims = conditions(function.facts + function.bounds, u=U, y=f(U))
    claims += [make("<", f(U), f(make("add", U, num(Fraction(1, 32)))))] * function.increasing
    claims += [make("=", f(neg(U)), neg(f(U)))] * function.odd
    claims += [make("=", f(num(function.anchor[0])), num(function.anchor[1]))] if function.anchor else []
    claims += [make("=", make("call", f(U), value=function.inverts), U)] if function.inverts else []
    if isinstance(function, Abstract):
        claims.append(make("=", differentiate(at_example(f(U), example), "u"), function.slope(U)))
    for claim in (at_example(claim, example) for claim in claims):
        for point in ({"u": exact(u)} for u in domain(function)):
            assert order(claim, point) in (0, TIE) if claim.op == "=" else truth(claim, point)


@pytest.mark.parametrize("example", CATALOGUE)
def test_each_example_for_users_functions_has_its_properties(example):
    meanings = {
        "positive": "f(x) > 0",
        "increasing": "f'(x) > 0",
        "decreasing": "f'(x) < 0",
        "convex": "f''(x) >= 0",
        "concave": "f''(x) <= 0",
    }
    for word in CATALOGUE[example]:
        assert check(meanings[word], let={"f(u)": example}).grade == "proved"
