"""The laws of arithmetic that change neither a term's value nor where it is defined, and so apply inside any binder.

Sums and products are flattened and sorted, their numbers are combined, and a > b becomes b < a. Nothing cancels.
"""

from fractions import Fraction
from functools import lru_cache
from math import prod
from zlib import crc32

from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.budget import MAX_REMEMBERED
from binseq_sym.proof.language.terms import INFINITIES, ONE, ZERO, Term, add, make, mul, num


def rearrange(theorem: Theorem, goal: Term) -> Theorem:
    """The goal, if it is the theorem with its terms in another order."""
    require(in_order(theorem.conclusion) is in_order(goal), "they differ by more than the order of their terms")
    return theorem if theorem.conclusion is goal else derive(goal, theorem)


@lru_cache(MAX_REMEMBERED)
def in_order(term: Term) -> Term:
    return _in_order(term.with_args(map(in_order, term.args)))


@lru_cache(MAX_REMEMBERED)
def rank(term: Term) -> int:
    """A number that sorts terms alike in every run."""
    label = getattr(term.value, "name", term.value) if term.op != "num" else hash(term.value)
    return crc32(f"{term.op} {label} {[rank(arg) for arg in term.args]}".encode())


def _in_order(term: Term) -> Term:
    """For a term whose arguments are in order."""
    args = term.args
    match term.op:
        case "neg" if term not in INFINITIES:
            return _in_order(make("mul", num(-1), args[0]))
        case "add" | "mul":
            parts = [part for arg in args for part in (arg.args if arg.op == term.op else [arg])]
            numbers = [part.value for part in parts if part.op == "num"]
            rest = sorted((part for part in parts if part.op != "num"), key=rank)
            if term.op == "add":
                return add(num(sum(numbers, Fraction(0))), *rest)
            factor = num(prod(numbers))
            if len(rest) == 1 and rest[0].op == "add" and factor is not ONE:
                return _in_order(make("add", *(_in_order(make("mul", factor, part)) for part in rest[0].args)))
            return mul(factor, *rest)
        case "inv" if args[0].op == "num" and args[0] is not ZERO:
            return num(1 / args[0].value)
        case "inv" if args[0].op == "mul":
            return _in_order(make("mul", *(_in_order(make("inv", factor)) for factor in args[0].args)))
        case "pow" if args[1] is ONE:
            return args[0]
        case ">" | ">=":
            return make(term.op.replace(">", "<"), *args[::-1])
        case "=" | "!=":
            return term.with_args(sorted(args, key=rank))
    return term
