"""Numerics that cross-examine the closed form of an integral, a sum or a limit."""

from contextlib import suppress
from itertools import islice
from typing import Any

from flint import arb

from binseq_sym.proof.kernel.analysis.limits import approaches
from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.terms import (
    INFINITIES,
    LIMITS,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    make,
    num,
)
from binseq_sym.proof.search.domain import Domain, at_example

PROBES = 2  # points of each example at which a closed form is compared with numerics
FAR = (num(10**30), num(10**60), make("pow", num(10), num(10**12)))  # where numerics look at a limit


def cross_examine(term: Term, value: Term, domain: Domain) -> None:
    """Raise `OutOfReach` if numerics contradict a value that the kernel has proved."""
    for world in domain.worlds if term.op != "derivative" else ():
        original, closed = (at_example(part, world.example) for part in (term, value))
        with share(0.05):
            verdicts = (_agrees(original, closed, exact_point(sample)) for sample in world.samples(3 * PROBES))
            if not all(islice((verdict for verdict in verdicts if verdict is not None), PROBES)):
                raise OutOfReach("numerics contradict a closed form that was proved, which is a fault of the checker")


def _agrees(term: Term, value: Term, point: dict[str, Any]) -> bool | None:
    """None if balls cannot tell."""
    try:
        target = None if value in INFINITIES else arb(enclose(value, point, 256))
        if term.op not in LIMITS:
            return bool(arb(enclose(term, point, 40)).overlaps(target))
        settled = [_settled(body, point) for body in approaches(term, make("var", value="#far"))]
    except InsufficientPrecision:
        return None
    except Undefined:
        return None if term.op in LIMITS else False
    return target is not None and all(abs(x - target) < 1e-9 * (1 + abs(target)) for x in settled)


def _settled(body: Term, point: dict[str, Any]) -> Any:
    """The value far out, if it has stopped moving there."""
    values = []
    for far in FAR:
        with suppress(InsufficientPrecision):
            values.append(arb(enclose(body, {**point, "#far": enclose(far, {}, 1024)}, 1024)))
    if len(values) < len(FAR) or not all(abs(value - values[-1]) < 1e-12 * abs(values[-1]) for value in values):
        raise InsufficientPrecision
    return values[-1]
