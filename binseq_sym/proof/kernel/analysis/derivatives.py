"""The true derivative, from the rules of differentiation.

`differentiate` gives a formula that is defined only where each function in it is differentiable at its argument. The
chain rule then applies, so that formula is the derivative. A derivative of order k exists at a point only if the lower
ones exist near it, which is what a chain rule of higher order needs.
"""

from collections.abc import Sequence

from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import bind, body_at, canonical, defined, fresh, function, put
from binseq_sym.proof.language.terms import ONE, Term, make, num, subterms


def by_differentiation(term: Term, slopes: Sequence[Theorem] = ()) -> Theorem:
    """A derivative equals its formula, if that is defined. Each of `slopes` says: for all t, f'(t) = g(t)."""
    require(term.op == "derivative", "it is no derivative")
    x, (_, point, order) = fresh("t"), term.args
    body = body_at(term, x)
    require(
        not any(p.op == "guard" and x.value in p.free for p in subterms(body)), "it may be undefined near the point"
    )
    known = dict(filter(None, (named_slope(slope.conclusion) for slope in slopes)))
    value = put(canonical(differentiate(body, x.value, int(order.value), known)), {x.value: point})
    return derive(make("=", term, value), *slopes, owing=[defined(point), defined(value)], methods=["differentiation"])


def lower_order(theorem: Theorem, order: int) -> Theorem:
    """Where a derivative exists, so do those of lower order, and the function itself."""
    require(theorem.conclusion.op == "defined", "it does not say that something is defined")
    (term,) = theorem.conclusion.args
    require(term.op == "derivative" and 0 <= order <= term.args[2].value, "it is no derivative of a higher order")
    return derive(
        defined(term.with_args([*term.args[:2], num(order)]) if order else body_at(term, term.args[1])), theorem
    )


def named_slope(formula: Term) -> tuple[str, Term] | None:
    """The name f and the function g, if the formula says that f'(t) = g(t) for all t."""
    t, x = fresh("t"), fresh("t")
    equation = body_at(formula, t) if formula.op == "forall" else formula
    if formula.op == "forall" and equation.op == "=" and equation.args[0].op == "derivative":
        call = body_at(equation.args[0], x)
        if call.op == "app" and call.args[1:] == (x,) and equation.args[0] is bind("derivative", x, call, t, ONE):
            return call.args[0].value, function([t], equation.args[1])
    return None
