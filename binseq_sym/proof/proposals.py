"""sympy's guesses at antiderivatives, sums and limits. A guess proves nothing: `calculus` proves it or drops it."""

from functools import lru_cache

import sympy
from sympy.integrals.manualintegrate import manualintegrate

from binseq_sym.proof.bridge import from_sympy, to_sympy
from binseq_sym.proof.terms import OutOfReach, Term, subterms

# sympy has no budget of its own, so it is shown only small formulas.
MAX_PARTS = 40
MAX_EXPONENT = 16


@lru_cache(maxsize=256)
def propose(op: str, body: Term, positive: tuple[str, ...]) -> Term:
    """A guess at the integral of `body` in x, its sum up to x, or its limit at oo. `positive` names variables."""
    parts = list(subterms(body))
    exponents = subterms(*(part.args[1] for part in parts if part.op == "pow"))
    if len(parts) > MAX_PARTS or any(e.op == "pow" or (e.op == "num" and e.value > MAX_EXPONENT) for e in exponents):
        raise OutOfReach("it is too large for sympy")
    signed = {sympy.Symbol(name, real=True): sympy.Symbol(name, positive=True) for name in positive}
    expression, x = to_sympy(body).xreplace(signed), sympy.Symbol("x", real=True)
    try:
        if op == "sum":
            index = sympy.Dummy(integer=True)
            found = sympy.summation(expression.subs(x, index), (index, 1, x))
            found = found.replace(sympy.Piecewise, lambda *cases: cases[-1][0])
        elif op == "limit":
            found = sympy.limit(expression.subs(x, far := sympy.Dummy(positive=True)), far, sympy.oo)
        else:
            # sympy knows a Gaussian only when its exponent is written out as a polynomial.
            found = manualintegrate(expression.replace(sympy.exp, lambda e: sympy.exp(e.expand().collect(x))), x)
        if found.has(sympy.Integral, sympy.Sum):
            raise ValueError("it is unevaluated")
        return from_sympy(found)
    except Exception as error:  # sympy fails in many ways, and a guess may always be declined
        raise OutOfReach("sympy proposed no closed form") from error
