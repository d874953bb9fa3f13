"""The probability of a compound event, from those of simple ones.

The event's indicator is a polynomial in the indicators of relations such as X <= t. The mean of each monomial then has
a normal form, which independence or a law may give a value.
"""

from collections.abc import Sequence
from itertools import permutations, product

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import conjunction, function, implies, indicator, negation
from binseq_sym.proof.language.terms import ONE, RELATIONS, ZERO, Term, add, inv, make, mul, neg, num
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import Operator, continued
from binseq_sym.proof.tactics.deduction.shapes import alike, combined, is_call, outer_parts, split, unknowns

MAX_BITS = 3  # variables with the values 0 and 1, whose every combination is written out
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def is_probability(term: Term) -> bool:
    return term.op == "expectation" and term.args[0].op == "if" and term.args[0].args[1:] == (ONE, ZERO)


def decomposition(context: Context, mean: Term) -> Theorem | None:
    """That a mean with indicators in it, or of a function of bits, is a combination of simpler means."""
    operator = Operator.of(context, mean)
    typed = operator.body(mean)
    if is_probability(mean) and typed.args[0].op == "exists":
        return rules.cite(context, "probability.complement", A=function([operator.x], typed.args[0]))
    body = _interpolated(operator, typed) or _with_simple_events(operator, typed)
    if alike(body, typed) or not (linear := operator.linear(split(body, operator.moves))):
        return None
    context.note(linear[1])
    same = operator.equal(typed, linear[0])
    return same and continued(same, [linear[1]])


def _interpolated(operator: Operator, body: Term) -> Term | None:
    """A function of a few bits, as a polynomial in them."""
    bits = [leaf for leaf in unknowns(body) if operator.moves(leaf)]
    two_valued = (implies(make("!=", bit, ZERO), make("=", bit, ONE)) for bit in bits)
    if not 1 < len(bits) <= MAX_BITS or not all(operator.inside.prove(formula, GLANCE) for formula in two_valued):
        return None
    terms = []
    for corner in product((ZERO, ONE), repeat=len(bits)):
        values = dict(zip(bits, corner, strict=True))
        weights = (bit if value is ONE else _complement(bit) for bit, value in values.items())
        terms.append(mul(logic.replaced(body, values), *weights))
    return add(*terms)


def _with_simple_events(operator: Operator, body: Term) -> Term:
    indicators = [part for part in outer_parts(body) if part.op == "if" and part.args[1:] == (ONE, ZERO)]
    polynomial = logic.replaced(body, {part: _indicator(operator, part.args[0]) for part in indicators})
    return combined([(c, _reduced(operator, monomial)) for c, monomial in split(polynomial, operator.moves)])


def _complement(term: Term) -> Term:
    return add(ONE, neg(term))


def _indicator(operator: Operator, event: Term) -> Term:
    """The event's indicator, in terms of those of X < t, X <= t and X = t."""
    if event.op == "and":
        return mul(*(_indicator(operator, part) for part in event.args))
    if event.op == "implies":
        return _complement(_indicator(operator, negation(event)))
    if event.op not in RELATIONS or not operator.moves(event):
        return indicator(event)
    event = _solved(operator, event)
    if event.op in (">", ">=", "!="):
        return _complement(_indicator(operator, negation(event)))
    subject, bound = event.args
    if event.op == "=":
        return indicator(event)
    if is_call(subject, "max"):
        return _indicator(operator, _each_below(event, subject.args))
    if is_call(subject, "abs"):
        return _indicator(operator, _each_below(event, [subject.args[0], neg(subject.args[0])]))
    if is_call(subject, "min"):
        return _complement(_indicator(operator, _each_below(negation(event), subject.args)))
    if event.op == "<" and all(operator.inside.prove(make("integer", side), GLANCE) for side in (bound, subject)):
        return indicator(make("<=", subject, in_order(add(bound, num(-1)))))
    return indicator(event)


def _each_below(relation: Term, subjects: Sequence[Term]) -> Term:
    """The relation, said of each of these in place of its left side."""
    return conjunction(*(relation.with_args([subject, relation.args[1]]) for subject in subjects))


def _solved(operator: Operator, relation: Term) -> Term:
    """The relation with its random part alone on the left, if it has just one, of a known sign."""
    parts = split(add(relation.args[0], neg(relation.args[1])), operator.moves, expand=False)
    moving = [part for part in parts if part[1] is not ONE]
    if len(moving) == 1:
        ((scale, subject),) = moving
        bound = in_order(neg(mul(combined([part for part in parts if part[1] is ONE]), inv(scale))))
        for sign, op in ((">", relation.op), ("<", MIRRORED[relation.op])):
            if operator.outside.prove(make(sign, scale, ZERO), GLANCE):
                return make(op, subject, ZERO if alike(bound, ZERO) else bound)
    return relation


def _reduced(operator: Operator, monomial: Term) -> Term:
    """The monomial without any indicator that another of its indicators implies."""
    factors = list(monomial.args) if monomial.op == "mul" else [monomial]
    for first, second in permutations([factor for factor in factors if factor.op == "if"], 2):
        comparable = first in factors and second in factors and set(unknowns(first)) & set(unknowns(second))
        if comparable and operator.inside.prove(make("<=", first, second), GLANCE):
            factors.remove(second)
    return mul(*factors)
