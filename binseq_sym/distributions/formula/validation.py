"""A user's formula for a density: read as text, and shown to be defined, and positive but for isolated zeros."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import sympy
from flint import arb, ctx
from sympy import Expr

from binseq_sym.numeric.formula.cancellation import cancelled
from binseq_sym.numeric.formula.evaluate import MAX_DEGREE, X, constant, degree, value
from binseq_sym.numeric.formula.pieces import BITS, SearchFailed, SmoothPiece, pieces, sign, split, zeros
from binseq_sym.proof.language.parser import parse_term, template
from binseq_sym.proof.language.sympy_terms import to_sympy
from binseq_sym.proof.language.terms import INFINITY, Term, rebuild, subterms, var

MAX_PARTS = 1000
"""Counted after cosh, max and the like are written out."""
MAX_POWER = 10_000
"""The most for a product of nested exponents, for the digits of a power of constants, and for exp or Gamma of one."""
_OPERATIONS = {"num", "var", "const", "add", "mul", "neg", "inv", "pow", "call", "if", "<", "<=", ">", ">="}
_REPEAT_ARGUMENT = {"sinh", "cosh", "tan", "min", "max", "binomial"}
_FAST_GROWING = {"exp", "sinh", "cosh", "tanh", "erf", "erfc", "Phi", "phi", "Gamma", "factorial", "binomial"}
_THROUGHOUT = "0 on an interval"
_SYNONYMS = {
    "sech": "1/cosh(u)",
    "csch": "1/sinh(u)",
    "coth": "1/tanh(u)",
    "asinh": "log(u + sqrt(1 + u^2))",
    "arcsinh": "log(u + sqrt(1 + u^2))",
    "arctan": "atan(u)",
    "ln": "log(u)",
    "log1p": "log(1 + u)",
    "expm1": "exp(u) - 1",
    "Abs": "abs(u)",
}
_SAMPLES = [0.0, *(s * x for x in (*(j / 8 for j in range(1, 65)), *(1.5**j for j in range(6, 60))) for s in (1, -1))]


def parsed(text: str) -> Term:
    """A formula in the checker's language, which has no `e`, `sech` or `ln`.

    >>> parsed("e^z*sech(z)") is parse_term("exp(z)*(1/cosh(z))")
    True
    """
    e = parse_term("exp(1)")

    def translated(part: Term) -> Term:
        if part.op == "apply" and part.value in _SYNONYMS and len(part.args) == 1:
            return template(_SYNONYMS[part.value], *part.args)
        if part.op == "pow" and part.args[0] is e:
            return template("exp(u)", part.args[1])
        return e if part is var("e") else part

    return rebuild(parse_term(text), translated)


def read(text: str) -> tuple[Expr, list[SmoothPiece]]:
    """The formula in `X`, and its smooth pieces. A ValueError says why it cannot be a density.

    >>> read("exp(-abs(z))")[1][0].formula
    exp(x)
    """
    term = parsed(text)
    parts = list(subterms(term))
    if unknown := [part for part in parts if part.op not in _OPERATIONS or part is INFINITY]:
        raise ValueError(f"it may not use {unknown[0].value if unknown[0].op in ('apply', 'const') else unknown[0].op}")
    if term.free != {"z"}:
        others = ", ".join(sorted(term.free - {"z"}))
        raise ValueError(f"its only variable must be z, not {others}" if others else "it does not depend on z")
    if _size(term) > MAX_PARTS:
        raise ValueError(f"it has more than {MAX_PARTS:,} parts")
    _check_domain(term, sympy.true)
    shape = _formula(term)
    smooth = pieces(cancelled(shape))
    for piece in smooth:
        if fault := _find_fault(piece, "negative"):
            raise ValueError(f"it is {fault}")
        if piece.formula == 0:
            raise ValueError(f"it is {_find_fault(piece, '0')}: bounded support is outside the model")
    # A zero is a kink of the logarithm. Each factor of a polynomial must have simple zeros.
    return shape, [part for piece in map(_square_free, smooth) for part in split(piece, zeros(piece))]


def _square_free(piece: SmoothPiece) -> SmoothPiece:
    def repeats(e: Expr) -> bool:
        return bool(e.is_Add and 2 <= degree(e) <= MAX_DEGREE and not sympy.Poly(e, X).is_sqf)

    return piece._replace(formula=piece.formula.replace(repeats, sympy.factor)) if zeros(piece) else piece


@lru_cache(maxsize=4096)
def _size(term: Term) -> int:
    copies = 2 if term.op == "call" and term.value.name in _REPEAT_ARGUMENT else 1
    return 1 + copies * sum(map(_size, term.args))


def _nested_powers(term: Term) -> Any:
    """The largest product of constant exponents that are applied one after another."""
    inner = max((_nested_powers(arg) for arg in term.args), default=1.0)
    if term.op == "pow" and not term.args[1].free:
        return inner * max(1.0, abs(float(constant(_formula(term.args[1]), 64))))
    return inner


def _formula(term: Term) -> Expr:
    """`to_sympy`, with each `if` as a `Piecewise`."""
    values = {sympy.Symbol("z", real=True): X}

    def named(part: Term) -> Term:
        if part.op != "if":
            return part
        test, *branches = part.args
        left, right, then, otherwise = (to_sympy(arg).xreplace(values) for arg in (*test.args, *branches))
        name = f"if{len(values)}"
        choice = sympy.Piecewise((then, sympy.Rel(left, right, test.op)), (otherwise, True))
        values[sympy.Symbol(name, real=True)] = choice
        return var(name)

    return to_sympy(rebuild(term, named)).xreplace(values)


def _check_domain(term: Term, where: Any) -> None:
    """Each part is defined `where` it is used, but for a 0/0 that algebra removes. This reads what was typed."""
    if holes := _divisor_zeros(term, where):
        divisors = [power.base for power in cancelled(_formula(term)).atoms(sympy.Pow) if power.exp.is_negative]
        if any(_faults(divisor, ("0",), where) for divisor in divisors):
            raise ValueError(f"it is undefined: {holes[0]}")


def _divisor_zeros(term: Term, where: Any) -> list[str]:
    """The isolated zeros of the divisors in a product, in words. Any other fault raises a `ValueError`."""
    if term.op in ("mul", "neg"):
        return [hole for arg in term.args for hole in _divisor_zeros(arg, where)]
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].value.denominator == 1:
        holes = _divisor_zeros(term.args[0], where)
        list(_domain_requirements(term))  # it bounds the exponent
        return holes
    if term.op == "if":
        _check_domain(test := term.args[0], where)
        holds = sympy.Rel(*map(_formula, test.args), test.op)
        _check_domain(term.args[1], where & holds)
        _check_domain(term.args[2], where & ~holds)
        return []
    for arg in term.args:
        _check_domain(arg, where)
    holes = []
    for role, kinds in _domain_requirements(term):
        for fault in _faults(_formula(term.args[0]), kinds, where):
            if kinds != ("0",) or fault.startswith(_THROUGHOUT):
                raise ValueError(f"it is undefined: {role} is {fault}")
            holes.append(f"{role} is {fault}")
    return holes


def _faults(e: Expr, kinds: tuple[str, ...], where: Any) -> list[str]:
    parts = pieces(cancelled(sympy.Piecewise((e, where), (1, True)))) if kinds else []
    return [fault for piece in parts for kind in kinds if (fault := _find_fault(piece, kind, where))]


def _domain_requirements(term: Term) -> Iterator[tuple[str, tuple[str, ...]]]:
    """What the first argument of `term` is called, and what it must never be."""
    name = term.value.name if term.op == "call" else term.op
    if name == "pow":
        base, power = map(_formula, term.args)
        if not power.has(X):
            digits = 1 if base.has(X) or base == 0 else abs(abs(constant(base, 64)).log()) / 2.3
            if not (abs(constant(power, 64)) * digits <= MAX_POWER and _nested_powers(term) <= MAX_POWER):
                raise ValueError(f"it has an exponent, or a power with a number of digits, above {MAX_POWER:,}")
        yield "the base of a power", ("negative",) * (not power.is_Integer) + ("0",) * (not power.is_nonnegative)
    elif name == "inv":
        yield "a denominator", ("0",)
    elif name in ("log", "sqrt"):
        yield f"the argument of {name}", ("negative", "0") if name == "log" else ("negative",)
    elif name in ("tan", "asin", "acos", "erfinv", "Gamma", "factorial", "binomial") and term.free:
        raise ValueError(f"it may take {name} only of a constant")
    elif (
        name in _FAST_GROWING
        and not term.free
        and not all(abs(constant(_formula(u), 64)) <= MAX_POWER for u in term.args)
    ):
        raise ValueError(f"it takes {name} of a constant above {MAX_POWER:,}")


def _shown(point: Any) -> str:
    return f"z = {float(point):.6g}"


def _find_fault(piece: SmoothPiece, kind: str, where: Any = sympy.true) -> str | None:
    """Where a smooth formula is "negative", or "0", in words. None if it is shown never to be."""
    e, (start, end) = piece.formula, piece.ends()
    if e.is_positive or (kind == "negative" and e.is_nonnegative):
        return None
    if kind == "0":
        if e == 0:
            return f"{_THROUGHOUT} about {_shown(piece.inside)}"
        # The end of a piece may belong to the other branch of an `if`.
        used = (point for point in zeros(piece) if where.xreplace({X: point}) is not sympy.false)
        return next((f"0 at {_shown(point)}" for point in used), None)
    # A witness spares the search for zeros, which may be infinitely many.
    with ctx.workprec(128):
        if witnesses := [z for z in _SAMPLES if start < z < end and value(e, arb(z)) < 0]:
            return f"negative at {_shown(witnesses[0])}"
    try:
        parts = split(piece, zeros(piece))
    except SearchFailed as doubt:
        with suppress(TypeError), ctx.workprec(BITS):
            if doubt.place is not None and value(e, doubt.place) < 0:
                return f"negative at {_shown(doubt.place)}"
        raise ValueError(f"it could not be shown to be defined and not negative: {doubt}") from None
    return next((f"negative at {_shown(part.inside)}" for part in parts if sign(part) < 0), None)
