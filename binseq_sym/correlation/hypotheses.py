"""The paper's model and conditions as hypotheses for a `Claim`, each written once.

The paper also gives the noise and the factor mean 0 and variance 1. Only (3) needs that, so it is kept apart.
"""

from typing import Any

from binseq_sym.correlation.symbolic.derivation import Derivation
from binseq_sym.proof.language.abstract import Abstract

#: Model (4): i.i.d. noises with density p and distribution function G, and an independent factor with density gamma.
#: We read "supported on the whole line" as a positive density.
MODEL = [
    "iid(Y)",
    "Y[1] ~ Density(p)",
    "Y ~ Density(gamma)",
    "independent(Y, Y[1..oo])",
    "positive(p)",
    "positive(gamma)",
    "function(G)",
    "forall t: G(t) = P[Y[1] <= t]",
]
#: The noise and the factor have mean 0 and variance 1.
STANDARD = ["E[Y] = E[Y[1]] = 0", "E[Y^2] = E[Y[1]^2] = 1"]
#: The latent variables and the bits at the correlation a, and the number of ones in a word of n bits.
BITS = {
    "X(a)[i]": "sqrt(1 - a)*Y[i] + sqrt(a)*Y",
    "A(a)[i]": "indicator(X(a)[i] > tau)",
    "ones(w)": "sum(w[i], i, 1, n)",
}
#: An example of the model: normal noise and a normal factor.
NORMAL = {"p(t)": "phi(t)", "G(t)": "Phi(t)", "gamma(t)": "phi(t)"}

#: The function G_inv inverts G; and that function for normal noise.
QUANTILE = ["function(G_inv)", "forall 0 < u < 1: G(G_inv(u)) = u"]
NORMAL_QUANTILE = {"G_inv(u)": "if(abs(2*u - 1) < 1, sqrt(2)*erfinv(2*u - 1), 0)"}

#: What the likelihood (5) needs of the model, with no random variable in it; and the same example.
DENSITIES = ["function(G)", "forall t: 0 < G(t) < 1", "positive(gamma)", "integral(gamma(z), z, -oo, oo) = 1"]
NORMAL_DENSITIES = {name: NORMAL[name] for name in ("G(t)", "gamma(t)")}
#: The noise's threshold when the factor is z, and the integral (5) for k ones in n bits.
LIKELIHOOD = {
    "x(a, z)": "(tau - sqrt(a)*z)/sqrt(1 - a)",
    "L(a, k)": "integral((1 - G(x(a, z)))^k*G(x(a, z))^(n - k)*gamma(z), z, -oo, oo)",
}

#: The observed number of ones and mean bit; the noise's threshold at the true factor; and the mean's limit (18).
SAMPLE = BITS | {
    "k": "sum(A(a_star)[i], i, 1, n)",
    "Abar": "k/n",
    "x_Y": "(tau - sqrt(a_star)*Y)/sqrt(1 - a_star)",
    "U": "1 - G(x_Y)",
}
#: The term of (7), as printed.
TERM = {
    "y(a)": "sqrt((1 - a)*a_star/((1 - a_star)*a))*Y + (sqrt(1 - a_star) - sqrt(1 - a))/sqrt(a*(1 - a_star))*tau",
    "P_n": "sqrt(1 - a)*gamma(y(a))/sqrt(a)*sqrt(2*pi*(1 - G(x_Y))*G(x_Y)/(n*p(x_Y)^2))",
}

#: The factor's density has a derivative, which is bounded by L_gamma.
CONDITION_A = ["forall t: abs(gamma'(t)) <= L_gamma"]
#: The third derivatives of log G and log(1 - G) exist, and are bounded by B. That gives G three derivatives too.
CONDITION_B = [
    "differentiable(G, 3)",
    "forall t: abs(diff(log(G(t)), t, 3)) <= B and abs(diff(log(1 - G(t)), t, 3)) <= B",
]
#: The same on an interval alone, where p is the slope of G. It is all that Proposition 2 needs of Condition B.
SMOOTH = [
    "B > 0",
    "forall t_1 <= t <= t_2: G'(t) = p(t) and defined(G'''(t))"
    " and abs(diff(log(G(t)), t, 3)) <= B and abs(diff(log(1 - G(t)), t, 3)) <= B",
]
#: An interval for those bounds, about the place to which the peak tends. Its half-width r may depend on the factor.
WINDOW = {"t_1": "x_Y - r(Y)", "t_2": "x_Y + r(Y)"}
#: The model, the quantile function and the two correlations. The density p is its continuous version.
SETTING = [*MODEL, *QUANTILE, "continuous(p)", "0 < a < 1", "0 < a_star < 1"]
#: An example of Conditions A and B, with the quantile function: a logistic noise and a normal factor.
LOGISTIC = {
    "G(t)": "1/(1 + exp(-t))",
    "p(t)": "exp(-t)/(1 + exp(-t))^2",
    "G_inv(u)": "if(0 < u and u < 1, log(u/(1 - u)), 0)",
    "gamma(t)": "phi(t)",
    "L_gamma": 1,
    "B": 1,
}
#: The factor's density is continuous, and a narrower copy of it has tails that are no heavier than a wider one's.
CONDITION_C = [
    "continuous(gamma)",
    "forall b1, b2, c1, c2: 0 < b2 < b1 implies"
    " exists M, Z: forall z: abs(z) > Z implies gamma(b1*z + c1) <= M*gamma(b2*z + c2)",
]


def formulas(derived: Derivation) -> dict[str, Any]:
    """The derived formulas, for a claim whose own hypotheses say all that is known of G, p and gamma.

    Parameters
    ----------
    derived : Derivation
        The formulas that sympy derived.

    Returns
    -------
    dict
        Its `names`, without the abstract functions, which would bring hypotheses of their own.
    """
    return {name: formula for name, formula in derived.names.items() if not isinstance(formula, Abstract)}


def scaled(derived: Derivation) -> dict[str, Any]:
    """The likelihood (5) as `L_n`, and the left side of (7) as `S_n`.

    Parameters
    ----------
    derived : Derivation
        The formulas that sympy derived.

    Returns
    -------
    dict
        Those two, and the `formulas` that they are made of.
    """
    return formulas(derived) | {"L_n": derived.likelihood, "S_n": "L_n*exp(-n*F_n(z_star))"}
