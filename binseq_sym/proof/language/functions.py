"""All that the checker believes about each function: with z3 and Arb, the trusted base of every proof.

Entries are in the statement language, with argument u (and v) and value y. The tests hold each against numerics.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import methodcaller
from typing import Any

from flint import arb

from binseq_sym.numeric.arbs import erfc, normal_cdf


@dataclass(frozen=True, eq=False)
class Function:
    """A real function, continuous on its domain."""

    name: str
    ball: Callable[..., Any] | None = None  # its enclosure; by default, that of `rewrite`
    rewrite: str | None = None  # its value in more basic functions, for algebra
    derivative: str | None = None  # undefined wherever the function is not smooth
    domain: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()  # its range
    bounds: tuple[str, ...] = ()  # further facts, tried only when the range is not enough
    increasing: bool = False  # strictly
    decreasing: bool = False  # strictly
    bend: int = 0  # 1 if it is convex, and -1 if it is concave
    anchor: tuple[int, int] | None = None  # one exact (u, y)
    odd: bool = False
    inverts: "Function | None" = None  # f(y) = u, and y is the only such point in the range
    ends: tuple[str | None, str | None] = (None, None)  # limits at -oo and oo
    meromorphic: bool = False  # so `ball` may be given complex balls
    arity: int = 1


def _meromorphic(name: str, **entries: Any) -> Function:
    return Function(name, methodcaller(name.lower()), meromorphic=True, **entries)


_REDHEFFER = "y*u*(pi^2 + u^2) >= u^2*(pi^2 - u^2)"  # Redheffer's inequality, which gives sin its sign up to pi
_RISES_THROUGH_ZERO: dict[str, Any] = {"increasing": True, "anchor": (0, 0), "odd": True}

EXP = _meromorphic(
    "exp",
    derivative="exp(u)",
    facts=("y > 0",),
    bounds=("y >= 1 + u", "y*(1 - u) <= 1"),
    increasing=True,
    anchor=(0, 1),
    ends=("0", "oo"),
)
LOG = Function("log", methodcaller("log"), derivative="1/u", domain=("u > 0",), ends=(None, "oo"))
ABS = Function("abs", abs, derivative="u/abs(u)", ends=("oo", "oo"))
SIN = _meromorphic(
    "sin", derivative="cos(u)", facts=("-1 <= y <= 1",), bounds=("y^2 <= u^2", _REDHEFFER), anchor=(0, 0), odd=True
)
COS = _meromorphic("cos", derivative="-sin(u)", bounds=("y >= 1 - u^2/2",), anchor=(0, 1))
ERF = _meromorphic(
    "erf", derivative="2*exp(-u^2)/sqrt(pi)", facts=("-1 < y < 1",), ends=("-1", "1"), **_RISES_THROUGH_ZERO
)
GAMMA = _meromorphic("Gamma", domain=("u > 0",), facts=("y > 0",), anchor=(1, 1), ends=(None, "oo"))

BUILTINS = {
    function.name: function
    for function in (
        *(EXP, LOG, ABS, SIN, COS, ERF, GAMMA),
        Function("sqrt", rewrite="u^(1/2)"),
        Function("tan", rewrite="sin(u)/cos(u)"),
        Function(
            "asin",
            methodcaller("asin"),
            derivative="1/sqrt(1 - u^2)",
            domain=("-1 <= u <= 1",),
            facts=("-pi/2 <= y <= pi/2",),
            inverts=SIN,
            **_RISES_THROUGH_ZERO,
        ),
        Function("acos", rewrite="pi/2 - asin(u)"),
        Function(
            "atan",
            methodcaller("atan"),
            derivative="1/(1 + u^2)",
            facts=("-pi/2 < y < pi/2",),
            bounds=("y^2 <= u^2",),
            ends=("-pi/2", "pi/2"),
            **_RISES_THROUGH_ZERO,
        ),
        _meromorphic("sinh", rewrite="(exp(u) - exp(-u))/2"),
        _meromorphic("cosh", rewrite="(exp(u) + exp(-u))/2"),
        _meromorphic("tanh", rewrite="1 - 2/(exp(2*u) + 1)"),
        Function("erfc", erfc, rewrite="1 - erf(u)", meromorphic=True),
        Function(
            "erfinv",
            methodcaller("erfinv"),
            derivative="sqrt(pi)*exp(erfinv(u)^2)/2",
            domain=("-1 < u < 1",),
            inverts=ERF,
            **_RISES_THROUGH_ZERO,
        ),
        Function("Phi", normal_cdf, rewrite="(1 + erf(u/sqrt(2)))/2", meromorphic=True),
        Function("phi", rewrite="exp(-u^2/2)/sqrt(2*pi)"),
        Function("factorial", rewrite="Gamma(u + 1)"),
        Function("binomial", rewrite="Gamma(u + 1)/(Gamma(v + 1)*Gamma(u - v + 1))", arity=2),
        Function("min", arb.min, rewrite="(u + v - abs(u - v))/2", arity=2),
        Function("max", arb.max, rewrite="(u + v + abs(u - v))/2", arity=2),
    )
}
