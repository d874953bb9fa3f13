import csv
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from flint import acb, arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.likelihood import enclosure, integral
from binseq_sym.correlation.likelihood.integral import Integral, cutoff_for, with_enough_bits
from binseq_sym.correlation.likelihood.integrand import Weight
from binseq_sym.correlation.likelihood.integrand_bounds import Bounds
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.quadrature import plan
from binseq_sym.numeric.quadrature.rules import Ellipse, Strip

ROWS = list(csv.DictReader((Path(__file__).parents[2] / "fixtures/likelihood.csv").read_text().splitlines()))
SYMMETRIC = ["normal", "logistic", "laplace", "t(5)", "t(2.1)"]
densities = st.sampled_from([*SYMMETRIC, "gumbel"])


@pytest.fixture(autouse=True)
def _wide():
    with ctx.workprec(4000):
        yield


def arguments(noise, factor, tau, a, n, k):
    return distribution(noise), distribution(factor), Fraction(tau), Fraction(a), int(n), int(k)


def enclose(*case, digits=30):
    ball = enclosure.log_likelihood(*arguments(*case), digits)
    assert ball.rad() < arb(10) ** -digits
    return ball


def log_beta(n, k):
    return arb(k + 1).lgamma() + arb(n - k + 1).lgamma() - arb(n + 2).lgamma()


@pytest.mark.parametrize("row", ROWS, ids=lambda row: "-".join(list(row.values())[:6]))
def test_reference_rows(row):
    ball = enclose(*(row[name] for name in ("noise", "factor", "tau", "a", "n", "k")), digits=40)
    assert ball.overlaps(arb(row["log_likelihood"], "1e-49"))


@pytest.mark.parametrize("name", SYMMETRIC)
@pytest.mark.parametrize(("n", "k"), [(1, 0), (7, 7), (1000, 499), (10**18, 1), (10**18, 3 * 10**17)])
def test_the_ball_holds_the_beta_integral(name, n, k):
    assert enclose(name, name, 0, "1/2", n, k, digits=15).contains(log_beta(n, k))


def test_many_digits():
    assert enclose("normal", "normal", 0, "1/2", 1000, 0, digits=300).contains(log_beta(1000, 0))
    assert enclose("logistic", "logistic", 0, "1/2", 10**18, 10**9, digits=1000).contains(log_beta(10**18, 10**9))


def test_many_degrees_of_freedom():
    assert enclose("t(1000)", "t(1000)", 0, "1/2", 30, 0, digits=12).contains(log_beta(30, 0))


@pytest.mark.parametrize("a", [0, "1e-30", "0.3", 1 - Fraction(1, 10**30)])
@pytest.mark.parametrize("tau", [40, 10**18])
def test_one_normal_bit_at_a_far_threshold(a, tau):
    truth = ((arb(tau) ** 2 / 2).gamma_upper(0.5, regularized=True) / 2).log()
    assert enclose("normal", "normal", tau, a, 1, 1).contains(truth)


def test_far_out_in_gumbels_upper_tail():
    """There 1 - G(w) is exp(-w / scale - euler) to any precision, and its mean over a normal factor is known."""
    tau, rate = 10**19, arb.pi() / arb(6).sqrt()
    truth = -rate * tau * arb(2).sqrt() - arb.const_euler() + rate**2 / 2
    assert enclose("gumbel", "normal", tau, "1/2", 1, 1, digits=40).contains(truth)


@given(
    densities,
    densities,
    st.sampled_from([0, "-0.7", 3, 50]),
    st.sampled_from(["1e-12", "0.001", "0.4", "0.999999"]),
    st.sampled_from([(1, 1), (9, 0), (60, 1), (1000, 480), (10**9, 10**9 - 2), (10**17, 10**16)]),
)
def test_halving_which_uses_no_bounds_agrees(noise, factor, tau, a, count):
    integral = Integral(*arguments(noise, factor, tau, a, *count))
    value = with_enough_bits(
        lambda m, size: integral.halved(m, size, cutoff_for(20)), 20, count[0], integral.tau, [integral.a]
    )
    assert enclose(noise, factor, tau, a, *count, digits=12).overlaps(arb(arb(value), "1e-20"))


@pytest.mark.parametrize(
    ("name", "n", "k"), [("normal", 10**6, 10**5), ("laplace", 1000, 480), ("laplace", 20, 3), ("t(5)", 20, 0)]
)
def test_too_few_nodes_give_a_wide_ball_that_still_holds_the_truth(monkeypatch, name, n, k):
    monkeypatch.setattr(plan, "LARGEST_OVERHANG", 0)
    for region in (Strip, Ellipse):
        monkeypatch.setattr(region, "size", lambda self, floor, size=region.size: 0.6 * size(self, floor))
    integral, arithmetic = Integral(*arguments(name, name, 0, "1/2", n, k)), balls(256)
    with arithmetic.precision():
        made = integral.plan(arithmetic, 10**9, cutoff_for(40))
        total = integral.total(made, arithmetic)
    truth = (log_beta(n, k) - made.unit).exp()
    assert not total.overlaps(truth)
    assert arb("1e-40") < made.error and abs(total - truth) < made.error


@pytest.mark.parametrize("k", [420, 500, 560])
@pytest.mark.parametrize("cutoff", [40, 120])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_rule_that_overhangs_the_window_has_a_true_error_bound_even_with_too_few_nodes(
    monkeypatch, k, cutoff, sparse
):
    if sparse:
        monkeypatch.setattr(Ellipse, "size", lambda self, floor: 0)
        overhang = plan.Plan._overhang
        monkeypatch.setattr(plan.Plan, "_overhang", lambda *known: overhang(*known[:-1], known[-1] / 16))
    integral, arithmetic = Integral(*arguments("laplace", "laplace", 0, "1/2", 1000, k)), balls(256)
    with arithmetic.precision():
        made = integral.plan(arithmetic, 10**9, cutoff)
        total = integral.total(made, arithmetic)
    assert any(len(range(rule.size)[rule.kept]) < rule.size for rule, _ in made.rules)
    assert abs(total - (log_beta(1000, k) - made.unit).exp()) < made.error
    assert (made.error > 10 * arb(-cutoff).exp()) == sparse


def test_a_ball_that_stays_wide_is_refused_and_the_plain_value_falls_back_on_halving(monkeypatch):
    monkeypatch.setattr(Strip, "size", lambda self, floor: 9)
    case = arguments("normal", "normal", 0, "1/2", 10**6, 10**5)
    with pytest.raises(PrecisionError, match="did not narrow"):
        enclosure.log_likelihood(*case, 30)
    assert abs(arb(integral.log_likelihood(*case, 30)) - log_beta(10**6, 10**5)) < 1e-30


def test_a_wrong_guess_at_the_peak_costs_only_time():
    integral, arithmetic = Integral(*arguments("logistic", "logistic", 0, "1/2", 1000, 300)), balls(192)
    with arithmetic.precision():
        bounds = Bounds(
            integral.noise, Weight.of(integral.factor, integral.a, integral.tau, arithmetic), 1000, 300, arithmetic
        )
        made = plan.Plan(bounds, plan.Bump(arb(-9), arb(0.001)), arb(-615), 60)
        ball = made.unit + (integral.total(made, arithmetic) + arb(0, made.error.upper())).log()
    assert ball.contains(log_beta(1000, 300)) and ball.rad() < 1e-20


def test_a_spent_budget_raises(monkeypatch):
    monkeypatch.setattr(plan, "MAX_INTERVALS", 5)
    with pytest.raises(PrecisionError, match="not bounded"):
        enclose("t(5)", "t(5)", 0, "1/2", 3, 0)


@pytest.mark.parametrize(("start", "end", "side"), [(-0.75, -0.125, -1), (0.125, 0.5, 1)])
def test_the_bound_on_an_ellipse_holds_for_the_continuation_across_a_kink(start, end, side):
    arithmetic, laplace = balls(128), distribution("laplace")
    with arithmetic.precision():
        weight = Weight.of(laplace, Fraction(1, 5), Fraction(0), arithmetic)
        branch = Bounds(laplace, weight, 100, 40, arithmetic).branch(arb(start), arb(end))
        ellipse = Ellipse(branch, arb(start), arb(end), 1.4)
    heights = []
    for j in range(33):
        u = ellipse.rho * acb(j / 32).exp_pi_i()
        w = (start + end) / 2 + (end - start) * (u + 1 / u) / 4
        tail = (-side * arb(2).sqrt() * w).exp() / 2
        below, above = (tail, 1 - tail) if side < 0 else (1 - tail, tail)
        heights.append(abs(below**60 * above**40 * arb(2).sqrt() * (2 * tail) ** 2).log())
    assert all(height < ellipse.peak for height in heights)
    assert ellipse.peak.is_finite()


@pytest.mark.parametrize(("noise", "factor"), [("logistic", "normal"), ("normal", "laplace"), ("laplace", "t(5)")])
@pytest.mark.parametrize(("n", "k"), [(3, 0), (3, 3), (40, 12)])
def test_the_monotone_bounds_hold_on_intervals_about_each_mode(noise, factor, n, k):
    with (arithmetic := balls(96)).precision():
        weight = Weight.of(distribution(factor), Fraction(1, 5), Fraction(1, 2), arithmetic)
        bounds = Bounds(distribution(noise), weight, n, k, arithmetic)
        for first, last in combinations(range(-12, 20, 5), 2):
            points = [arb(j / 8) for j in range(first, last + 1)]
            ceiling = bounds.ceiling(points[0], points[-1])
            assert all(bounds.height(w) < ceiling + 1e-20 for w in points)


def test_the_curvature_counts_the_kernel_and_the_weight():
    """At 0 the logistic kernel gives n pi^2 / 12, and a normal factor gives (1 - a) / a everywhere."""
    with (arithmetic := balls(96)).precision():
        weight = Weight.of(distribution("normal"), Fraction(1, 101), Fraction(0), arithmetic)
        bound = Bounds(distribution("logistic"), weight, 120, 30, arithmetic).curvature(arb(-0.5), arb(0.5), arb(0.01))
    assert bound > 10 * arb.pi() ** 2 + 100 and bound.is_finite()


@pytest.mark.parametrize(("n", "k"), [(1, 0), (1, 1), (2, 1)])
def test_the_error_covers_heavy_tails_and_plateaus_when_the_rules_add_none(monkeypatch, n, k):
    monkeypatch.setattr(plan, "_rounded", lambda size: 256)
    monkeypatch.setattr(plan.Plan, "_window", lambda *_: False)
    integral, arithmetic = Integral(*arguments("t(3)", "t(3)", 0, "1/2", n, k)), balls(128)
    with arithmetic.precision():
        made = integral.plan(arithmetic, 10**9, 12)
        missed = abs(integral.total(made, arithmetic) - (log_beta(n, k) - made.unit).exp())
    assert missed < made.error < 1000 * missed


def test_the_cost_is_flat_in_n():
    def nodes(n):
        with (arithmetic := balls(288)).precision():
            made = Integral(*arguments("normal", "t(5)", "0.4", "0.3", n, n // 3)).plan(
                arithmetic, 10**30, cutoff_for(50)
            )
        return sum(rule.size for rule, _ in made.rules)

    assert nodes(10**18) <= nodes(1000) < 130


def test_the_callers_precision_is_neither_used_nor_changed():
    case = arguments("gumbel", "t(17/3)", "0.7", "0.3", 7, 2)
    with ctx.workprec(11):
        narrow = enclosure.log_likelihood(*case, 30)
        assert ctx.prec == 11
    wide = enclosure.log_likelihood(*case, 30)
    assert narrow.mid() == wide.mid() and narrow.rad() == wide.rad()
