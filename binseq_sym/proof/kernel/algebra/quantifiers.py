"""Formulas of polynomials and quantifiers over the reals, which z3 decides (Tarski's theorem).

Only terms that are defined everywhere are passed on, so the connectives are the classical ones.
"""

import operator
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

import z3

from binseq_sym.numeric.exact import MAX_DIGITS
from binseq_sym.proof.kernel.algebra.queries import BACKSTOP_MS, WORK
from binseq_sym.proof.kernel.theorem import Theorem, derive
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.formulas import body_at, fresh, is_total_operation
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import Term, subterms

MAX_POWER = 8
_OPERATORS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
_OPERATORS |= {">=": operator.ge, "add": operator.add, "mul": operator.mul}


def is_polynomial(formula: Term) -> bool:
    """Whether it is made of polynomials, abs, min, max, connectives and quantifiers."""

    def fits(part: Term) -> bool:
        match part.op:
            case "call":
                return is_total_operation(part) and part.value.name in ("abs", "min", "max")
            case "pow":
                return is_total_operation(part) and 1 <= part.args[1].value <= MAX_POWER
            case "num":
                return max(abs(part.value.numerator), part.value.denominator) < 10**MAX_DIGITS
        simple = (*_OPERATORS, "var", "neg", "if", "and", "implies", "forall", "exists")
        return part.op in simple or (part.op == "inv" and is_total_operation(part))

    return all(map(fits, subterms(formula)))


def by_elimination(goal: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    """The goal, from those of the hypotheses that are polynomial too."""
    if not is_polynomial(goal):
        return None
    context, used = z3.Context(), list(filter(is_polynomial, hypotheses))

    @cache
    def translate(term: Term) -> Any:
        match term.op:
            case "num":
                return z3.RealVal(str(term.value), context)
            case "var":
                return z3.Real(term.value, context)
            case "forall" | "exists":
                x = fresh("t")
                return (z3.ForAll if term.op == "forall" else z3.Exists)([translate(x)], translate(body_at(term, x)))
            case "call" if term.value.rewrite:
                return translate(template(f"if(u {'<' if term.value.name == 'min' else '>'} v, u, v)", *term.args))
            case "call":
                return translate(template("if(u < 0, -u, u)", *term.args))
            case "inv":
                return z3.RealVal(str(1 / term.args[0].value), context)
            case "pow":
                return reduce(operator.mul, [translate(term.args[0])] * int(term.args[1].value))
        args = [translate(arg) for arg in term.args]
        connectives = {"and": z3.And, "implies": z3.Implies, "if": z3.If, "neg": operator.neg}
        return connectives[term.op](*args) if term.op in connectives else reduce(_OPERATORS[term.op], args)

    solver = z3.Then("simplify", "blast-term-ite", "nlqsat", ctx=context).solver()
    solver.set(rlimit=WORK, timeout=BACKSTOP_MS, ctrl_c=False)
    solver.add(z3.Not(translate(goal)), *map(translate, used))
    answer = solver.check()
    spend(1_000 + solver.statistics().get_key_value("rlimit count") / 5)
    return derive(goal, hypotheses=used, methods=["z3"]) if answer == z3.unsat else None
