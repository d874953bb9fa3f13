"""The printed formulas, tested against the exact likelihood, whose code uses none of them."""

import math
from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy
from flint import arb, ctx

from binseq_sym.correlation.conditions import has_ell
from binseq_sym.correlation.model import MAX_N
from binseq_sym.correlation.results import parts, sections
from binseq_sym.correlation.results.request import Request
from binseq_sym.correlation.results.sheet import Sheet, rounded
from binseq_sym.correlation.symbolic.laplace import MAX_ORDER, laplace_coefficient
from binseq_sym.numeric.arithmetic import PrecisionError

SIZES = (10**6, 10**10, 10**14, 10**18)
"""The n that are tried in turn, until the next term of the series is small."""
TOLERANCE = 1e-3
SHOWN_DIGITS = 7
DIVERGENCE_SIZE, DIVERGENCE_THRESHOLD = 100, 5
"""The largest n and |tau| at which the divergence of n bits is computed. Further out it is tiny, and slow to find.

It rises with n, so its limit is the sharper test.
"""


def likelihood(sheet: Sheet, asked: Request, coefficients: list[Any]) -> None:
    """Test the leading term, and each of `coefficients` after the first, which is 1."""
    assert asked.mean
    order = len(coefficients) - 1
    if asked.n:
        _at_the_given_size(sheet, asked, asked.n, coefficients)
    sizes = [n for size in SIZES if (n := max(1, size // asked.mean.denominator) * asked.mean.denominator) <= MAX_N]
    if not sizes:
        sheet.say("The series was not tested: no sample of up to `10^18` bits has exactly that mean.")
        return
    for n in dict.fromkeys(sizes):
        found = _recovered(sheet, asked, n, coefficients)
        if passed := all(_small(x - K, K, TOLERANCE) for x, K in zip(found, coefficients, strict=True)):
            break
    if not passed and _too_early(asked, n, order):
        sheet.say(f"The series was not tested: even at `n = {_count(n)}` its terms are too large for it to apply.")
        return
    sheet.say(
        f"At `n = {_count(n)}`, the exact `L_n` over the leading term is `Khat_0`."
        + " Taking off the terms before it, and scaling, gives each `Khat_j`." * (order > 0)
    )
    for j, value in enumerate(found):
        sheet.show(f"Khat_{j}", number=value, digits=SHOWN_DIGITS)
    tested = "`z_star`, `F_n(z_star)`, `F_n''(z_star)` and `C`" + (", and each `K_j`" if order else "")
    _judge(sheet, passed, tested, f"The likelihood gives {'1 and the `K_j`' if order else '1'} to three digits")
    if order:
        _derivatives(sheet, asked, coefficients)


def _small(error: Any, number: Any, share: float) -> bool:
    """Whether `error` is under that share of `number`, or of 1 if that is 0."""
    return bool(abs(arb(error)) < share * abs(arb(number or 1)))


def _too_early(asked: Request, n: int, order: int) -> bool:
    """Whether the terms of the series fall too slowly at this n for a test to separate them."""
    assert asked.a and asked.mean
    with suppress(ValueError):
        series = asked.model.expansion(asked.a, asked.mean, min(order + 1, MAX_ORDER), digits=5)
        return not all(_small(later / n, earlier, TOLERANCE / 2) for earlier, later in pairwise(series))
    return False


def _ratio(sheet: Sheet, asked: Request, n: int, places: int) -> tuple[Any, Any]:
    """log L_n and the logarithm of its leading term, each to `places` places."""
    assert asked.a and asked.mean
    exact_value = asked.model.log_likelihood(asked.a, n, int(asked.mean * n), digits=places)
    formula = f"{n}*F_n(z_star) + log(C) - log({n})/2"
    leading = sheet.value(formula, digits=places + len(str(n)) + 3, tau=str(asked.model.tau))
    if leading is None:
        raise PrecisionError("the leading term has no value there")
    return exact_value, leading


def _recovered(sheet: Sheet, asked: Request, n: int, coefficients: list[Any]) -> list[Any]:
    assert asked.a and asked.mean
    places = len(str(n)) * (len(coefficients) - 1) + SHOWN_DIGITS + 5
    if len(coefficients) > 1:
        coefficients = asked.model.expansion(asked.a, asked.mean, len(coefficients) - 1, digits=places)
    exact_value, leading = _ratio(sheet, asked, n, places)
    with ctx.workdps(places + 60):
        rest, found = (arb(exact_value) - leading).exp(), []
        for K in coefficients:
            found.append(rest)
            rest = (rest - arb(K)) * n
    return found


def _at_the_given_size(sheet: Sheet, asked: Request, n: int, coefficients: list[Any]) -> None:
    exact_value, leading = _ratio(sheet, asked, n, asked.digits + 5)
    sheet.say(f"At `n = {_count(n)}`, let `l` be the exact `log(L_n)`, and `l_j` its approximation to order `j`.")
    sheet.show("l", number=exact_value)
    with ctx.workdps(asked.digits + 60):
        total = arb(0)
        for j, K in enumerate(coefficients):
            if (total := total + arb(K) / n**j) > 0:
                sheet.show(f"l_{j}", number=leading + total.log())
            else:
                sheet.say(f"To order {j} the series is not positive: this `n` is too small for it.")


def _derivatives(sheet: Sheet, asked: Request, coefficients: list[Any]) -> None:
    """The printed derivatives at the peak must give the coefficients that the likelihood has confirmed."""
    at = {"z": "z_star", "tau": str(asked.model.tau)}
    written = sections.derivatives(len(coefficients) - 1)
    slopes = {j: sections.derivative(asked, j) for j in written}
    scaled = {sympy.Symbol(f"f{j}"): slopes[j] / parts.A ** sympy.Rational(j, 2) for j in written}
    scaled |= {sympy.Symbol(f"g{j}"): parts.weight_slope(j) / parts.A ** sympy.Rational(j, 2) for j in range(5)}
    pairs = [(slopes[1] / sympy.sqrt(parts.A), 0), (-slopes[2] / parts.A, 1), (sympy.Symbol("K_1"), coefficients[1])]
    pairs += [(laplace_coefficient(j).xreplace(scaled), coefficients[j]) for j in range(1, len(written) // 2)]
    values = [(sheet.value(formula, digits=15, **at), number) for formula, number in pairs]
    with ctx.workdps(30):
        passed = all(value is not None and _small(value - arb(K), K, 1e-12) for value, K in values)
    words = "At `z_star` they give the slope 0, the curvature and the coefficients above, to 12 digits"
    _judge(sheet, passed, "the derivatives of `F_n` and the formula for `K_1`", words)


def divergence(sheet: Sheet, asked: Request) -> None:
    """The exact divergence must be under the bound, at a finite n and in the limit."""
    assert asked.a1 and asked.a2
    if not has_ell(asked.model.factor):
        sheet.say("The bound was not tested, since `ell` may be infinite.")
        return
    bound = sheet.value(parts.ANY.kl_bound, tau=str(asked.model.tau))
    bound = sections.searched_bound(asked) if bound is None else bound
    sheet.say("The exact divergence `D_n` rises with `n`, and tends to `Dhat`.")
    values = {"Dhat": asked.model.kl(asked.a1, asked.a2, math.inf, digits=SHOWN_DIGITS + 2)}
    if abs(asked.model.tau) <= DIVERGENCE_THRESHOLD:
        n = min(asked.n or DIVERGENCE_SIZE, DIVERGENCE_SIZE)
        values = {f"D_{n}": asked.model.kl(asked.a1, asked.a2, n, digits=None)} | values
    for name, value in values.items():
        sheet.show(name, number=value, digits=SHOWN_DIGITS)
    words = f"The divergence stays under its value, `{rounded(bound, sections.SEARCH_DIGITS)}`"
    _judge(sheet, all(arb(value) < bound for value in values.values()), "the bound `D`", words)


def _judge(sheet: Sheet, passed: bool, results: str, reason: str) -> None:
    if passed:
        sheet.say(f"Confirmed: {results}. {reason}.")
    else:
        sheet.say(f"NOT CONFIRMED: {results}.")
        sheet.faults.append(f"not confirmed: {results.replace('`', '')}")


def _count(n: int) -> str:
    return f"10^{len(str(n)) - 1}" if n > 1000 and str(n).rstrip("0") == "1" else str(n)
