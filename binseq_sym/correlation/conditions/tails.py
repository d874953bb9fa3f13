"""The three conditions in one tail of a density f. Here t runs outwards, and S(t) is the mass beyond t.

A tame tail (see `tame`) is settled by its size alone. One that oscillates needs bounds on its derivatives, and
can be refuted along a sequence at one phase. Samples say little of an oscillation, so it is never `supported`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from flint import arb, ctx
from sympy import Expr, Function, Rational, atan, cancel, cos, default_sort_key, exp, log, oo, pi, sin, sqrt

from binseq_sym.correlation.conditions.far_out import T, bounded, diverges, envelope, limit, positive
from binseq_sym.correlation.conditions.finding import Finding
from binseq_sym.numeric.formula.ball_functions import ExpRatio
from binseq_sym.numeric.formula.evaluate import X, value
from binseq_sym.numeric.formula.pieces import SmoothPiece
from binseq_sym.numeric.special import Phi
from binseq_sym.proof.claims.record import Grade

FAR, FAR_BITS = (10**32, 10**64, 10**128), 4096
LARGEST_CONSTANT = 10**16
"""With larger constants in a formula, `FAR` may not be in its tail."""
_TAME = (exp, log, atan, Phi, sin, cos, ExpRatio)
_PHASES = [j * pi / 4 for j in range(8)]
_OPEN = Finding(Grade.UNDECIDED, "the tail could be neither bounded nor shown to break the condition")


def far(pieces: Sequence[SmoothPiece]) -> list[Expr]:
    """The density in its left tail and in its right one, as formulas in `T`."""
    return [pieces[0].formula.subs(X, -T), pieces[-1].formula.subs(X, T)]


def tame(f: Expr) -> bool:
    """Whether a formula is made of powers and a density's functions, with sin and cos only of bounded arguments.

    Such formulas lie in a Hardy field, as do their derivatives and integrals. So each is monotone from some point on,
    and has a limit, which may be infinite.
    """
    known = all(call.func in _TAME for call in f.atoms(Function) if call.has(T))
    return known and all(bounded(wave.args[0]) for wave in f.atoms(sin, cos))


def in_tails(decide: Callable[[Expr], Finding], pieces: Sequence[SmoothPiece]) -> list[Finding]:
    """The findings of `decide` on the left and on the right."""
    return [replace(decide(f), place=end) for f, end in zip(far(pieces), (-oo, oo), strict=True)]


def slope(f: Expr) -> Finding:
    """Condition A. A tame f' has a limit, which can only be 0 if f has a finite integral."""
    if tame(f) or bounded(f.diff(T)):
        return Finding(Grade.PROVED, "it is bounded in each tail")
    return Finding(Grade.REFUTED, "the density's slope is unbounded") if _escapes(f.diff(T)) else _OPEN


def ratio(f: Expr) -> Finding:
    """Condition C. Far out, the numerator is the further out: so a falling f gives a ratio of at most 1."""
    if positive(f) and (tame(f) or _is_steady(f) or positive(-f.diff(T))):
        return Finding(Grade.PROVED, "each tail is within constant factors of a falling function")
    if tame(f) and _far_logarithms(f):
        return Finding(Grade.SUPPORTED, "the tail is monotone far out, and positive wherever it was tried")
    return _OPEN


def third_derivatives(f: Expr) -> Finding:
    """Condition B. By Taylor's theorem it needs log S = O(t^3).

    For a tame f that is enough: (log S)''' has a limit, and by l'Hopital's rule so then has 6 log S / t^3. The other
    logarithm, of 1 - S, needs only that f, f' and f'' are bounded, and they tend to 0.
    """
    enough = Finding(Grade.PROVED, "each tail is regular and no lighter than some `exp(-K*abs(z)^3)`")
    rates = [abs(height) / t**3 for t, height in zip(FAR, _far_logarithms(f), strict=False)] if tame(f) else []
    height = log(f) if positive(f) else envelope(f)
    if height is not None and limit(height / T**3) == -oo:
        return Finding(
            Grade.REFUTED, "the tail is lighter than any `exp(-K*abs(z)^3)`, so the third derivative is unbounded"
        )
    if tame(f) and bounded(log(f) / T**3):
        return _OPEN if rates and rates[-1] > 2 * rates[0] else enough  # numerics cross-examine the proof
    if tame(f):
        if rates and all(later < earlier * (1 + arb(10) ** -12) for earlier, later in pairwise(rates)):
            return Finding(Grade.SUPPORTED, "out to `10^128`, the tail is no lighter than some `exp(-K*abs(z)^3)`")
        return _OPEN
    # A bounded function with a bounded third derivative has bounded lower ones. For log(1 - S), that bounds f''.
    if _escapes(f.diff(T, 2)) or _jittery(f):
        return Finding(Grade.REFUTED, "the oscillation makes the third derivative unbounded")
    return enough if _thick(f) or _steep(f) else _OPEN


def third_limit(f: Expr) -> Expr | None:
    """The limit of |(log S)'''| in a tame tail that meets Condition B, if it is found."""
    rate = limit(log(f) / T**3) if tame(f) else None
    return None if rate is None else -6 * rate


def ratio_limit(f: Expr) -> Expr | None:
    """The p for which Condition C's ratio tends to (b2/b1)^p in a tame tail, if it is found. It may be oo."""
    power = limit(log(f) / log(T)) if tame(f) else None
    return None if power is None else -power


def _is_steady(f: Expr) -> bool:
    """Whether f is within constant factors of a formula that does not oscillate."""
    size = envelope(f)
    return size is not None and bounded(exp(size) / f)


def _escapes(formula: Expr) -> bool:
    """Whether it diverges along a sequence, on which an unbounded argument of sin or cos keeps one phase."""
    angles = dict.fromkeys(wave.args[0] for wave in sorted(formula.atoms(sin, cos), key=default_sort_key))
    for angle in filter(diverges, angles):
        # Multiples of the angle, rational ones too, all return to their phases together.
        tied = {u: ratio for u in angles if (ratio := cancel(u / angle)).is_Rational}
        for phase in _PHASES:
            if diverges(formula.xreplace({wave(u): wave(r * phase) for u, r in tied.items() for wave in (sin, cos)})):
                return True
    return False


def _thick(f: Expr) -> bool:
    """Whether f' and f'' are O(f). Then f = O(S) too, and that bounds both third derivatives."""
    return all(bounded(f.diff(T, order) / f) for order in (1, 2))


def _steep(f: Expr) -> bool:
    """Whether h = log f has h' -> -oo, with h''/h' and h''' bounded.

    Under the law of the tail beyond t, (log S)''' = E h''' + 3 Cov(h', h'') + E (h' - E h')^3. There h' and h'' move
    by a bounded multiple of the fall in h, and that fall has bounded moments.
    """
    first, second, third = (log(f).diff(T, order) for order in (1, 2, 3))
    return positive(f) and limit(first) == -oo and bounded(second / first) and bounded(third)


def _jittery(f: Expr) -> bool:
    """Whether h = log f has h' < -c sqrt(t), and an h'' that is not O(t).

    Then r = f/S is above c sqrt(t) too. Condition B bounds r'', so r' = O(t), and h'' = (r'/r)' - r' would be O(t).
    """
    first = log(f).diff(T)
    return positive(f) and positive(-first) and bounded(sqrt(T) / first) and _escapes(first.diff(T) / T)


def _far_logarithms(f: Expr) -> list[arb]:
    """log f at each of `FAR`, or nothing unless f is surely positive at them all."""
    if any(max(abs(number.p), number.q) > LARGEST_CONSTANT for number in f.atoms(Rational)):
        return []
    with ctx.workprec(FAR_BITS):
        heights = [value(f.xreplace({T: X}), arb(t)) for t in FAR]
        return [height.log() for height in heights] if all(height > 0 for height in heights) else []
