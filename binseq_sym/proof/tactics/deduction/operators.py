"""Linearity and monotonicity, for expectations, sums and integrals alike. The laws themselves are in the library."""

from dataclasses import dataclass

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import between, bind, body_at, fresh, function
from binseq_sym.proof.language.terms import INFINITIES, ONE, ZERO, Term, add, make, neg
from binseq_sym.proof.tactics.deduction.context import BRIEF, Context
from binseq_sym.proof.tactics.deduction.rules import cite
from binseq_sym.proof.tactics.deduction.shapes import Parts, alike

LINEAR = ("expectation", "sum", "integral")


@dataclass(frozen=True)
class Operator:
    """An expectation, or a sum, product or integral over one range; its variable; and the context inside it."""

    op: str
    ends: tuple[Term, ...]
    outside: Context
    x: Term
    inside: Context

    @classmethod
    def of(cls, context: Context, term: Term) -> "Operator":
        if term.op == "expectation":
            return cls(term.op, (), context, *context.at_an_outcome())
        low, high = term.args[1:]
        x = fresh(term.value)
        return cls(term.op, (low, high), context, *enter(context, x, between(low, x, high, term.op != "integral")))

    def __call__(self, body: Term) -> Term:
        return bind(self.op, self.x, body, *self.ends)

    def body(self, term: Term) -> Term:
        return body_at(term, self.x)

    def moves(self, term: Term) -> bool:
        return self.x.value in term.free

    def expands(self, power: Term) -> bool:
        return self.op == "expectation" or self.outside.is_worth_expanding(power)

    def covers(self, term: Term) -> bool:
        """Whether the term is this operator, over the same range."""
        return term.op == self.op and all(map(alike, term.args[1:], self.ends))

    @property
    def size(self) -> Term:
        """The operator's value at the constant 1."""
        return add(self.ends[1], neg(self.ends[0]), *[ONE] * (self.op == "sum")) if self.ends else ONE

    def law(self, name: str, *bodies: Term, effort: int = BRIEF, **numbers: Term) -> Theorem | None:
        """The library's entry of that name for this operator, at one or two bodies."""
        names = "XY" if self.op == "expectation" else "fg"
        functions = {name: function([self.x], body) for name, body in zip(names, bodies, strict=False)}
        ends = dict(zip("ab", self.ends, strict=False))
        return cite(self.outside, name if "." in name else f"{self.op}.{name}", effort, **functions, **ends, **numbers)

    def equal(self, first: Term, second: Term, effort: int = BRIEF) -> Theorem | None:
        """That two bodies give the same value, from their equality at each point. The second's must exist."""
        ordered = self.op == "integral" and self.law("integral.equal.ordered", first, second, effort=effort)
        if self.op == "integral" and not ordered and INFINITIES.keys() & self.ends:
            return None
        return ordered or self.law("equal", first, second, effort=effort)

    def linear(self, parts: Parts) -> tuple[Term, Theorem] | None:
        """A body that is this combination, and the theorem that the operator goes inside it."""
        body, theorem = ZERO, self.law("zero")
        for c, monomial in parts[::-1]:
            unit = [self.law("one")] if monomial is ONE else []
            if theorem is None or None in unit:
                return None
            for known in [theorem, *filter(None, unit)]:
                self.outside.note(known)
            if not (step := self.law("linear", monomial, body, c=c)):
                return None
            whole, (first, _) = step.conclusion.args[0], step.conclusion.args[1].args
            first = first.with_args([c, unit[0].conclusion.args[1]]) if unit and unit[0] else first
            body = self.body(whole)
            goal = make("=", whole, add(first, theorem.conclusion.args[1]))
            theorem = _rewritten(step, goal, [theorem, *filter(None, unit)])
        return (body, theorem) if theorem else None


def enter(context: Context, x: Term, condition: Term) -> tuple[Term, Context]:
    """A variable that meets the condition on x, and its context. The same condition gives the same again."""
    label = function([x], condition)
    return context.child(label, x.value, lambda new: body_at(label, new))


def _rewritten(theorem: Theorem, goal: Term, equations: list[Theorem]) -> Theorem:
    """An equation with its right side rewritten, and its left side left alone."""
    keep = logic.discharge(logic.reflexive(goal.args[0]), logic.defined_part(theorem, goal.args[0]))
    table = {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations}
    exact = make("=", goal.args[0], logic.replaced(theorem.conclusion.args[1], table))
    return rearrange(logic.replace_equals(theorem, exact, [*equations, keep]), goal)


def continued(theorem: Theorem, equations: list[Theorem]) -> Theorem:
    """From a = b, and equations for parts of b: a = what b then becomes."""
    left, right = theorem.conclusion.args
    equations = [equation for equation in equations if equation.conclusion.args[0] is not left]
    table = {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations}
    value = logic.replaced(right, table)
    return theorem if value is right else _rewritten(theorem, make("=", left, value), equations)
