"""Points that a random walk would miss: the worst of a valley, irrational ones, and the far ends of the domain."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, product

import mpmath
from flint import arb, ctx

from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point, fraction, rational_value
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    ZERO,
    InsufficientPrecision,
    Term,
    Undefined,
    add,
    neg,
    num,
    substitute,
    subterms,
)
from binseq_sym.proof.search.sampling import Sample, Sampler
from binseq_sym.proof.tactics.reading import bounds

MOVES = 260  # of one descent, for each variable
FINEST = Fraction(1, 2**90)  # step of a descent
CLOSE = Fraction(1, 2**60)  # for a number to be taken for a formula; the formula is then checked exactly
SCALES = ("10^300", "10^10^4", "10^10^8", "10^10^40")


def margin(goal: Term, sample: Sample) -> Fraction | None:
    """By how much the relation holds at the point, or None if that is not clear."""
    bits = 64 if any(part.op == "integral" for part in subterms(goal)) else 320
    with suppress(InsufficientPrecision, Undefined), ctx.workprec(bits):
        left, right = (enclose(side, exact_point(sample), bits) for side in goal.args)
        gap = arb(left - right)
        if gap == 0 or (gap.rel_accuracy_bits() > bits // 8 and 2**-900 < abs(gap) < 2**900):
            return {"<": -1, ">": 1}.get(goal.op[0], 1 if gap > 0 else -1) * fraction(gap)
    return None


def descend(goal: Term, sampler: Sampler, sample: Sample, best: Fraction) -> tuple[Sample, bool]:
    """A pattern search for a smaller margin. Also whether it closed in on a point at which the margin vanishes."""
    names = [name for name in sampler.names if name in goal.free]
    steps = {name: Fraction(1) if name in sampler.whole else abs(sample[name]) / 4 or Fraction(1, 4) for name in names}
    first = best
    for move in range(MOVES * len(names)):
        name = names[move % len(names)]
        for step in (steps[name], -steps[name]):
            trial = sample | {name: sample[name] + step}
            value = margin(goal, trial) if sampler.admits(trial, name) else None
            if value is not None and value < best:
                sample, best, steps[name] = trial, value, 2 * step
                break
        else:
            steps[name] /= 1 if name in sampler.whole and abs(steps[name]) == 1 else 4
        if best < 0 or all(abs(steps[key]) <= (1 if key in sampler.whole else FINEST) for key in names):
            return sample, 0 <= best < first * CLOSE and all(abs(x) < 10**6 for x in sample.values())
        steps[name] = Fraction(round(steps[name]) or 1) if name in sampler.whole else steps[name]
    return sample, False


def named(sample: Mapping[str, Fraction]) -> dict[str, Term]:
    """The point, with each coordinate replaced by a simple formula that it is very close to."""
    return {name: _recognised(value) for name, value in sample.items()}


def _recognised(value: Fraction) -> Term:
    if abs(value) > 10**12 or abs(value - (near := value.limit_denominator(10**6))) < CLOSE:
        return num(value if abs(value) > 10**12 else near)
    mp = mpmath.MPContext()
    mp.dps = 40
    x = mp.mpf(abs(value.numerator)) / value.denominator
    forms = {"sqrt(u)": x * x, "u*pi": x / mp.pi, "exp(u)": mp.log(x), "log(u)": mp.exp(min(x, 30)), "u^(1/3)": x**3}
    for form, inner in forms.items():
        guess = Fraction(str(inner)).limit_denominator(10**4)
        if abs(Fraction(str(inner)) - guess) < CLOSE * 2**10:
            return template(form if value > 0 else f"-{form}", num(guess))
    if (polynomial := mp.findpoly(x if value > 0 else -x, 2, maxcoeff=300, tol=1e-18)) and len(polynomial) == 3:
        a, b, c = polynomial
        middle, square = Fraction(-b, 2 * a), Fraction(b * b - 4 * a * c, 4 * a * a)
        return template("u + sqrt(v)" if value > middle else "u - sqrt(v)", num(middle), num(square))
    return num(value)


def far_points(sampler: Sampler, sample: Sample, scales: tuple[str, ...] = SCALES) -> Iterator[dict[str, Term]]:
    """The point with one variable, or all, sent towards an end of its range."""
    base = {name: num(value) for name, value in sample.items()}
    for scale in scales:
        huge, tiny = template(scale), template(f"1/{scale}")
        for value in (huge, neg(huge), tiny, neg(tiny)):
            yield from (base | {name: value} for name in base)
            yield dict.fromkeys(base, value)
    tiny = template(f"1/{scales[0]}")
    for name in base:
        lows, highs = bounds(name, sampler.hypotheses)
        for edge, step in [(low, tiny) for low in lows] + [(high, neg(tiny)) for high in highs]:
            yield from (base | {name: substitute(add(edge, nudge), base)} for nudge in (ZERO, step))


def near_zeros(goal: Term, sample: Sample) -> Iterator[Sample]:
    """The point with one variable moved to where a linear part of the goal vanishes, and to each side of there."""
    base = {name: num(value) for name, value in sample.items()}
    for part in subterms(goal):
        for name in sorted(part.free) if part.op in ("var", "add") and part.free <= base.keys() else ():
            first, second, third = (rational_value(substitute(part, base | {name: num(x)})) for x in range(3))
            if first is not None and second is not None and first != second and third == 2 * second - first:
                yield from (sample | {name: first / (first - second) + Fraction(side, 1000)} for side in (0, -1, 1))


def lattice(sample: Sample, names: Sequence[str]) -> Iterator[Sample]:
    """The point with the named integers running through all their values, smallest first."""
    for size in count():
        for index in range(len(names)):
            ranges = (
                [range(1 - size, size)] * index + [(size, -size)] + [range(-size, size + 1)] * (len(names) - index - 1)
            )
            yield from (sample | dict(zip(names, map(Fraction, values), strict=True)) for values in product(*ranges))
