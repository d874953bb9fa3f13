"""The truth of a formula in a concrete model, by writing it out and evaluating it in balls.

It shares no code with the rules that prove things, and so cross-examines them. What cannot be written out, such as a
quantifier over the reals, is tried at a few points. To be sure of such a guess takes a proof, which `Oracle` supplies.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
from math import comb, floor, prod

from binseq_sym.proof.kernel.enclosure.balls import enclose, fraction, rational_value, truth
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import (
    applied,
    bind,
    body_at,
    conjunction,
    conjuncts,
    fresh,
    fresh_outcome,
    function,
    implies,
    indicator,
    is_formula,
    negation,
    put,
    rejoined,
)
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    BINDERS,
    LIMITS,
    ONE,
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    add,
    inv,
    make,
    mul,
    num,
    rebuild,
    subterms,
)
from binseq_sym.proof.search.models.model import Model

MAX_TERMS = 64  # of a sum or a quantifier that is written out
MAX_OUTCOMES = 300
REALS = tuple(num(Fraction(x)) for x in ("0", "1", "-1", "2", "1/2", "-3/2", "7/3", "-5", "1/50", "12", "-40", "5000"))
INTEGERS = tuple(map(num, (1, 2, 0, 3, -1, 5, 12)))
FUNCTIONS = ("0", "1", "u", "u/2 - 1", "u^2")  # for a quantifier over functions
Truth = bool | None  # None if it cannot be told; `Undefined` is raised


@dataclass(frozen=True)
class Oracle:
    """The prover, in one model."""

    proves: Callable[[Term], bool]
    value: Callable[[Term], Term | None]


class Evaluation:
    """Without an oracle it guesses where it must, and `guessed` says whether it did."""

    def __init__(self, model: Model, oracle: Oracle | None = None) -> None:
        self.model, self.oracle, self.guessed = model, oracle, False
        self._written: dict[Term, Term] = {}

    def holds(self, formula: Term) -> Truth:
        """Whether a formula with the model's variables is true. Raises `Undefined`."""
        return self.truth(put(formula, self.model.values))

    def is_true(self, formula: Term) -> Truth:
        """As `truth`, but what is undefined is not true."""
        try:
            return self.truth(formula)
        except Undefined:
            return False

    def truth(self, formula: Term) -> Truth:
        try:
            value = self._truth(formula)
        except (OutOfReach, InsufficientPrecision):
            value = None
        return self._settled(formula) if value is None else value

    def _settled(self, formula: Term, guess: Truth = None) -> Truth:
        if self.oracle is None:
            self.guessed = True
            return guess
        written = self.written(formula)
        for value in [True, False] if guess is None else [guess]:
            if self.oracle.proves(written if value else negation(written)):
                return value
        return None

    def _truth(self, formula: Term) -> Truth:
        args = formula.args
        match formula.op:
            case "and":
                for part in args:
                    if (value := self.truth(part)) is not True:
                        return value
                return True
            case "implies":
                condition = self.truth(args[0])
                return None if condition is None else not condition or self.truth(args[1])
            case "not":
                return None if (value := self.truth(args[0])) is None else not value
            case "forall":
                return self._for_all(formula)
            case "exists":
                return None if (value := self._for_all(negation(formula))) is None else not value
            case "surely":
                body = self.written(body_at(formula, outcome := fresh_outcome()))
                values = [self.is_true(case) for _, (case,) in self.outcomes(outcome, body)]
                return False if False in values else None if None in values else True
            case "defined":
                try:
                    return (
                        None
                        if self.truth(args[0] if is_formula(args[0]) else make("=", args[0], args[0])) is None
                        else True
                    )
                except Undefined:
                    return False
            case "fact":
                return self._notion(formula)
        written = self.written(formula)
        if written.op not in (*RELATIONS, "integer"):
            return self.truth(written)
        if (
            any(part.op in ("app", "form", "expectation", "derivative", "prod") for part in subterms(written))
            or written.free
        ):
            return None
        return truth(written, {})

    def _for_all(self, formula: Term) -> Truth:
        x = fresh(formula.value)
        body = body_at(formula, x)
        if (whole := self._range(body, x)) is not None:
            points: Sequence[Term] = whole
        elif arities := [len(part.args) - 1 for part in subterms(body) if part.op == "app" and part.args[0] is x]:
            names = [fresh("t") for _ in range(arities[0])]
            points = [function(names, template(example, add(*names))) for example in FUNCTIONS]
        else:
            condition = conjuncts(body.args[0]) if body.op == "implies" else []
            ends = [side for part in condition if part.op in RELATIONS for side in part.args if not side.free]
            near = [add(end, step) for end in ends for step in (ZERO, ONE, num(-1), num(Fraction(1, 1000)))]
            middles = [template("(u + v)/2", *ends[:2])] if ends[1:] else []
            points = [*near, *middles, *(INTEGERS if make("integer", x) in condition else REALS)]
        values: list[Truth] = []
        trouble = None
        oracle, self.oracle = self.oracle, self.oracle if whole is not None else None
        guessed, sure = self.guessed, []
        for point in points:
            self.guessed = False
            try:
                values.append(self.truth(body_at(formula, point)))
            except Undefined as error:
                trouble = error
            else:
                sure.append(not self.guessed)
            guessed |= self.guessed and oracle is None
            if values and values[-1] is False and sure[-1]:
                break
        self.oracle, self.guessed = oracle, guessed
        if False in values:
            return False if values[-1] is False and sure[-1] else self._settled(formula, False)
        if whole is not None and None not in values and trouble:
            raise trouble
        if trouble:
            return None
        return (None if None in values else True) if whole is not None else self._settled(formula, True)

    def _range(self, body: Term, x: Term) -> list[Term] | None:
        """The integers that a quantifier's condition allows, if they are few."""
        match conjuncts(body.args[0]) if body.op == "implies" else []:
            case [Term(op="integer", args=(i,)), Term(op="<=", args=(low, j)), Term(op="<=", args=(k, high)), *_] if (
                i is j is k is x
            ):
                first, last = (rational_value(self.written(end)) for end in (low, high))
                if first is not None and last is not None and last - first < MAX_TERMS:
                    return [num(i) for i in range(-floor(-first), floor(last) + 1)]
        return None

    def outcomes(self, outcome: Term, *terms: Term) -> Iterator[tuple[Fraction, list[Term]]]:
        """The probability of each outcome that the terms can tell apart, and the terms there."""
        draws = self._draws(outcome, *terms)
        choices = [self.model.sources[draw.args[0].value].points for draw in draws]
        if (
            not all(choices)
            or prod(map(len, choices)) > MAX_OUTCOMES
            or any(a.free for d in draws for a in d.args[1:-1])
        ):
            raise OutOfReach("there are too many outcomes")
        for choice in product(*choices):
            table = {draw: value for draw, (value, _) in zip(draws, choice, strict=True)}
            chance = prod((chance for _, chance in choice), start=Fraction(1))
            yield chance, [self.written(_exchanged(term, table)) for term in terms]

    def _draws(self, outcome: Term, *terms: Term) -> list[Term]:
        draws = [part for part in subterms(*terms) if part.op == "app" and part.args[-1] is outcome]
        if any(draw.args[0].value not in self.model.sources for draw in draws):
            raise OutOfReach("a random variable has no law")
        return draws

    def written(self, term: Term) -> Term:
        """The term with its short sums, expectations, derivatives and the like written out, where they can be."""
        if term not in self._written:
            spend(15)
            result = None
            with suppress(OutOfReach, InsufficientPrecision):
                result = self._write(term)
            closed = term.free <= self.model.sources.keys()
            if result is None and self.oracle and closed and term.op in ("expectation", "form", "sequence limit"):
                result = self.oracle.value(term)
            if result is None and term.op in BINDERS:
                x = fresh(term.value)
                result = bind(term.op, x, self.written(body_at(term, x)), *map(self.written, term.args[1:]))
            self._written[term] = result or rejoined(term, [self.written(arg) for arg in term.args])
        return self._written[term]

    def _write(self, term: Term) -> Term | None:
        args = term.args
        match term.op:
            case "=" | "!=" if args[0].op == args[1].op == "tuple":
                left, right = (self._terms(side, ONE, side.args[1]) for side in args)
                same = conjunction(
                    make("=", num(len(left)), num(len(right))), *map(lambda a, b: make("=", a, b), left, right)
                )
                guarded = conjunction(*(make("=", part, part) for part in left + right), same)
                return guarded if term.op == "=" else negation(guarded)
            case "tuple":  # as a function's argument: any one function of its terms will do for an example
                return add(ZERO, *(mul(num(2**i), part) for i, part in enumerate(self._terms(term, ONE, args[1]))))
            case "sum" | "prod":
                return (add if term.op == "sum" else mul)(*self._terms(term, *args[1:]))
            case "expectation":
                body = self.written(body_at(term, outcome := fresh_outcome()))
                return add(*(make("mul", num(chance), value) for chance, (value,) in self.outcomes(outcome, body)))
            case "surely":
                return None
            case "derivative":
                x = fresh("t")
                value = put(
                    differentiate(self.written(body_at(term, x)), x.value, int(args[2].value)),
                    {x.value: self.written(args[1])},
                )
                try:  # the formula may be undefined where the derivative exists
                    return value if value.free or enclose(value, {}, 64) is not None else None
                except Undefined:
                    return None
            case "app":
                indices = [self.written(arg) for arg in args[1:]]
                return term.with_args(
                    [args[0], *(i if (exact := rational_value(i)) is None else num(exact) for i in indices)]
                )
            case "if" if not args[0].free:
                return self._branch(term)
            case "form" if term.value in ("floor", "bit") and not term.free:
                whole = [self._floor(self.written(arg)) for arg in args]
                return num(whole[0] if term.value == "floor" else floor(whole[0] / Fraction(2) ** (whole[1] - 1)) % 2)
            case "form" if term.value == "conditional":
                outcome = fresh_outcome()
                event = indicator(make("=", body_at(args[1], outcome), args[2]))
                means = [
                    self.written(bind("expectation", outcome, mul(x, event))) for x in (body_at(args[0], outcome), ONE)
                ]
                return mul(means[0], inv(means[1]))
        return None

    def _branch(self, term: Term) -> Term | None:
        before, self.guessed = self.guessed, False
        try:
            chosen = self.truth(term.args[0])
        except Undefined as error:
            return error.part
        finally:
            unsure, self.guessed = self.guessed, before
        return None if chosen is None or unsure else self.written(term.args[1 if chosen else 2])

    def _floor(self, term: Term) -> int:
        try:
            value = enclose(term, {}, 128)
        except Undefined:
            raise OutOfReach("it is undefined") from None
        whole = floor(fraction(value))
        if not whole <= value < whole + 1 or abs(whole) > 10**6:
            raise InsufficientPrecision
        return whole

    def _terms(self, binder: Term, low: Term, high: Term) -> list[Term]:
        first, last = (rational_value(self.written(end)) for end in (low, high))
        if first is None or last is None or last - first >= MAX_TERMS:
            raise OutOfReach("its range is not short")
        if first % 1 or last % 1 or last < first - 1:
            return [make("sum", ZERO, num(first), num(last), value="i")]  # which is undefined
        return [self.written(body_at(binder, num(i))) for i in range(int(first), int(last) + 1)]

    def _notion(self, formula: Term) -> Truth:
        args, outcome = formula.args, fresh_outcome()
        match formula.value:
            case "bounded":
                return (
                    self.truth(make("defined", bind("expectation", outcome, body_at(args[0], outcome))))
                    if all(source.points for source in self.model.sources.values())
                    else None
                )
            case "independent":
                return self._independent(outcome, [body_at(arg, outcome) for arg in args])
            case "iid" | "mutually independent":
                return self._family(formula, outcome)
            case "Bernoulli" | "Binomial" | "Normal" | "Poisson" | "Density":
                return self._has_law(formula, outcome)
            case "convex" | "concave":
                chords = [(template("(u + v)/2", s, t), s, t) for s, t in pairwise(REALS[:10])]
                values = [[applied(args[0], [x]) for x in chord] for chord in chords]
                op = "<=" if formula.value == "convex" else ">="
                if any(self.is_true(make(op, mul(num(2), m), add(s, t))) is False for m, s, t in values):
                    return False
            case "continuous":
                if self.truth(make("defined", applied(args[0], [args[1]]))) is False:
                    return False
                if any(part.op in ("if", "form", *LIMITS) for part in subterms(args[0])):
                    return None
            case _:
                return None
        return self._settled(formula, True)

    def _independent(self, outcome: Term, variables: list[Term]) -> Truth:
        """True if no two share a draw; otherwise by their joint law."""
        written = [self.written(v) if v.op != "tuple" else make("guard", *self._entries(v)) for v in variables]
        draws = [self._draws(outcome, term) for term in written]

        def apart(first: Term, second: Term) -> bool:
            return first.args[0] is not second.args[0] or (first is not second and len(first.free | second.free) == 2)

        if all(apart(a, b) for i, mine in enumerate(draws) for others in draws[:i] for a in mine for b in others):
            return self._exist(outcome, variables)
        joint: Counter[tuple[object, ...]] = Counter()
        for chance, values in self.outcomes(outcome, *written):
            exact = tuple(
                tuple(map(rational_value, v.args if old.op == "tuple" else [v]))
                for v, old in zip(values, variables, strict=True)
            )
            if any(None in value for value in exact):
                return None
            joint[exact] += chance  # type: ignore[assignment]
        margins = [
            {cell[i]: sum(p for c, p in joint.items() if c[i] == cell[i]) for cell in joint}
            for i in range(len(variables))
        ]
        return all(joint[cell] == prod(m[v] for m, v in zip(margins, cell, strict=True)) for cell in product(*margins))

    def _entries(self, several: Term) -> list[Term]:
        try:
            return [ZERO, *self._terms(several, ONE, several.args[1])]
        except OutOfReach:
            return [self.written(body_at(several, fresh("i")))]

    def _exist(self, outcome: Term, variables: list[Term]) -> Truth:
        bare = [
            v
            for v in variables
            if not all(p.op in ("app", "var", "num", "tuple", "const", "if", "=") for p in subterms(v))
        ]
        return self.truth(bind("surely", outcome, conjunction(*(make("defined", v) for v in bare)))) if bare else True

    def _family(self, formula: Term, outcome: Term) -> Truth:
        i = fresh("i")
        general = self.written(applied(formula.args[0], [i, outcome]))
        draws = self._draws(outcome, general)
        count = rational_value(formula.args[1]) if formula.args[1:] else None
        if count is not None and (count % 1 or count < 0):
            return False
        if count is not None and count < 8:
            return self._independent(
                outcome, [applied(formula.args[0], [num(k + 1), outcome]) for k in range(int(count))]
            )
        if all(draw.args[1:] == (i, outcome) for draw in draws):
            alike = i.value not in rebuild(general, lambda part: ZERO if part in draws else part).free
            if alike or formula.value != "iid":
                each = bind(
                    "forall", i, implies(conjunction(make("integer", i), make("<=", ONE, i)), make("defined", general))
                )
                plain = all(p.op in ("app", "var", "num", "if", "=") for p in subterms(general))
                return plain or self.truth(bind("surely", outcome, each))
        first = [applied(formula.args[0], [num(k), outcome]) for k in (1, 2)]
        laws = [self._law(outcome, term) for term in first] if formula.value == "iid" else [{}, {}]
        return False if laws[0] != laws[1] or self._independent(outcome, first) is False else None

    def _law(self, outcome: Term, variable: Term) -> dict[Fraction, Fraction]:
        law: dict[Fraction, Fraction] = {}
        for chance, (value,) in self.outcomes(outcome, self.written(variable)):
            if (exact := rational_value(value)) is None:
                raise OutOfReach("a value is not rational")
            law[exact] = law.get(exact, Fraction(0)) + chance
        return law

    def _has_law(self, formula: Term, outcome: Term) -> Truth:
        variable = self.written(body_at(formula.args[0], outcome))
        if formula.value in ("Bernoulli", "Binomial"):
            return self._law(outcome, variable) == self.binomial_law(formula)
        draws = self._draws(outcome, variable)
        if all(self.model.sources[draw.args[0].value].points for draw in draws):
            return False
        return (
            True
            if [variable] == draws
            and self.model.sources[variable.args[0].value].law == (formula.value, *formula.args[1:])
            else None
        )

    def binomial_law(self, law: Term) -> dict[Fraction, Fraction]:
        """The values of a Bernoulli or binomial law that have a positive probability; none, if it is no law."""
        n, p = (rational_value(self.written(arg)) for arg in (ONE, *law.args[1:])[-2:])
        if n is None or p is None or n > MAX_OUTCOMES:
            raise OutOfReach("the law cannot be written out")
        if n % 1 or not 0 <= p <= 1 or n < 0:
            return {}
        chances = {Fraction(k): comb(int(n), k) * p**k * (1 - p) ** (int(n) - k) for k in range(int(n) + 1)}
        return {value: chance for value, chance in chances.items() if chance}


def _exchanged(term: Term, table: dict[Term, Term]) -> Term:
    return rebuild(term, lambda part: table.get(part, part))
