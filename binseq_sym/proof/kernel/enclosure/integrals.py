"""Enclosures of integrals, by Arb's rigorous quadrature, with a proved bound at each infinite or singular end."""

from collections.abc import Callable
from typing import Any

from flint import acb, arb, ctx, fmpq

from binseq_sym.proof.kernel.enclosure.ray_bounds import Tail
from binseq_sym.proof.language.terms import InsufficientPrecision, OutOfReach, Term, Undefined

MAX_NODES = 12_000  # of one piece
MAX_BITS = 400
CUTS = (3, 4, 5, 6, 8, 12, 20, 40, 80, 160)  # values of log t at which a tail may start
Value = Callable[[Term, Any, bool], Any]  # of a term at a value of the variable; if asked, only where holomorphic


def integrate(term: Term, low: Any, high: Any, value: Value) -> list[Any]:
    """Balls that add up to the integral. An infinite end is None. Raises `InsufficientPrecision` if it fails."""
    if ctx.prec > MAX_BITS:
        raise InsufficientPrecision
    body, bits = term.args[0], ctx.prec

    def piece(path: Callable[[Any], tuple[Any, Any]], start: Any, stop: Any) -> Any:
        nodes = 0
        stopped: list[BaseException] = []  # an exception cannot pass through Arb

        def integrand(u: Any, analytic: bool) -> Any:
            nonlocal nodes
            nodes += 1
            if nodes > MAX_NODES or stopped:
                return acb("nan")
            # Unless Arb asks about a complex neighbourhood, it is on the real line, where balls are tighter.
            x, jacobian = path(u if analytic else u.real)
            try:
                return acb(value(body, x, analytic)) * jacobian
            except BaseException as error:
                stopped.extend([] if isinstance(error, InsufficientPrecision | Undefined) else [error])
                return acb("nan")

        tolerance = arb(2) ** (8 - bits)
        # The tolerance is relative. Arb would never be content with an integrand of 0 if the absolute one were 0.
        options = {"rel_tol": tolerance, "abs_tol": arb(2) ** -(10**9), "use_heap": True}
        options |= {"eval_limit": MAX_NODES * 3 // 4, "depth_limit": MAX_NODES // 4}
        ball = acb.integral(integrand, acb(start), acb(stop), **options).real
        if stopped:
            raise stopped[0]
        if not ball.is_finite():
            raise InsufficientPrecision
        return ball

    def regular(end: Any) -> bool:
        try:
            return end is not None and acb(value(body, arb(end) + arb(0, 2.0**-bits), False)).is_finite()
        except (InsufficientPrecision, Undefined):
            return False

    def half(end: Any, inward: int, middle: Any) -> list[Any]:
        """From the end to the middle, counted with increasing x."""
        if regular(end):
            return [inward * piece(lambda x: (x, 1), end, middle)]
        side = -inward if end is None else inward

        def outward(u: Any) -> tuple[Any, Any]:
            """In u = log t the end is at infinity, and every scale gets the same length."""
            size = (u if end is None else -u).exp()
            return (side * size if end is None else end + side * size), size

        with ctx.workprec(bits if end is None else 2 * bits + 20):
            pieces: list[Any]
            if end is not None:
                pieces, start = [], -abs(arb(middle - end)).log()
            elif arb(side * middle) > 1:
                pieces, start = [], arb(side * middle).log()
            else:
                pieces, start = [inward * piece(lambda x: (x, 1), side, middle)], arb(0)
            # The tail starts as soon as its bound is good enough: balls are poor at a function as steep as exp(exp(u)).
            for far in [*(cut for cut in CUTS if start < cut < bits), bits]:
                try:
                    tail = Tail(term.value, end, side, arb(far).exp(), lambda part, x: value(part, x, False))
                    last = tail.integral(body)
                except (OutOfReach, Undefined, InsufficientPrecision):
                    continue
                pieces.append(piece(outward, start, start := far))
                if far == bits or last.rad() < abs(sum(pieces, last)) * arb(2) ** (12 - bits):
                    return [*pieces, last]
        raise InsufficientPrecision

    if low is None or high is None:
        middle = fmpq(1, 7) if low is high else high - 1 if low is None else low + 1
    elif arb(high - low) < 0:
        return [-ball for ball in integrate(term, high, low, value)]
    elif arb(high - low) > 0 or (regular(low) and regular(high)):
        # Off centre, so that the pieces of an odd integrand show its size.
        middle = low + (high - low) * fmpq(3, 7)
    else:
        raise InsufficientPrecision
    return half(low, 1, middle) + half(high, -1, middle)
