"""The definition of a finite sum: it is 0 when it is empty, and each further index adds a term.

Why it is sound. Each rule owes that its right side is defined. So every term that it writes out has a value, and a
shorter sum that it mentions has whole ends, in order.
"""

from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.formulas import body_at, defined
from binseq_sym.proof.language.terms import ZERO, Term, add, make, num


def written_out(total: Term) -> Theorem:
    """A sum between constant ends, term by term."""
    require(total.op == "sum", "it is no sum")
    first, last = map(rational_value, total.args[1:])
    require(first is not None and last is not None, "its ends are not constant")
    assert first is not None and last is not None
    require(not first % 1 and not last % 1 and last >= first - 1, "its ends are not integers, in order")
    value = add(ZERO, *(body_at(total, num(index)) for index in range(int(first), int(last) + 1)))
    return derive(make("=", total, value), owing=[defined(value)])


def last_terms(total: Term, earlier: Term, count: int) -> Theorem:
    """A sum, as that up to `earlier` and `count` more terms. It owes that this is where it ends."""
    require(total.op == "sum" and count >= 0, "it is no sum, or no longer than the other")
    body, low, high = total.args
    more = (body_at(total, add(earlier, num(step + 1))) for step in range(count))
    value = add(total.with_args([body, low, earlier]), *more)
    return derive(make("=", total, value), owing=[defined(value), make("=", high, add(earlier, num(count)))])
