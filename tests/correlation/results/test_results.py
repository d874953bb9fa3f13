import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym import Derivation, Model, check
from binseq_sym.correlation.results import derive, parts, sections
from binseq_sym.correlation.results.request import request
from binseq_sym.correlation.results.sheet import rounded
from binseq_sym.proof.language.prose import Formula

POINT = {"a": "0.3", "tau": "0.5", "n": 1000, "k": 300}


def lines(sheet):
    """The sides of each printed formula, by its head."""
    formulas = (block for _, blocks in sheet.sections for block in blocks if isinstance(block, Formula))
    return {
        head: sides for head, _, rest in (f.text.partition(" = ") for f in formulas) for sides in [rest.split(" = ")]
    }


def words(sheet):
    return " ".join(repr(sheet).split())


@pytest.mark.parametrize(
    ("noise", "factor", "first"),
    [
        ("normal", "normal", "-1.90793393273"),
        ("logistic", "normal", "-1.14826263607"),
        ("laplace", "t(5)", "0.193893762584"),
    ],
)
def test_the_papers_cases(noise, factor, first):
    sheet = derive(noise, factor, **POINT, a1="0.3", a2="0.7", order=2)
    assert lines(sheet)["K_1"][-1] == first
    assert sheet.faults == []
    assert words(sheet).count("Confirmed:") == 3


@pytest.mark.parametrize(
    ("noise", "factor"), [("t(5)", "gumbel"), ("gumbel", "laplace"), ("exp(-z^4)", "exp(-(z - 3)^2) + exp(-z^2)/2")]
)
def test_other_densities_are_confirmed(noise, factor):
    sheet = derive(noise, factor, **POINT, order=2)
    assert (sheet.faults, words(sheet).count("Confirmed:")) == ([], 2)


def test_the_hyperbolic_secant_has_its_closed_forms():
    sheet = derive("1/cosh(z - 7)", a="1/2", mean="1/4")
    assert float(sheet.value("z_star")) == pytest.approx(-2 / math.pi * math.log(math.tan(3 * math.pi / 8)), rel=1e-12)
    assert float(sheet.value("P")) == pytest.approx(math.sin(math.pi / 4) / 2, rel=1e-12)
    assert sheet.value("C") is None
    assert "tests are at tau = 0" in words(sheet)


@pytest.mark.parametrize("noise", ["normal", "logistic", "gumbel"])
def test_the_checker_proves_the_symbolic_lines(noise):
    printed = lines(derive(noise, order=0))
    parts_ = ("c_a", "x", "m(i)", "s(u)", "q", "P")
    let = {name: printed[name][-1] for name in parts_} | {"gamma_0": sympy.EulerGamma}
    let |= {name: value for name, value in Derivation(noise).names.items() if name != "c_a"}
    for head in ("F_n(z)", "F_n'(z)", "F_n''(z)", "F_n'''(z)", "z_star", "F_n(z_star)", "F_n''(z_star)"):
        statement = " = ".join([head, *printed[head]])
        assert check(statement, ["0 < a < 1", "0 < Abar < 1"], let=let).grade == "proved", head


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(1, 19), st.integers(1, 19), st.integers(-10, 10), st.sampled_from(["logistic", "gumbel", "t(3)"]))
def test_the_closed_form_of_the_first_coefficient(a, mean, tau, name):
    a, mean, tau = Fraction(a, 20), Fraction(mean, 20), Fraction(tau, 10)
    sheet = derive(name, "t(4)", a=a, mean=mean, tau=tau)
    assert float(sheet.value("K_1")) == pytest.approx(
        float(Model(name, "t(4)", tau).expansion(a, mean, 1)[1]), rel=1e-11
    )
    assert sheet.faults == []


@pytest.mark.parametrize("factor", ["normal", "t(5)"])
@pytest.mark.parametrize(("a1", "a2", "tau"), [("9/25", "16/25", 1), ("0.5", "0.5001", -7), ("0.01", "0.99", 30)])
def test_the_search_finds_the_least_ell(factor, a1, a2, tau):
    derived = Derivation(factor=factor)
    values = {"a1": sympy.Rational(a1), "a2": sympy.Rational(a2), "ell": derived.least_ell(a1, a2, tau)}
    exact = derived.kl_bound.subs({s: values[s.name] for s in derived.kl_bound.free_symbols})
    found = sections.searched_bound(request("normal", factor, 0, 12, a1=a1, a2=a2, tau=tau))
    assert float(found) == pytest.approx(float(exact.evalf(30)), rel=1e-8, abs=0)


def test_the_search_keeps_its_digits_for_close_correlations():
    # To first order in their gap, the normal bound is the gap times 1/(2 a (1 - a)) + tau^2/(8 (1 - a)).
    asked = request("normal", "normal", 0, 12, a1="1/2", a2=Fraction(1, 2) + Fraction(1, 10**42), tau=2)
    assert float(sections.searched_bound(asked)) == pytest.approx(3e-42, rel=1e-8, abs=0)


def test_the_normal_factors_ell_is_in_closed_form():
    assert lines(derive(a1="0.3", a2="0.7", tau=1))["ell"][-1] == "1.10999562765"


@pytest.mark.parametrize(
    ("name", "wrong", "lost"),
    [
        ("rooted", lambda right: lambda formula: right(formula) * sympy.Rational(101, 100), "z_star"),
        ("first_coefficient", lambda right: lambda *given: right(*given) + sympy.Rational(1, 10**6), "derivatives"),
        ("normal_ell", lambda right: lambda: right() / 3, "bound"),
    ],
)
def test_a_planted_error_is_not_confirmed(monkeypatch, name, wrong, lost):
    monkeypatch.setattr(parts, name, wrong(getattr(parts, name)))
    sheet = derive(**POINT, a1="0.3", a2="0.7")
    assert any(fault.startswith("not confirmed") and lost in fault for fault in sheet.faults)
    assert "NOT CONFIRMED" in words(sheet)


def test_at_a_kink_only_the_leading_term_has_a_value():
    sheet = derive("laplace", a="0.3", tau=0, mean="1/2")
    assert len(lines(sheet)["K_1"]) == 1
    assert "F_n'''(z_star)" not in lines(sheet)
    assert "the peak is at the kink" in words(sheet)
    assert (sheet.faults, words(sheet).count("Confirmed:")) == ([], 1)


@pytest.mark.parametrize("numbers", [{"a": "0.3", "n": 10**18, "k": 1}, {"a": "0.3", "mean": "1e-25"}])
def test_a_series_that_cannot_be_tested_is_not_called_confirmed(numbers):
    assert "The series was not tested" in (text := words(derive(**numbers)))
    assert "Confirmed" not in text


def test_a_factor_with_a_zero_gets_no_bound():
    text = words(derive(factor="z^2*exp(-z^2)", tau=1, a1="0.3", a2="0.7"))
    assert "ell may be infinite" in text
    assert "Confirmed" not in text
    assert "hold for these densities" not in text


def test_a_zero_names_the_results_that_lose_their_proofs():
    text = words(derive("z^2*exp(-z^2)", "z^2*exp(-z^2)"))
    assert "noise's density has a zero, so Lemma 1, Proposition 1 and Proposition 2 lose their proofs" in text
    assert "the bound on the divergence and Theorem 1 lose their proofs" in text


def test_a_peak_where_the_formula_is_0_over_0_has_its_values():
    # z / sinh(z) has the mass pi^2 / 2 and the variance pi^2 / 2, and its logarithm begins -z^2 / 6.
    sheet = derive("z/sinh(z)", "z*csch(z)", a="0.3", tau=0, mean="1/2", order=2)
    assert sheet.faults == []
    assert words(sheet).count("Confirmed") == 2
    assert float(sheet.value("P")) == pytest.approx(math.sqrt(2) / math.pi, rel=1e-12)
    assert float(sheet.value("s'(q)")) == pytest.approx(-(math.pi**2) / 6, rel=1e-12)


def test_a_shifted_score_has_its_shift_written_once():
    sheet = derive("2*phi(z)*Phi(4*z)", a="0.3", tau=0, mean="0.3")
    assert "s(u) = sigma_p*h_p(mu_p + sigma_p*u)" in words(sheet)
    assert "erf" not in words(sheet)
    assert sheet.faults == []


def test_a_failed_condition_names_the_results_that_lose_their_proofs():
    assert "Condition B fails, so Lemma 1(iii), Proposition 1 and Proposition 2 lose" in words(derive("gumbel"))
    assert "Theorem 1 lose" in words(derive(factor="if(z < 0, exp(-z^2), 2*exp(-z^2))"))
    assert "lose" not in words(derive())


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"a": 0}, "a must be more than 0"),
        ({"a1": "0.5", "a2": "0.5"}, "less than a2"),
        ({"k": 3}, "k needs n"),
        ({"n": 10, "k": 0}, "both ones and zeros"),
        ({"n": 10, "mean": "1/3"}, "must be whole"),
        ({"order": 13}, "order"),
        ({"digits": 51}, "digits"),
        ({"noise": "1/(1 + z^2)"}, "variance"),
    ],
)
def test_bad_input_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        derive(**given)


@pytest.mark.parametrize(("number", "shown"), [(0.5, "0.500"), (-1234.5, "-1.23e3"), (2e-30, "2.00e-30"), (0, "0")])
def test_rounding(number, shown):
    assert rounded(number, 3) == shown
