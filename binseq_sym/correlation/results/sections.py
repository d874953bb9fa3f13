"""The sections of results: the densities, F_n, its peak, Laplace's series and the bound on the divergence."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

import sympy
from flint import arb, arb_series, ctx
from sympy import Expr

from binseq_sym.correlation.conditions import has_ell
from binseq_sym.correlation.conditions.suprema import largest_log_ratio
from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.correlation.results import parts
from binseq_sym.correlation.results.parts import ANY, SHORT, P, c_a, named, q, x, z_0
from binseq_sym.correlation.results.request import Request
from binseq_sym.correlation.results.sheet import EULER, Sheet
from binseq_sym.correlation.symbolic import derivation
from binseq_sym.correlation.symbolic.derivation import CENTRE, LOADING, G, factored, gamma, mean, n, p, tau, u
from binseq_sym.correlation.symbolic.laplace import laplace_coefficient
from binseq_sym.distributions.formula.validation import parsed
from binseq_sym.distributions.inversion import enclosed_quantile
from binseq_sym.numeric.arbs import series_precision
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.formula.evaluate import constant
from binseq_sym.numeric.special import StudentCdf
from binseq_sym.proof.language.parser import parse_term
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.sympy_terms import from_sympy
from binseq_sym.proof.language.terms import substitute, var

MAX_WRITTEN_ORDER = 4
"""K_5 has 139 terms, so from there on the general formula stands for them."""
SEARCH_DIGITS = 6
MAX_SCORE_ORDER = 4
"""The highest derivative of a score that is printed."""


def derivatives(order: int) -> range:
    """The derivatives of F_n that are written out: the three of Lemma 1, and those that K_1 and K_2 need."""
    return range(1, min(max(3, 2 * order + 2), 6) + 1)


def densities(sheet: Sheet, asked: Request) -> None:
    noise, factor = asked.model.noise, asked.model.factor
    sheet.begin("The model")
    sheet.say(
        "Bit `i` is 1 when `sqrt(1 - a)*Y_i + sqrt(a)*Y > tau`, and `Abar` is the mean of `n` bits. The noise `Y_i` has"
        " the density `p` and the distribution function `G`, and the factor `Y` the density `gamma`."
        + f" Euler's constant is `{EULER}`."
        * (noise.density + factor.density).has(sympy.EulerGamma)
    )
    for name, value in asked.numbers.items():
        sheet.show(name, sympy.Rational(value) if 10**30 % value.denominator else _decimal(value))
    _density(sheet, noise, "p")
    if noise.formula is None and not noise.below.has(StudentCdf):
        sheet.define("G(u)", noise.cdf(u))
    else:
        sheet.compute("G", lambda point: noise.log_tails(balls(ctx.prec))(point)[0].exp())
        sheet.show("G(u)", "integral(p(t), t, -oo, u)")
    _density(sheet, factor, "gamma")
    kinks = " Derivatives are taken off the kinks." if noise.kinks or factor.kinks else ""
    sheet.say(f"The scores `s` and `v` are the derivatives of `log(p)` and `log(gamma)`.{kinks}")
    _score(sheet, noise, "p", "s")
    _score(sheet, factor, "gamma", "v")


def _score(sheet: Sheet, density: Distribution, name: str, letter: str) -> None:
    score = parts.score(density, name)
    slopes = [partial(_log_derivative, density, order) for order in range(MAX_SCORE_ORDER + 2)]
    sheet.extend(name, [lambda point: slopes[0](point).exp()])
    sheet.extend(letter, slopes[1:])
    _, centre, spread = parts.constants(density, name)
    # The shift is written once.
    if centre.is_Symbol and (own := parts.unscaled_score(density)).count(X) > 1 and _is_plain(own):
        sheet.define(f"h_{name}(u)", _without_sign(own.subs(X, u)))
        sheet.define(f"{letter}(u)", f"{spread}*h_{name}({centre} + {spread}*u)")
    else:
        sheet.define(f"{letter}(u)", _without_sign(score) if _is_plain(score) else f"{name}'(u)/{name}(u)")


def _is_plain(score: Expr) -> bool:
    return score.count_ops() < 2 * SHORT and not score.has(sympy.re, sympy.im, sympy.Derivative, sympy.Piecewise)


def _without_sign(score: Expr) -> Expr:
    return score.replace(sympy.sign, lambda y: y / abs(y))


def _log_derivative(density: Distribution, order: int, point: Any) -> Any:
    with series_precision(ctx.prec, order + 2):
        series = density.log_series(arb_series([point, 1]))
    return arb.nan() if series is None else series[order] * math.factorial(order)


def _decimal(value: Fraction) -> str:
    return text(parse_term(f"{value * 10**30}e-30"))


def _density(sheet: Sheet, density: Distribution, name: str) -> None:
    if density.formula is None:
        sheet.define(f"{name}(u)", density.pdf(u))
        return
    shape, symbols = f"f_{name}", parts.constants(density, name)
    mass, centre, spread = symbols
    sheet.say(
        f"The formula `{shape}` has the mass `{mass}`, the mean `{centre}` and the standard deviation `{spread}`."
    )
    sheet.define(f"{shape}(u)", text(substitute(parsed(density.name), {"z": var("u")})))
    for symbol, number in zip(symbols, (density.mass, density.centre, density.spread), strict=True):
        if symbol.is_Symbol:
            sheet.give(symbol.name, partial(lambda number: constant(number, ctx.prec), number))
            sheet.show(symbol.name, number=sheet.value(symbol.name))
    sheet.define(f"{name}(u)", f"{spread}*{shape}({text(from_sympy(centre + spread * u))})/{mass}")


def phase(sheet: Sheet, asked: Request) -> None:
    noise = asked.model.noise
    sheet.begin("The likelihood as a Laplace integral (Lemma 1)")
    sheet.show("L_n", "integral(exp(n*F_n(z))*gamma(z + tau/sqrt(a)), z, -oo, oo)")
    sheet.define("c_a", LOADING)
    (level,) = ANY.phase.atoms(G)
    sheet.define("x", sympy.cancel(level.args[0] / LOADING) * c_a)
    sheet.define("F_n(z)", named(ANY.phase))
    sheet.define("m(i)", parts.power_mean(sympy.Symbol("i"), G(x), p(x)))
    for order in derivatives(asked.order):
        sheet.show(f"F_n{chr(39) * order}(z)", derivative(asked, order), *_closed(noise, order))


def derivative(asked: Request, order: int) -> Expr:
    """A derivative of F_n at z, as it is printed."""
    slope = parts.with_scores(parts.slope_in_x(order), *_scores(asked))
    return (-c_a) ** order * sympy.collect(slope.expand(), sorted(slope.atoms(parts.m), key=str), sympy.factor_terms)


def _scores(asked: Request) -> tuple[Expr, Expr]:
    return parts.score(asked.model.noise, "p"), parts.score(asked.model.factor, "gamma")


def _closed(noise: Distribution, order: int) -> list[Expr]:
    """A derivative of F_n in G alone, where the density is a polynomial in G, as the logistic's is."""
    if (height := _height(noise)) == P:
        return []
    density = height.subs(mean, 1 - u)
    slope = sympy.cancel(parts.power_mean(1, u, density))
    for _ in range(order - 1):
        slope = slope.diff(u) * density
    return [factored((-c_a) ** order * slope).subs(u, G(x))]


def peak(sheet: Sheet, asked: Request) -> None:
    noise, factor = asked.model.noise, asked.model.factor
    sheet.begin("The peak (Lemma 1), and the limit of Proposition 1")
    sheet.say("Let `q = G_inv(1 - Abar)`, the point at which `G(q) = 1 - Abar`.")
    if noise.inverse is None:
        if asked.mean:
            sheet.give("q", partial(enclosed_quantile, noise, sympy.Rational(1 - asked.mean)))
            sheet.show("q", number=sheet.value("q"))
        place = []
    else:
        sheet.define("q", quantile := noise.quantile(1 - mean))
        place = [] if noise.kinks else [named(ANY.peak).subs(q, quantile)]
    height = parts.height(noise)
    sheet.define("P", "p(q)", *([] if height is None else [height]))
    short = {P: _height(noise)}
    sheet.define("z_star", named(ANY.peak), *place)
    sheet.show("F_n(z_star)", ANY.peak_value)
    sheet.show("F_n''(z_star)", named(ANY.curvature), factored(named(ANY.curvature).subs(short)))
    for order in derivatives(asked.order)[2:]:
        if (value := sheet.value(derivative(asked, order), z="z_star")) is not None:
            sheet.show(f"F_n{chr(39) * order}(z_star)", number=value)
    sheet.say(
        "As `n` grows, `Abar` tends to `U`, where `a_star` is the true correlation. Then `log(L_n)/n` tends to"
        " `F_n(z_star)` at `Abar = U`, which is free of `a`."
    )
    sheet.show("U", ANY.limit_mean)

    sheet.begin("The Laplace constant (Proposition 2)")
    sheet.say("To first order, `L_n = exp(n*F_n(z_star))*C/sqrt(n)`. The term of equation 7 has `C` at `Abar = U`.")
    sheet.define("z_0", (sympy.Symbol("z_star") + CENTRE).subs(_threshold(asked)))
    sheet.define("A", -named(ANY.curvature))
    general = ANY.laplace_term.replace(gamma, lambda _: gamma(z_0)).subs(n, 1)
    explicit = parts.rooted(named(general)).subs(short)
    if factor.formula is None and factor.density.count_ops() < SHORT:
        explicit = explicit.replace(gamma, factor.pdf)
    sheet.define("C", "gamma(z_0)*sqrt(2*pi/A)", explicit)


def _height(noise: Distribution) -> Expr:
    """`P`, or its closed form where that is as plain as a name."""
    height = parts.height(noise)
    return height if height is not None and height.is_polynomial(mean) and not noise.kinks else P


def _threshold(asked: Request) -> dict[Expr, int]:
    return {tau: 0} if asked.tau == 0 else {}


def series(sheet: Sheet, asked: Request, coefficients: list[Any]) -> None:
    """`coefficients` are the values of the K_j, or empty."""
    sheet.begin("Further orders")
    tail = " + ".join(f"K_{j}/n^{j}".removesuffix("^1") for j in range(1, asked.order + 1))
    sheet.say("At a fixed `Abar`, where `p` is smooth near `q` and `gamma` near `z_0`:")
    sheet.show("L_n", f"exp(n*F_n(z_star))*C/sqrt(n)*(1 + {tail} + R_n)")
    sheet.say(f"The remainder `R_n` is of order `n^(-{asked.order + 1})`.")
    sheet.define("K_1", parts.first_coefficient(*_scores(asked), _height(asked.model.noise)))
    if asked.order > 1:
        sheet.say(
            "Let `f_i` be derivative `i` of `F_n` at `z_star`, and `g_i` that of `gamma(z)/gamma(z_0)` at `z_0`, each"
            " divided by `A^(i/2)`."
        )
    for j in range(2, asked.order + 1):
        if j == MAX_WRITTEN_ORDER + 1:
            sheet.say("In general, `K_j` is the mean, over a standard normal `t`, of the coefficient of `h^(2*j)` in")
            sheet.show(
                "H", "sum(g_i*(h*t)^i/factorial(i), i, 0, oo)*exp(sum(f_i*h^(i - 2)*t^i/factorial(i), i, 3, oo))"
            )
        written = [laplace_coefficient(j).subs(sympy.Symbol("g0"), 1)] if j <= MAX_WRITTEN_ORDER else []
        if written or coefficients:
            sheet.show(f"K_{j}", *written, number=coefficients[j] if coefficients else None)


def divergence(sheet: Sheet, asked: Request) -> None:
    factor = asked.model.factor
    sheet.begin("The bound on the divergence (Theorem 1)")
    (weight,) = ANY.mixing_density.atoms(gamma)
    top, bottom = (weight.subs(derivation.a, a).subs(_threshold(asked)) for a in (derivation.a1, derivation.a2))
    sheet.say(
        "For `a1 < a2` and every `n`, the Kullback-Leibler divergence between the laws of the bits is at most `D`,"
        " where `ell` is the supremum over `w` of"
    )
    sheet.show("r(w)", top / bottom)
    bound = None
    if factor.gaussian:
        sheet.define("ell", parts.normal_ell().subs(_threshold(asked)))
    elif asked.tau == 0 and factor.formula is None and factor.mode == 0:
        sheet.say("Since `gamma` falls away from 0 on each side, that is at `w = 0`.")
        sheet.define("ell", "1")
    elif asked.a1 and asked.a2 and asked.tau is not None:
        try:
            bound = searched_bound(asked)
        except PrecisionError as error:
            sheet.say(f"With these numbers {error}.")
        else:
            sheet.say("A numerical search gives")
            logarithm = bound - sheet.value(ANY.kl_bound.subs(derivation.ell, 1))
            # The search gives the logarithm to a relative error, so a huge ell would have no right digits.
            head, number = ("ell", logarithm.exp()) if logarithm < 100 else ("log(ell)", logarithm)
            sheet.show(head, number=number, digits=SEARCH_DIGITS)
    sheet.show("D", ANY.kl_bound, number=bound, digits=None if bound is None else SEARCH_DIGITS)


def searched_bound(asked: Request) -> Any:
    """The bound, with the `ell` that a search finds at the model's threshold."""
    assert asked.a1 and asked.a2
    (weight,) = ANY.mixing_density.atoms(gamma)
    values = {derivation.a1: sympy.Rational(asked.a1), derivation.a2: sympy.Rational(asked.a2)}
    line = weight.args[0].subs(tau, sympy.Rational(asked.model.tau))
    first, second = (line.subs(derivation.a, value) for value in values.values())
    slope = second.diff(derivation.w) / first.diff(derivation.w)
    shift = (second - slope * first).subs(derivation.w, 0)
    if not has_ell(asked.model.factor):
        raise PrecisionError("ell may be infinite, because the factor's density has a zero or an irregular tail")
    loadings = constant(ANY.kl_bound.subs(derivation.ell, 1).xreplace(values), 8192)
    return arb(largest_log_ratio(asked.model.factor, slope, shift)) + loadings
