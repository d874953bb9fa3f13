"""Derivatives of terms. They are taken apart from sympy's, so that the two check each other."""

from collections.abc import Mapping
from functools import cache

from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.formulas import applied, bind, fresh, is_total
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import ONE, RELATIONS, ZERO, OutOfReach, Term, add, inv, make, mul, neg, num, var


def differentiate(term: Term, name: str, order: int = 1, slopes: Mapping[str, Term] | None = None) -> Term:
    """The derivative in the variable `name`. Wherever the result is defined, `term` is differentiable.

    The converse can fail: that of x*abs(x) is not defined at 0. `slopes` are known derivatives, by name.
    """

    @cache
    def d(part: Term) -> Term:
        if name not in part.free:
            return ZERO
        args = part.args
        match part.op:
            case "var":
                return ONE
            case "add":
                return add(*map(d, args))
            case "neg":
                return neg(d(args[0]))
            case "mul":
                return add(*(mul(*args[:i], d(a), *args[i + 1 :]) for i, a in enumerate(args) if name in a.free))
            case "inv":
                return neg(mul(d(args[0]), part, part))
            case "pow":
                return power(*args)
            case "guard":
                # What it guards must be defined near the point too. A lower derivative is, by the one above it.
                partial = (d(arg) for arg in args[1:] if name in arg.free and not is_total(arg))
                near = [slope for slope in partial if slope not in args]
                return make("guard", d(args[0]), *near) if near else d(args[0])
            case "if":
                return make("guard", make("if", args[0], d(args[1]), d(args[2])), *off_the_join(args[0]))
            case "app" if len(moving := [arg for arg in args[1:] if name in arg.free]) == 1:
                if slopes and args[0].value in slopes and len(args) == 2:
                    return mul(applied(slopes[args[0].value], moving), d(moving[0]))
                t = fresh("t")
                call = part.with_args([args[0], *(t if arg is moving[0] else arg for arg in args[1:])])
                return mul(bind("derivative", t, call, moving[0], ONE), d(moving[0]))
            case "derivative" if name not in args[0].free - {part.value} and args[0].op not in ("integral", "sum"):
                return mul(part.with_args([*args[:2], num(args[2].value + 1)]), d(args[1]))
            case "call" if part.value.rewrite:
                return d(template(part.value.rewrite, *args))
            case "call" if isinstance(part.value, Abstract):
                return mul(part.value.slope(args[0]), d(args[0]))
            case "call" if part.value.derivative:
                return mul(template(part.value.derivative, *args), d(args[0]))
            case "integral" | "sum" | "derivative":
                return bind("derivative", var(name), part, var(name), ONE)  # for `closed_form` to find
        raise OutOfReach(f"there is no rule for the derivative of {part.value.name if part.op == 'call' else part.op}")

    def power(base: Term, exponent: Term) -> Term:
        whole = make("pow", base, exponent)
        if name in exponent.free:
            return mul(whole, d(mul(exponent, template("log(u)", base))))
        if exponent.op == "num" and exponent.value.denominator == 1:
            return mul(exponent, make("pow", base, num(exponent.value - 1 if exponent.value else 0)), d(base))
        return mul(exponent, whole, inv(base), d(base))

    def off_the_join(condition: Term) -> list[Term]:
        """The condition is not about to change: its sides are apart, and do not jump."""
        if name not in condition.free:
            return []
        if condition.op not in RELATIONS:
            raise OutOfReach("there is no rule for a derivative where a compound condition may change")
        gap = add(condition.args[0], neg(condition.args[1]))
        return [inv(gap), d(gap)]

    # Each lower derivative is kept as a guard, since a rule may drop the part of it that is undefined.
    lower = [term]
    for _ in range(order):
        lower.append(d(lower[-1]))
    return make("guard", *lower[::-1])
