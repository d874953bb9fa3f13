"""sympy's guesses at antiderivatives, sums and limits. A guess proves nothing: `calculus` proves it or drops it."""

import sys
from collections.abc import Callable
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import count
from types import FrameType

import sympy
from sympy.integrals.manualintegrate import manualintegrate

from binseq_sym.proof.language.sympy_terms import from_sympy, to_sympy
from binseq_sym.proof.language.terms import OutOfReach, Term, subterms

# sympy has no budget of its own, so it is shown only small formulas, and its calls are counted.
MAX_PARTS = 40
MAX_CALLS = 2_500_000  # a few seconds; what is in sympy's cache costs none, which can only add a proposal
MAX_EXPONENT = 16


@lru_cache(maxsize=256)
def propose(op: str, body: Term, positive: tuple[str, ...]) -> Term:
    """A guess at the integral of `body` in x, its sum up to x, or its limit at oo. `positive` names variables."""
    parts = list(subterms(body))
    exponents = subterms(*(part.args[1] for part in parts if part.op == "pow"))
    if len(parts) > MAX_PARTS or any(e.op == "pow" or (e.op == "num" and e.value > MAX_EXPONENT) for e in exponents):
        raise OutOfReach("it is too large for sympy")
    tracer = sys.gettrace()
    signed = {sympy.Symbol(name, real=True): sympy.Symbol(name, positive=True) for name in positive}
    expression, x = to_sympy(body).xreplace(signed), sympy.Symbol("x", real=True)
    try:
        sys.settrace(_countdown())
        if op == "sum":
            index = sympy.Dummy(integer=True)
            found = sympy.summation(expression.subs(x, index), (index, 1, x))
            found = found.replace(sympy.Piecewise, lambda *cases: cases[-1][0])
        elif op == "limit":
            found = sympy.limit(expression.subs(x, far := sympy.Dummy(positive=True)), far, sympy.oo)
        else:
            # sympy knows a Gaussian only when its exponent is written out as a polynomial.
            plain = expression.replace(sympy.exp, lambda e: sympy.exp(e.expand().collect(x)))
            found = _gaussian_moment(plain, x) or manualintegrate(plain, x)
        if found.has(sympy.Integral, sympy.Sum):
            raise ValueError("it is unevaluated")
        return from_sympy(found)
    except (Exception, _TooLong) as error:  # sympy fails in many ways, and a guess may always be declined
        raise OutOfReach("sympy proposed no closed form") from error
    finally:
        sys.settrace(tracer)


class _TooLong(BaseException):
    """Not an `Exception`, which sympy would catch."""


def _countdown() -> Callable[..., None]:
    """A tracer that stops sympy after a fixed number of calls. A profiler would displace the caller's for good."""
    events = count()

    def tick(frame: FrameType, *_: object) -> None:
        # A generator may be closing as it is discarded. Python would then drop the exception, and the tracer too.
        if next(events) > MAX_CALLS and not frame.f_code.co_flags & CO_GENERATOR:
            raise _TooLong

    return tick


def _gaussian_moment(expression: sympy.Expr, x: sympy.Symbol) -> sympy.Expr | None:
    """The integral of a polynomial times exp(quadratic), by parts from the top degree down; else None."""
    bells = [bell for bell in expression.atoms(sympy.exp) if bell.has(x)]
    exponent, rest = (
        (bells[0].args[0].as_poly(x), (expression / bells[0]).as_poly(x)) if len(bells) == 1 else (None,) * 2
    )
    if exponent is None or rest is None or exponent.degree() != 2:
        return None
    found = sympy.S.Zero
    while rest.degree() > 0:
        piece = rest.LC() * x ** (rest.degree() - 1) / (2 * exponent.LC())
        found += piece
        rest = (rest.as_expr() - piece.diff(x) - piece * exponent.diff(x).as_expr()).expand().as_poly(x)
    return found * bells[0] + rest.as_expr() * manualintegrate(bells[0], x)
