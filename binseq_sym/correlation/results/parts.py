"""The named parts of the results, derived by sympy from `Derivation` and from the two densities."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import sympy
from sympy import Expr, log, sqrt

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.correlation.symbolic import derivation
from binseq_sym.correlation.symbolic.derivation import G, G_inv, a, factored, mean, p, u, z
from binseq_sym.correlation.symbolic.laplace import laplace_coefficient
from binseq_sym.distributions.formula.validation import parsed
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.sympy_terms import sympy_function, to_sympy
from binseq_sym.proof.language.terms import OutOfReach, Term, make, rebuild

ANY = derivation.Derivation()
c_a, x, q, P, A, z_0 = sympy.symbols("c_a x q P A z_0", real=True)
s, v, m = (sympy_function(Abstract(name)) for name in "svm")
"""The logarithmic derivatives of p and of gamma; and the mean i-th power of those of G and 1 - G."""
SHORT = 30
"""A closed form with more operations than this keeps its name."""


def named(formula: Expr) -> Expr:
    """One of `Derivation`'s formulas, in the names of its parts."""
    return formula.replace(G_inv, lambda _: q).subs(p(q), P).replace(G, lambda _: G(x))


def power_mean(i: Any, below: Expr, density: Expr) -> Expr:
    """m(i), where G and p have these values."""
    return (1 - mean) * (density / below) ** i + mean * (-density / (1 - below)) ** i


@cache
def slope_in_x(order: int) -> Expr:
    """A derivative of F_n in x = -c_a z. It is linear in the m(i), since p/G and -p/(1 - G) solve r' = r(s - r)."""
    if order == 1:
        return m(1)
    last = slope_in_x(order - 1)
    moved = (last.coeff(m(i)).diff(x) * m(i) + last.coeff(m(i)) * i * (s(x) * m(i) - m(i + 1)) for i in range(1, order))
    return sympy.collect(sympy.Add(*moved).expand(), [m(i) for i in range(1, order + 1)])


@cache
def weight_slope(order: int) -> Expr:
    """A derivative of gamma at z_0, over gamma."""
    return sympy.expand(weight_slope(order - 1).diff(z_0) + v(z_0) * weight_slope(order - 1)) if order else sympy.S.One


def first_coefficient(noise_score: Expr, factor_score: Expr, height: Expr) -> Expr:
    """K_1 in closed form. `height` is `P`, or what it stands for."""
    width = sympy.Symbol("width", positive=True)
    at_peak = {m(i): power_mean(i, 1 - mean, P) for i in range(1, 5)}
    curvature = c_a**2 * sympy.factor(slope_in_x(2).xreplace(at_peak))
    values = {f"f{j}": (-c_a * width) ** j * slope_in_x(j).xreplace(at_peak).subs(x, q) for j in (3, 4)}
    values |= {f"g{j}": width**j * weight_slope(j) for j in range(3)}
    total = laplace_coefficient(1).xreplace({sympy.Symbol(name): value for name, value in values.items()})
    total = sympy.expand_mul(with_scores(total, noise_score, factor_score))
    total = total.subs(width, sqrt(-1 / curvature)).subs(P, height)
    # What depends on the mean alone is gathered and factored.
    groups: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(total.expand()):
        number, rest = sympy.factor(term).as_independent(*term.free_symbols - {mean}, as_Add=False)
        groups[rest] = groups.get(rest, 0) + number
    shared: dict[Expr, Expr] = {}
    for rest, number in groups.items():
        weight, common = factored(number).as_independent(mean, as_Add=False)
        shared[common] = shared.get(common, 0) + weight * rest
    return sympy.Add(*(common * sympy.factor_terms(rest) for common, rest in shared.items()))


def with_scores(formula: Expr, noise_score: Expr, factor_score: Expr) -> Expr:
    """`formula`, with each score and its derivatives written out if it is linear in `u`."""
    for function, score in ((s, noise_score), (v, factor_score)):
        if score.is_polynomial(u) and score.diff(u, 2) == 0 and score.free_symbols == {u}:
            for call in formula.atoms(sympy.Function):
                name = getattr(call, "abstract", Abstract("")).name
                if name.rstrip("'") == function.abstract.name:
                    formula = formula.xreplace({call: score.diff(u, len(name) - 1).subs(u, call.args[0])})
    return formula


def height(noise: Distribution) -> Expr | None:
    """P = p(q) as an elementary function of the mean, if it is one. It is 1 over the slope of the quantile."""
    if noise.inverse is None or noise.inverse.has(sympy.erfinv):
        return None
    slope = noise.quantile(1 - mean).diff(mean)
    cases = sympy.piecewise_fold(slope).args if slope.has(sympy.Piecewise) else [(slope, True)]
    return sympy.Piecewise(*((factored(-1 / case), condition) for case, condition in cases))


def rooted(formula: Expr) -> Expr:
    """With each root of a product of positive parts taken part by part."""
    positive = sympy.Dummy(positive=True)
    return sympy.powdenest(sympy.expand_power_base(formula.subs(P, positive), force=True), force=True).subs(positive, P)


def constants(density: Distribution, suffix: str) -> tuple[Expr, Expr, Expr]:
    """Symbols for a formula's mass, mean and standard deviation. A mean that is a fraction needs none."""
    mass, centre, spread = sympy.symbols(f"M_{suffix} mu_{suffix} sigma_{suffix}", real=True)
    return mass, density.centre if density.centre.is_Rational else centre, spread


@lru_cache(maxsize=64)
def score(density: Distribution, suffix: str) -> Expr:
    """The derivative at `u` of the density's logarithm, off its kinks."""
    if density.formula is None:
        slope = factored(sympy.expand_log(log(density.density), force=True).diff(X)).subs(X, u)
        return min(slope, sympy.simplify(slope), key=sympy.count_ops)
    _, centre, spread = constants(density, suffix)
    return spread * unscaled_score(density).subs(X, centre + spread * u)


@lru_cache(maxsize=64)
def unscaled_score(density: Distribution) -> Expr:
    """The derivative at `X` of the logarithm of a user's formula."""
    factors = sympy.Mul.make_args(_as_typed(density))
    return sympy.factor_terms(sympy.Add(*(sympy.powsimp(part.diff(X) / part) for part in factors)))


def _as_typed(density: Distribution) -> Expr:
    """A user's formula with its hyperbolic and normal functions, which `shape` has as exp and erf."""

    def kept(part: Term) -> Term:
        familiar = part.op == "call" and part.value.name in ("sinh", "cosh", "tanh", "Phi", "erfc")
        return make("call", *part.args, value=replace(part.value, rewrite=None)) if familiar else part

    try:
        return to_sympy(rebuild(parsed(density.name), kept)).subs(z, X)
    except OutOfReach:  # it has an `if`
        return density.shape


def normal_ell() -> Expr:
    """The least ell for a normal factor. The logarithm of the ratio is a parabola in w, and this is its top."""
    roots = sympy.symbols("r1 r2", positive=True)  # of 1 - a1 and 1 - a2
    (weight,) = ANY.mixing_density.atoms(derivation.gamma)
    first, second = (weight.args[0].subs(sqrt(1 - a), root).subs(a, 1 - root**2) for root in roots)
    parabola = sympy.together(second**2 / 2 - first**2 / 2)
    (top,) = sympy.solve(parabola.diff(derivation.w), derivation.w)
    height = sympy.factor(parabola.subs(derivation.w, top))
    return sympy.exp(height.subs({roots[0]: sqrt(1 - derivation.a1), roots[1]: sqrt(1 - derivation.a2)}))
