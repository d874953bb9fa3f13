"""Normal forms of terms, under hypotheses.

A term is put in normal form from the inside out. Each divisor, radicand and argument is shown to be in its domain
before the laws of that operation are used, so a proof also shows that both sides are defined.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import prod

from flint import arb, ctx

from binseq_sym.proof.kernel.algebra.function_values import Laws
from binseq_sym.proof.kernel.algebra.queries import Budget
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.algebra.smt import Solver
from binseq_sym.proof.kernel.algebra.tower import Tower
from binseq_sym.proof.kernel.enclosure.balls import fraction, ladder, truth
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.language.budget import MAX_REMEMBERED, remembered
from binseq_sym.proof.language.formulas import conjunction, conjuncts, is_formula, numeric_arguments, numeric_positions
from binseq_sym.proof.language.functions import ABS, EXP
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import NEGATIONS, RELATIONS, ZERO, OutOfReach, Term, Undefined, make, subterms

MAX_ROOT = 24


class MaybeUndefined(OutOfReach):
    def __init__(self, condition: Term) -> None:
        self.condition = condition

    def __str__(self) -> str:
        return f"it is defined only where {text(self.condition)}, which was not proved"


class Fork(Exception):
    def __init__(self, condition: Term) -> None:
        self.condition = condition


class Forms:
    """Normal forms under hypotheses. A hypothesis holds only where it is defined, so its own domain is assumed."""

    def __init__(self, hypotheses: Sequence[Term], budget: Budget) -> None:
        self.solver = Solver(budget)
        self.tower = Tower(self.solver)
        self.kinks: list[Term] = []
        self.known: dict[Term, Ratio] = {}
        self._laws = Laws(self)
        self._powers: list[tuple[Ratio, Ratio, Ratio]] = []
        self._whole: list[Ratio] = []
        self._unknowns: dict[tuple[object, ...], list[tuple[list[Ratio], Ratio]]] = {}  # the known (arguments, value)
        self._assuming = True
        # Short hypotheses first: they give the signs by which the roots in the long ones split.
        pending = sorted(conjuncts(*hypotheses), key=_length)
        for implications in (False, True):
            self._assuming = not implications
            for hypothesis in (h for h in pending if (h.op == "implies") == implications):
                try:
                    self.assume(hypothesis)
                except OutOfReach:  # to leave a hypothesis out is safe
                    self.solver.complete = False

    def model(self) -> dict[str, Fraction]:
        variables = ((term.value, form.index) for term, form in self.known.items() if term.op == "var")
        point = self.solver.model()
        return {name: point[index] for name, index in variables if index in point}

    def proves(self, goal: Term) -> bool:
        """As `entails`, but products of exponentials are also compared by their logarithms."""
        if (proved := self.entails(goal, briefly=True)) or goal.op not in RELATIONS:
            return proved
        positive = (self.entails(make(">", side, ZERO), briefly=True) for side in goal.args)
        if goal.op in ("<", "<=", ">", ">=") and self._laws.knows(EXP) and all(positive):
            logarithms = [self.tower.log(self(side)) for side in goal.args]
            if self.solver.entails(logarithms[0] - logarithms[1], goal.op):
                return True
        return self.entails(goal)

    def entails(self, relation: Term, briefly: bool = False) -> bool:
        if relation.op == "defined":
            return self._exists(relation.args[0])
        if relation.op not in (*RELATIONS, "integer"):
            raise OutOfReach(f"algebra cannot decide {text(relation)}")
        if not relation.free and (known := _closed_truth(relation)) is not None:
            return known or self.solver.contradictory()
        if relation.op == "integer":
            return self.is_whole(self(relation.args[0]))
        return self.solver.entails(self.gap(relation), relation.op, briefly)

    def gap(self, relation: Term) -> Ratio:
        return self(relation.args[0]) - self(relation.args[1])

    def assume(self, relation: Term, weak: bool = False) -> None:
        if relation.op in RELATIONS:
            self.solver.assume(self.gap(relation), relation.op, weak)
        elif relation.op == "integer":
            self._assume_whole(self(relation.args[0]))
        elif relation.op == "defined":
            self._exists(relation.args[0])
        else:
            relations: list[Term] = []
            shape = _clause(relation, relations)
            with suppress(Fork):
                self.solver.assume_clause(shape, [(self.gap(part), part.op) for part in relations])

    def _exists(self, term: Term) -> bool:
        """True, or else raises. A relation is defined where its sides are."""
        for part in term.args if term.op in (*RELATIONS, "integer") else [term]:
            self(part)
        return True

    def _assume_whole(self, value: Ratio) -> None:
        self._whole.append(value)
        if value.index < 0:
            self.solver.assume((generator := self.tower.generator(value)) - value, "=")
            value = generator
        self.solver.integers |= {value.index}

    def is_whole(self, value: Ratio) -> bool:
        def plainly(v: Ratio) -> bool:
            coefficients = all(c.q == 1 for c in v.top.coeffs())
            return coefficients and v.bottom.is_one() and v.generators <= self.solver.integers

        return plainly(value) or any(plainly(value - known) or plainly(value + known) for known in self._whole)

    def _require(self, relation: str, term: Term) -> None:
        self._need(make(relation, term, ZERO))

    def _need(self, condition: Term) -> None:
        term = condition.args[0]
        if self._assuming:
            self.assume(condition)
        elif condition.op == "!=" and term.op in ("mul", "neg", "inv", "pow"):
            # Factor by factor, as typed: z3 cannot see a product once it is multiplied out.
            for factor in term.args[:1] if term.op == "pow" else term.args:
                self._require("!=", factor)
        elif condition.args[1] is ZERO and _typed_signs(term) <= RELATIONS[condition.op]:
            self.assume(condition)
        elif not self.entails(condition):
            raise MaybeUndefined(condition)

    def __call__(self, term: Term) -> Ratio:
        if term not in self.known:
            self.known[term] = self._compute(term)
        return self.known[term]

    def _compute(self, term: Term) -> Ratio:
        if term.op == "if":
            return self._branch(*term.args)
        if term.op not in ("num", "var", "const", "add", "mul", "neg", "inv", "pow", "call", "guard"):
            return self._unknown(term)
        args, tower = [self(arg) for arg in term.args], self.tower
        match term.op:
            case "num":
                return tower.one * term.value
            case "var":
                return tower.generator()
            case "const":
                return self._constant(term.value)
            case "add":
                return sum(args[1:], start=args[0])
            case "mul":
                return prod(args[1:], start=args[0])
            case "neg":
                return -args[0]
            case "inv":
                self._require("!=", term.args[0])
                return args[0] ** -1
            case "pow":
                return self._power(term, *args)
            case "call":
                return self._call(term, args[0])
        return args[0]

    def _unknown(self, term: Term) -> Ratio:
        """A sum, an expectation or the like, as a function of its arguments. Only a hypothesis shows that it exists."""
        if is_formula(term):
            raise OutOfReach(f"algebra cannot decide {text(term)}")
        numbers = numeric_arguments(term)
        arguments = [self(arg) for arg in numbers]
        fixed = [None if index in numeric_positions(term) else in_order(arg) for index, arg in enumerate(term.args)]
        graph = self._unknowns.setdefault((term.op, term.value, *fixed), [])
        distances = [
            (sum(((a - b) ** 2 for a, b in zip(arguments, known, strict=True)), start=self.tower.one * 0), value)
            for known, value in graph
        ]
        for distance, value in distances:
            if not distance or (not self._assuming and self.solver.entails(distance, "=", briefly=True)):
                return value
        if not self._assuming:
            raise OutOfReach(f"no closed form was found for {text(term)}")
        self.solver.complete = False
        generator = self.tower.generator(*arguments)
        for distance, value in distances:
            if distance.rational is None:
                self.solver.assume_zero_together(distance, generator - value)
        graph.append((arguments, generator))
        return generator

    def _branch(self, condition: Term, then: Term, otherwise: Term) -> Ratio:
        if condition.op in ("and", "implies"):
            first, rest = condition.args[0], make("if", conjunction(*condition.args[1:]), then, otherwise)
            return self._branch(first, rest, otherwise if condition.op == "and" else then)
        if condition.op not in RELATIONS:
            raise OutOfReach(f"algebra cannot decide {text(condition)}")
        for case, branch in zip(cases(condition), (then, otherwise), strict=True):
            if self.entails(case):
                return self(branch)
        raise Fork(condition)

    def _constant(self, name: str) -> Ratio:
        if name == "oo":
            raise OutOfReach("oo is not a real number, and can only be the end of an integral or the point of a limit")
        generator = self.tower.generator()
        with ctx.workprec(128):
            self.tower.enclose(generator, arb.pi() if name == "pi" else arb.const_euler())
        return generator

    def _power(self, term: Term, base: Ratio, exponent: Ratio) -> Ratio:
        fixed = exponent.rational
        # z3 is lost among roots of high degree, so those are left to exp and log.
        if fixed is not None and (fixed.denominator <= MAX_ROOT or not self.solver.entails(base, ">")):
            if fixed.denominator > 1 or fixed < 0:
                self._require("!=" if fixed.denominator == 1 else ">=" if fixed > 0 else ">", term.args[0])
            return self.tower.power(base, fixed)
        if self.solver.entails(base, ">"):
            return self(template("exp(v*log(u))", *term.args))
        if not base and self.solver.entails(exponent, ">", briefly=True):
            return base
        whole, signed = self.is_whole(exponent), not self.solver.entails(base, ">=")
        if (signed and not whole) or not (self.solver.entails(exponent, ">=") or self.solver.entails(base, "!=")):
            # Not assumed even of a hypothesis: a power may also be defined at a negative base.
            raise MaybeUndefined(make(">", term.args[0], ZERO))
        if whole and base and (split := self._whole_power(base, exponent)) is not None:
            return split
        for known_base, known_exponent, value in self._powers:
            shift = (exponent - known_exponent).rational
            alike = not base - known_base and shift is not None and shift.denominator == 1
            if alike and (not shift or shift > 0 or self.solver.entails(base, "!=")):
                return value * base ** int(shift or 0)
        value = self.tower.generator(base, exponent)
        for known_base, known_exponent, known in self._powers:
            if not base - known_base and (shift := (known_exponent - exponent).rational) and shift.denominator == 1:
                self.solver.assume(known - value * base ** int(shift), "=")
        self._powers.append((base, exponent, value))
        if not signed:
            self.solver.assume(value, ">=")
        if whole and base.rational == -1:
            self.solver.assume(value * value - 1, "=")
            self.tower.field.relate(value, 2, self.tower.one)
        return value

    def _whole_power(self, base: Ratio, exponent: Ratio) -> Ratio | None:
        """A power that is defined, as a product over the factors of its base or the terms of its whole exponent."""
        one, (constant, factors) = self.tower.one, base.factors()
        signs = [-1 if self.solver.signs(factor) <= {-1, 0} else 1 for factor, _ in factors]
        constant *= prod(sign ** abs(count) for sign, (_, count) in zip(signs, factors, strict=True))
        parts = [(factor * sign, exponent, count) for sign, (factor, count) in zip(signs, factors, strict=True)]
        parts += [(one * c, exponent, 1) for c in (abs(constant), -1 if constant < 0 else 1) if c != 1]
        if len(parts) == 1 and parts[0][2] == 1:
            terms = [(term, fraction(term.top.leading_coefficient())) for term in exponent.summands()]
            parts = [(base, term * (1 / count), int(count)) for term, count in terms]
            whole = all(c.denominator == 1 for _, c in terms) and all(self.is_whole(part) for _, part, _ in parts)
            natural = (count > 0 and self.solver.entails(part, ">=", briefly=True) for _, part, count in parts)
            if [c for _, c in terms] == [1] or not whole or not (self.solver.entails(base, "!=") or all(natural)):
                return None
        return prod((self(make("pow", self.name(b), self.name(e))) ** count for b, e, count in parts), start=one)

    def _call(self, term: Term, argument: Ratio) -> Ratio:
        function = term.value
        for condition in conditions(function.domain, u=term.args[0]):
            self._need(condition)
        if function.rewrite:
            return self(template(function.rewrite, *term.args))
        if function is ABS:
            kinks, value = self.tower.kinks, self.tower.absolute(argument)
            if self.tower.kinks == kinks:
                return value
            for sign, relation in ((1, ">="), (-1, "<=")):
                if self.solver.entails(argument, relation, briefly=True):
                    return argument * sign
            self.kinks.append(make(">=", term.args[0], ZERO))
            return value
        return self._laws.value(function, argument)

    def name(self, form: Ratio) -> Term:
        """A term that stands for the form."""
        self.known[name := make("var", value=f"#form{len(self.known)}")] = form
        return name


def _clause(formula: Term, relations: list[Term]) -> str:
    """The connectives in z3's syntax, with {} for each relation. They are classical where all is defined."""
    if formula.op in RELATIONS:
        relations.append(formula)
        return "{}"
    if formula.op not in ("and", "implies"):
        raise OutOfReach(f"algebra cannot use {text(formula)}")
    return f"({'and' if formula.op == 'and' else '=>'} {' '.join(_clause(arg, relations) for arg in formula.args)})"


def _typed_signs(term: Term) -> set[int]:
    """The signs that a term can take where it is defined, from its shape alone, as in 1 + x^2/3."""
    match term.op:
        case "num":
            return {(term.value > 0) - (term.value < 0)}
        case "pow" if term.args[1].op == "num" and term.args[1].value % 2 == 0 and term.args[1] is not ZERO:
            return {0, 1}
        case "add" | "mul" | "inv":
            parts = [_typed_signs(arg) for arg in term.args]
            if not any(-1 in signs for signs in parts):
                return {1} if (any if term.op == "add" else all)(0 not in signs for signs in parts) else {0, 1}
    return {-1, 0, 1}


def cases(condition: Term) -> tuple[Term, Term]:
    return condition, make(NEGATIONS[condition.op], *condition.args)


@remembered
def _closed_truth(relation: Term) -> bool | None:
    try:
        return truth(relation, {}, ladder(relation, rough=relation.op == "="))  # which no digits would prove
    except Undefined:
        return None


@lru_cache(MAX_REMEMBERED)
def _length(term: Term) -> tuple[bool, int]:
    """Whether it has branches, and how many parts."""
    parts = list(subterms(term))
    return any(part.op == "if" for part in parts), len(parts)
