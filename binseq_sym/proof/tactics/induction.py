"""Proof by induction on an integer that has a least value. Each sum up to it gains one term at each step."""

from collections.abc import Sequence
from math import ceil, floor

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.language.terms import ONE, ZERO, Term, add, make, neg, num, rebuild, substitute, subterms, var

MAX_UNROLLED = 200
MAX_BASES = 3  # the step may hold only from a little later than the statement does


def unrolled(term: Term) -> Term:
    """`term` with each short sum written out."""

    def rule(part: Term) -> Term:
        first, last = map(rational_value, part.args[1:]) if part.op == "sum" else (None, None)
        if first is None or last is None or first % 1 or last % 1 or not -1 <= last - first < MAX_UNROLLED:
            return part
        return add(ZERO, *(substitute(part.args[0], {part.value: num(i)}) for i in range(int(first), int(last) + 1)))

    return rebuild(term, rule)


def by_induction(goal: Term, facts: Sequence[Term]) -> bool:
    return any(_on(name, goal, facts) for name in integers(goal, facts))


def increments(goal: Term, facts: Sequence[Term]) -> list[Term]:
    """For an equation that is linear in its sums: that both sides grow alike from n to n + 1, which has no sum."""
    pairs = filter(None, (_now_and_later(name, goal) for name in integers(goal, facts)))
    gaps = [[add(relation.args[0], neg(relation.args[1])) for relation in pair] for pair in pairs]
    return [make("=", later, now) for now, later in gaps]


def integers(goal: Term, facts: Sequence[Term]) -> list[str]:
    names = [fact.args[0].value for fact in facts if fact.op == "integer" and fact.args[0].op == "var"]
    return [name for name in names if name in goal.free]


def _now_and_later(name: str, goal: Term) -> tuple[Term, Term] | None:
    """The goal at n and at n + 1, with a variable for each sum up to n."""
    n, sums = var(name), [part for part in subterms(goal) if part.op == "sum"]
    if any(s.args[2] is not n or name in s.args[0].free | s.args[1].free for s in sums):
        return None
    following = add(n, ONE)
    totals = {total: var(f"#sum{index}") for index, total in enumerate(sums)}
    now = rebuild(goal, lambda part: totals.get(part, part))
    grown = {s.value: add(s, substitute(total.args[0], {total.value: following})) for total, s in totals.items()}
    return now, substitute(now, {name: following} | grown)


def _on(name: str, goal: Term, facts: Sequence[Term]) -> bool:
    n, least, pair = var(name), _least(name, facts), _now_and_later(name, goal)
    # A sum in a branch that the base does not take would never be shown to exist.
    branches = [part for part in subterms(goal) if part.op == "if"]
    if least is None or pair is None or any(part.op == "sum" for part in subterms(*branches)):
        return False
    # The other hypotheses on n are dropped, since they need not pass from n + 1 down to n.
    others = [fact for fact in facts if name not in fact.free]
    for base in range(least, least + MAX_BASES):
        if not Prover(others).proves(unrolled(substitute(goal, {name: num(base)}))):
            return False
        if Prover([*others, make("integer", n), make(">=", n, num(base)), pair[0]]).proves(pair[1]):
            return True
    return False


def _least(name: str, facts: Sequence[Term]) -> int | None:
    lows = []
    for fact in facts:
        if fact.op in ("<", "<=", ">", ">="):
            small, large = fact.args if "<" in fact.op else fact.args[::-1]
            if large is var(name) and (value := rational_value(small)) is not None:
                lows.append(ceil(value) if "=" in fact.op else floor(value) + 1)
    return max(lows, default=None)
