"""Roots of equations, in a variable in which they are linear, quadratic or a pure power."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import WORK
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import ONE, ZERO, Term, add, inv, make, mul, neg, num, var

MAX_DEGREE = 6
Coefficients = list[Term]  # of a polynomial, from the constant up


def _times(left: Coefficients, right: Coefficients) -> Coefficients:
    pairs = [(i + j, mul(a, b)) for i, a in enumerate(left) for j, b in enumerate(right) if ZERO not in (a, b)]
    return [add(*(term for power, term in pairs if power == k)) for k in range(len(left) + len(right) - 1)]


def _quotient(term: Term, name: str) -> tuple[Coefficients, Coefficients] | None:
    """The term as a quotient of polynomials of low degree in the variable, if it is built as one."""
    if name not in term.free or term.op == "var":
        return [ZERO, ONE] if name in term.free else [term], [ONE]
    op, args = term.op, term.args
    if op == "pow" and args[1].op == "num" and args[1].value in range(1, MAX_DEGREE + 1):
        op, args = "mul", args[:1] * int(args[1].value)
    found = [_quotient(arg, name) for arg in args] if op in ("add", "mul", "neg", "inv") else [None]
    parts = [part for part in found if part]
    if len(parts) < len(found):
        return None
    top, bottom = parts[0]
    for above, below in parts[1:]:
        if op == "add":
            top = [add(*pair) for pair in zip_longest(_times(top, below), _times(above, bottom), fillvalue=ZERO)]
        top, bottom = _times(top, above) if op == "mul" else top, _times(bottom, below)
        if max(len(top), len(bottom)) > MAX_DEGREE + 1:
            return None
    return (bottom, top) if op == "inv" else ([c if op != "neg" or c is ZERO else neg(c) for c in top], bottom)


def linear_in(term: Term, name: str) -> tuple[Term, Term] | None:
    """The a and b, if the term is built as a*name + b."""
    top, bottom = _quotient(term, name) or ([], [])
    return (top[1], top[0]) if len(top) == 2 and bottom == [ONE] else None


def solutions(equation: Term, others: Sequence[Term], any_root: bool = False) -> Iterator[tuple[str, list[Term]]]:
    """A variable, and one or two values of which it must take one; the simplest first.

    Roots are taken only in an equation such as S^2 = ..., unless `any_root` is set.
    """
    if equation.op != "=" or equation.args[0] is equation.args[1]:
        return
    left, right = equation.args
    for side, other in ((left, right), (right, left)):
        if side.op == "var" and side.value not in other.free:
            yield side.value, [other]
    names = sorted(left.free) + sorted(right.free - left.free)
    tops = [(name, found[0]) for name in names if (found := _quotient(add(left, neg(right)), name))]
    prover = Prover(others, WORK // 4)
    for name, top in sorted(tops, key=lambda pair: (len(pair[1]), _is_mixed(pair[1]))):
        degree, x = len(top) - 1, var(name)
        if not degree or (_is_mixed(top) and not (any_root and degree == 2)):
            continue
        if not prover.proves(make("!=", top[-1], ZERO)):
            continue
        lone = right if left is make("pow", x, num(degree)) and name not in right.free else None
        if degree > 1 and not (lone or any_root):
            continue
        power = lone or neg(mul(top[0], inv(top[-1])))
        root = template("sqrt(u)", power) if degree == 2 else make("pow", power, num(Fraction(1, degree)))
        if degree == 1:
            yield name, [power]
        elif _is_mixed(top):
            middle = neg(mul(top[1], inv(mul(num(2), top[2]))))
            reach = template("sqrt(u^2 + v)", middle, power)
            yield name, [add(middle, reach), add(middle, neg(reach))]
        elif prover.proves(make(">=", x, ZERO)) or (degree % 2 and prover.proves(make(">=", power, ZERO))):
            yield name, [root]
        elif degree % 2 == 0:
            yield name, [root, neg(root)]


def _is_mixed(polynomial: Coefficients) -> bool:
    """Whether it has a term between its highest and its constant."""
    return any(coefficient is not ZERO for coefficient in polynomial[1:-1])
