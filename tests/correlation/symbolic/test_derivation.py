import mpmath
import pytest
import sympy

from binseq_sym import Derivation, agree, check, evaluate
from binseq_sym.correlation.cases import CASES


@pytest.mark.parametrize("order", [4, 5])
def test_higher_derivatives_are_those_of_the_phase(order):
    derived = Derivation()
    let = derived.names | {"D": derived.derivative(order)}
    assert check(f"diff(F_n(z), z, {order}) = D", ["0 < a < 1"], let=let).grade == "proved"


@pytest.mark.parametrize("case", CASES, ids=str)
def test_each_case_has_the_derivatives_that_differences_give(case):
    point = {"a": "0.3", "Abar": "0.3"}
    with mpmath.workdps(30):
        slopes = [
            mpmath.diff(lambda z: case.value("F_n(z)", z=z, digits=300, **point), mpmath.mpf("0.75"), order)
            for order in (1, 4)
        ]
    assert agree([evaluate(case.derivative(order), point | {"z": "0.75"}) for order in (1, 4)], slopes, digits=15)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_each_case_has_the_peak_of_its_own_phase(case):
    let = case.names | {"M": case.peak_value, "K": case.curvature}
    given = ["0 < a < 1", "0 < Abar < 1", "Abar != 1/2"]
    assert check("F_n(z_star) = M and F_n''(z_star) = K", given, let=let).grade == "proved"


def test_a_formula_that_needs_symmetry_is_refuted_for_an_abstract_noise():
    assert check("G(-x) = 1 - G(x)", let=Derivation().names).grade == "refuted"


@pytest.mark.parametrize(("threshold", "bound"), [(0, "0.847297860387203614"), (1, "0.951653936648243612")])
def test_the_kl_bound_has_its_reference_value(threshold, bound):
    ell = CASES[0].least_ell("0.3", "0.7", threshold)
    assert agree(evaluate(CASES[0].kl_bound, {"a1": "0.3", "a2": "0.7", "ell": ell}), bound, digits=17)


def test_the_least_ell_cannot_be_lowered():
    ell = CASES[2].least_ell("9/25", "16/25", 1)
    let = CASES[2].names | {"g(a)": "gamma(w/c_a + 1/sqrt(a))", "ell": ell}
    assert check("g(9/25) <= 0.999*ell*g(16/25)", let=let).grade == "refuted"


@pytest.mark.parametrize(
    "call",
    [
        lambda: Derivation(noise="cauchy"),
        lambda: Derivation().derivative(13),
        lambda: Derivation(factor="normal").least_ell("0.7", "0.3"),
        lambda: Derivation(factor="gumbel").least_ell("0.3", "0.7"),
        lambda: Derivation().least_ell("0.3", "0.7"),
    ],
)
def test_bad_input_is_a_value_error(call):
    with pytest.raises(ValueError):
        call()


@pytest.mark.parametrize(
    ("formula", "let"),
    [
        ("F_n''(z_star) + f(1)", {}),
        ("2*h", {"h": "T_n*U"}),
        ("$2 T_{n}$", {}),
        ("h", {"h": sympy.Symbol("U", real=True) + 1}),
    ],
)
def test_a_case_derives_each_name_that_a_formula_uses(formula, let):
    case, point = CASES[1], {"a": "0.3", "a_star": "0.6", "tau": 1, "Y": "0.2", "n": 10, "k": 3, "Abar": "0.3"}
    assert case.value(formula, let, **point) == evaluate(formula, point, let=case.names | let)
