"""A density far out, without the terms that no longer count there.

Off the real line such a term may be huge, as exp(-exp(x)) is, which would force narrow panels all the way out.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import arb, ctx
from sympy import Add, Expr, log

from binseq_sym.numeric.formula.evaluate import X, constant
from binseq_sym.numeric.formula.formula_rays import FormulaRay
from binseq_sym.numeric.formula.local_forms import LocalForm, local_form
from binseq_sym.numeric.rays import Unbounded


@lru_cache(maxsize=512)
def dominant_form(density: Expr, side: int, octaves: int, bits: int) -> tuple[LocalForm, Any] | None:
    """A shorter form of log `density` for real x with `side` x >= 2^`octaves`, and a bound on its error.

    Only terms below 2^-`bits` of their sum are left out. None if there is no such term.

    >>> from sympy import exp
    >>> dominant_form(exp(-exp(X)) + X**-4, 1, 5, 100)[0].formula
    -4*log(x)
    """
    logarithm, sums = _sums(density, side, octaves)
    error, shorter = arb(0), {}
    for call, power, sizes in sums:
        if slight := {term: size for term, size in sizes.items() if size < arb((1, -bits))}:
            # The sum moves by under a half of itself, and so its logarithm by under twice that share.
            error += 2 * power * sum(slight.values())
            shorter[call] = log(call.args[0] - Add(*slight))
    if not (shorter and error < 2**-20):
        return None
    kept = Add(*(power * shorter.get(call, call) for power, call in map(_split, Add.make_args(logarithm))))
    return LocalForm(kept.xreplace({X: side * X})), error.upper()


def _split(term: Expr) -> tuple[Expr, Expr]:
    return term.as_independent(X, as_Add=False)


@lru_cache(maxsize=512)
def _sums(density: Expr, side: int, octaves: int) -> tuple[Expr, list[tuple[Expr, Any, dict[Expr, Any]]]]:
    """The logarithm on the ray. Then, for each c log(sum) in it: the log, |c|, and a bound on each term's share."""
    sums = []
    with ctx.workprec(128 + 4 * octaves):
        ray = FormulaRay(octaves)
        logarithm = local_form(density.xreplace({X: side * X}), ray.start).formula
        with suppress(Unbounded):
            ray.growth(logarithm)
            for power, call in map(_split, Add.make_args(logarithm)):
                if call.func is log and call.args[0].is_Add and (least := ray.values(call.args[0])[0]) > 0:
                    sizes = {term: arb.union(*ray.values(term)).abs_upper() / least for term in call.args[0].args}
                    sums.append((call, abs(constant(power, 64)).upper(), sizes))
    return logarithm, sums
