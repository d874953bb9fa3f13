"""The paper's G, p and gamma when no density is named: functions known only by their properties.

The second example of each is lopsided, so that a formula which holds only for symmetric densities is caught.
"""

from binseq_sym.proof.language.abstract import Abstract

_NOISE = "`G` is a distribution function with a positive density `p`, and has any derivatives that are taken"

NOISE_DENSITY = Abstract(
    "p", facts=("y > 0",), examples=("phi(u)", "exp(-u - exp(-u))"), continuous=True, meaning=_NOISE
)
NOISE_CDF = Abstract(
    "G",
    facts=("0 < y < 1",),
    increasing=True,
    density=NOISE_DENSITY,
    examples=("Phi(u)", "exp(-exp(-u))"),
    continuous=True,
    meaning=_NOISE,
)
NOISE_QUANTILE = Abstract(
    "G_inv",
    domain=("0 < u < 1",),
    increasing=True,
    inverts=NOISE_CDF,
    examples=("sqrt(2)*erfinv(2*u - 1)", "-log(-log(u))"),
    continuous=True,
    meaning=_NOISE,
)
FACTOR_DENSITY = Abstract(
    "gamma",
    facts=("y > 0",),
    examples=("phi(u)", "2*exp(u)/(1 + exp(u))^3"),
    continuous=True,
    meaning="`gamma` is a positive, continuous density",
)
