"""The density paper's model as hypotheses and definitions for a `Claim`, each written once.

Z[1], Z[2], ... are the bits of a sequence whose law is the reference measure, so an integral against that measure is a
mean over Z. A finite reference measure is taken to have the total mass 1, which rescales f and its estimate alike.
X[i, j] is bit j of sequence i of the sample, and x[j] is bit j of the point at which the density is estimated.
"""


def bits(name: str) -> str:
    """That the family of this name is a binary sequence, as a formula.

    Parameters
    ----------
    name : str
        The family, such as "x".

    Returns
    -------
    str
        The hypothesis.
    """
    return f"forall j in 1..oo: {name}[j] = 0 or {name}[j] = 1"


def near(depth: str, bound: str) -> str:
    """That abs(f(y) - f(x)) meets a bound, for all y that share their first bits with x.

    Parameters
    ----------
    depth : str
        How many bits they share, as a formula.
    bound : str
        A relation and its right side, such as "< epsilon".

    Returns
    -------
    str
        The hypothesis.
    """
    return f"forall y[]: ({bits('y')}) and y[1..{depth}] = x[1..{depth}] implies abs(f(y[1..oo]) - f_x) {bound}"


#: The sequence Z has the reference law.
REFERENCE = ["forall j in 1..oo: random(Z[j])", bits("Z")]
#: The reference law is that of a fair coin.
FAIR = ["iid(Z)", "Z[1] ~ Bernoulli(1/2)"]
#: The cells of the point x have positive reference mass. The paper asks that of every cylinder.
POINT = [bits("x"), "forall k in 1..oo: lambda[k] > 0"]
#: The function f of a sequence is integrable against the reference law.
INTEGRABLE = ["function(f)", "integrable(f_Z)"]
#: Section 3.4: f is continuous at x.
CONTINUOUS = [f"forall epsilon > 0: exists s in 1..oo: {near('s', '< epsilon')}"]
#: The sequences of the sample are binary, and i.i.d., which is to say that their first k bits are, for every k.
SAMPLE = [
    "forall i, j in 1..oo: random(X[i, j])",
    "forall i, j in 1..oo: X[i, j] = 0 or X[i, j] = 1",
    "forall k in 1..oo: iid(prefix(k))",
]
#: Their law has the density f: it gives each cylinder the integral of f over it.
DENSITY = ["forall k in 1..oo: forall y[]: P[X[1, 1..k] = y[1..k]] = E[f_Z*indicator(Z[1..k] = y[1..k])]"]
#: All that the paper assumes from Section 4 on, at a point of continuity.
MODEL = [*REFERENCE, *POINT, *INTEGRABLE, *CONTINUOUS, *SAMPLE, *DENSITY]

#: The density at x and at Z; the reference mass of the cell of x at depth k, and the average of f over that cell.
CELLS = {
    "f_x": "f(x[1..oo])",
    "f_Z": "f(Z[1..oo])",
    "lambda[k]": "P[Z[1..k] = x[1..k]]",
    "fbar[k]": "E[f_Z*indicator(Z[1..k] = x[1..k])]/lambda[k]",
}
#: The chance that a sequence of the sample lies in that cell, how many of the first N do, and the histogram (4.1) at x.
HISTOGRAM = CELLS | {
    "prefix(k)[i]": "X[i, 1..k]",
    "mu[k]": "P[X[1, 1..k] = x[1..k]]",
    "count(N, k)": "sum(indicator(X[i, 1..k] = x[1..k]), i, 1, N)",
    "fhat(N, k)": "count(N, k)/(N*lambda[k])",
}


def example(*names: str) -> list[str | dict[str, str | int]]:
    """A case of the model: each sequence repeats one toss of a coin, the density is 1, and x is all ones.

    Parameters
    ----------
    *names : str
        Those of "Z", "X", "x" and "f" that the claim speaks of. By default, all.

    Returns
    -------
    list
        The `example` of a `Claim`.
    """
    values: dict[str, str | int] = {"Z[j]": "U[1]", "X[i, j]": "U[i]", "x[j]": 1, "f(t)": 1}
    return ["iid(U)", "U[1] ~ Bernoulli(1/2)", {head: values[head] for head in values if head[0] in names or not names}]


#: The j-th binary digit of a number, by Rademacher's function, and the uniform density.
DIGITS = {"digit(u, j)": "indicator(sin(2^j*pi*u) < 0)", "flat(t)": "indicator(0 < t < 1)"}
#: A case of the model with the fair coin as both laws. Each sequence is the digits of a uniform number.
TOSSES = [
    "iid(U)",
    "U[1] ~ Density(flat)",
    {"Z[j]": "digit(U[1], j)", "X[i, j]": "digit(U[i], j)", "x[j]": 1, "f(t)": 1},
]
