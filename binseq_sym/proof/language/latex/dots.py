r"""What the dots stand for in `x_1 + \dots + x_n` and `1 \cdot 2 \cdots n`.

They are read only where one integer goes up by 1, and nothing else changes. Unless it is a subscript, two terms before
the dots must show that step.
"""

from binseq_sym.proof.language.terms import ONE, Term, make, num, substitute, var


def run(op: str, before: list[Term], last: Term) -> list[Term] | None:
    """The terms before the dots, with those that belong to the run made one `sum` or `prod`; or None."""
    index = var(next(name for name in "ijkl#" if name not in last.free | before[-1].free))
    changes: set[tuple[Term, Term, bool]] = set()
    general = _general(before[-1], last, index, changes, lowered=False)
    ends = {(low, high) for low, high, _ in changes}
    if len(ends) != 1 or index.value == "#":
        return None
    ((low, high),) = ends
    if low.op != "num" or low.value.denominator != 1 or not _is_count(high):
        return None
    count = 1
    while before[:-count] and _is_term(before[-count - 1], general, index, low.value - count):
        count += 1
    other: set[tuple[Term, Term, bool]] = set()
    skips = before[:-count] and _general(before[-count - 1], last, index, other, lowered=False) is general
    if skips and {high} == {end for _, end, _ in other}:  # as in x_1 + x_3 + ...
        return None
    if count == 1 and not all(lowered for *_, lowered in changes):
        return None
    return [*before[:-count], make(op, general, num(low.value - count + 1), high, value=index.value)]


def _general(first: Term, last: Term, index: Term, changes: set[tuple[Term, Term, bool]], lowered: bool) -> Term:
    """`last`, with the index wherever it differs from `first`. Each such pair is added to `changes`."""
    if first is last:
        return last
    if first.args and (first.op, first.value, len(first.args)) == (last.op, last.value, len(last.args)):
        pairs = zip(first.args, last.args, strict=True)
        return last.with_args(_general(a, b, index, changes, lowered or last.op == "item") for a, b in pairs)
    changes.add((first, last, lowered))
    return index


def _is_term(term: Term, general: Term, index: Term, value: int) -> bool:
    expected = substitute(general, {index.value: num(value)})
    return value >= 0 and expected in (term, make("pow", term, ONE))


def _is_count(end: Term) -> bool:
    """Whether it is n, n - 1 or a numeral. An end such as 2^n or 2n suggests another step."""
    if end.op == "add" and len(end.args) == 2:
        return end.args[0].op == "var" and not end.args[1].free
    return end.op == "var" or (end.op == "num" and end.value.denominator == 1)
