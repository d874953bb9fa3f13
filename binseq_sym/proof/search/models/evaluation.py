"""The truth of a formula in a concrete model, by writing it out and evaluating it in balls.

It shares no code with the rules that prove things, and so cross-examines them. What cannot be written out, such as a
quantifier over the reals, is tried at a few points. To be sure of such a guess takes a proof, which `Oracle` supplies.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import floor, prod

from binseq_sym.proof.kernel.enclosure.balls import (
    PRECISIONS,
    TIE,
    enclose,
    fraction,
    ladder,
    order,
    rational_value,
    truth,
)
from binseq_sym.proof.language.budget import MAX_REMEMBERED, remembered, spend
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import (
    TRUE,
    bind,
    body_at,
    conjunction,
    conjuncts,
    fresh,
    fresh_outcome,
    function,
    indicator,
    is_formula,
    negation,
    put,
    rejoined,
)
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    BINDERS,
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
    var,
)
from binseq_sym.proof.search.models import notions
from binseq_sym.proof.search.models.model import MAX_OUTCOMES, REALS, Model, Truth

MAX_NESTED = 4  # quantifiers in a formula that is tried at samples
MAX_TERMS = 64  # of a sum or a quantifier that is written out
INTEGERS = tuple(map(num, (1, 2, 0, 3, -1, 5, 12)))
FUNCTIONS = ("0", "1", "u", "u/2 - 1", "u^2")  # for a quantifier over functions
STEPS = tuple(num(Fraction(x)) for x in ("0", "1", "-1", "1/1000"))  # from an end of a quantifier's range
_WRITTEN = {*RELATIONS, "integer", "num", "var", "const", "add", "mul", "neg", "inv", "pow", "call", "guard"}
_NOT_NUMERICAL = ("app", "form", "expectation", "derivative", "prod", "and", "implies", "forall", "exists", "not")


@dataclass(frozen=True)
class Oracle:
    """The prover, in one model."""

    proves: Callable[[Term], bool]
    value: Callable[[Term], Term | None]


NO_ORACLE = Oracle(lambda formula: False, lambda term: None)


class Evaluation:
    """Without an oracle it guesses where it must, and `guessed` says whether it did.

    If it is `rough`, an integral gets few digits. That suits a hypothesis, since no number of them proves an equation.
    Evaluations without an oracle may share what they have `written` out, since a source has one name in every model.
    """

    def __init__(
        self, model: Model, oracle: Oracle | None = None, rough: bool = False, written: dict[Term, Term] | None = None
    ) -> None:
        self.model, self.oracle, self.rough, self.guessed = model, oracle, rough, False
        self._written = {} if written is None else written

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
        return self.settled(formula) if value is None else value

    def settled(self, formula: Term, guess: Truth = None) -> Truth:
        """The guess, if there is no oracle. Otherwise what the oracle proves of it, or of either value."""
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
                return self._is_defined(args[0])
            case "fact":
                return notions.truth(self, formula)
        return self._relation(self.written(formula))

    def _is_defined(self, term: Term) -> Truth:
        try:
            value = self.truth(term if is_formula(term) else make("=", term, term))
        except Undefined:
            return False
        return None if value is None else True

    def _relation(self, written: Term) -> Truth:
        if written.op not in (*RELATIONS, "integer"):
            return self.truth(written)
        if written.free or not _is_numerical(written):
            return None
        if written.op == "integer":
            return truth(written, {})
        sign = _order(written, self.rough)
        # Sides that agree to many digits may be equal, or may differ by as little as Phi(40) does from 1.
        if sign is TIE and self.oracle is None and 0 in RELATIONS[written.op]:
            return self.settled(written, True)
        return sign in RELATIONS[written.op] if isinstance(sign, int) else None

    def _for_all(self, formula: Term) -> Truth:
        x, body = var(formula.value), formula.args[0]
        whole = self._range(body, x)
        return self._at_samples(formula, _samples(body, x)) if whole is None else self._at_each(formula, whole)

    def _at_each(self, formula: Term, points: Sequence[Term]) -> Truth:
        """A quantifier over these points alone. One false case makes it false, even if another is undefined."""
        values: list[Truth] = []
        trouble = None
        for point in points:
            try:
                values.append(self.truth(body_at(formula, point)))
            except Undefined as error:
                trouble = error
            if False in values:
                return False
        if None in values:
            return None
        if trouble:
            raise trouble
        return True

    def _at_samples(self, formula: Term, points: Sequence[Term]) -> Truth:
        """A quantifier over infinitely many values. Only a case that is certainly false settles it without a proof."""
        if sum(part.op in ("forall", "exists") for part in subterms(formula)) > MAX_NESTED:
            return self.settled(formula, None if self.oracle is None else True)
        guesser = Evaluation(self.model, rough=self.rough, written=None if self.oracle else self._written)
        seems_false = undefined = False
        for point in points:
            guesser.guessed = False
            try:
                fails = guesser.truth(body_at(formula, point)) is False
            except Undefined:
                undefined = True
                continue
            if fails and not guesser.guessed:
                return False
            seems_false |= fails
        if seems_false or guesser._changes_sign(formula, points):
            return self.settled(formula, False)
        return None if undefined else self.settled(formula, True)

    def _changes_sign(self, formula: Term, points: Sequence[Term]) -> bool:
        """Whether it says that two sides never meet, although each is somewhere the greater."""
        signs = set()
        for point in points:
            body = body_at(formula, point)
            condition, relation = body.args if body.op == "implies" else (TRUE, body)
            if relation.op != "!=" or any(part.op == "integer" for part in conjuncts(condition)):
                return False
            if self.is_true(condition):
                signs.add(self.is_true(make("<", *relation.args)))
        return {True, False} <= signs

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
        draws = self.draws(outcome, *terms)
        choices = [self.model.sources[draw.args[0].value].points for draw in draws]
        has_free_index = any(index.free for draw in draws for index in draw.args[1:-1])
        if has_free_index or not all(choices) or prod(map(len, choices)) > MAX_OUTCOMES:
            raise OutOfReach("there are too many outcomes")
        for choice in product(*choices):
            table = {draw: value for draw, (value, _) in zip(draws, choice, strict=True)}
            chance = prod((chance for _, chance in choice), start=Fraction(1))
            yield chance, [self.written(_exchanged(term, table)) for term in terms]

    def draws(self, outcome: Term, *terms: Term) -> list[Term]:
        """The values of sources on which the terms depend."""
        draws = [part for part in subterms(*terms) if part.op == "app" and part.args[-1] is outcome]
        if any(draw.args[0].value not in self.model.sources for draw in draws):
            raise OutOfReach("a random variable has no law")
        return draws

    def written(self, term: Term) -> Term:
        """The term with its short sums, expectations, derivatives and the like written out, where they can be."""
        if _is_written(term):
            return term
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
                same = self._equal_terms(*args)
                return same if term.op == "=" else negation(same)
            case "tuple":  # as a function's argument: any one function of its terms will do for an example
                return add(ZERO, *(mul(num(2**i), part) for i, part in enumerate(self.terms(term, ONE, args[1]))))
            case "sum" | "prod":
                return (add if term.op == "sum" else mul)(*self.terms(term, *args[1:]))
            case "expectation":
                body = self.written(body_at(term, outcome := fresh_outcome()))
                return add(*(make("mul", num(chance), value) for chance, (value,) in self.outcomes(outcome, body)))
            case "derivative":
                return self._derivative(term)
            case "app":
                return term.with_args([args[0], *(_as_number(self.written(arg)) for arg in args[1:])])
            case "if" if not args[0].free:
                return self._branch(term)
            case "form" if term.value == "floor" and not term.free:
                return num(self._floor(args[0]))
            case "form" if term.value == "bit" and not term.free:
                word, place = map(self._floor, args)
                return num(floor(word / Fraction(2) ** (place - 1)) % 2)
            case "form" if term.value == "conditional":
                return self._conditional_mean(*args)
        return None

    def _equal_terms(self, first: Term, second: Term) -> Term:
        """That two tuples are equal, as a formula that is undefined if one of their terms is."""
        left, right = (self.terms(side, ONE, side.args[1]) for side in (first, second))
        pairs = [*((part, part) for part in left + right), (num(len(left)), num(len(right)))]
        return conjunction(*(make("=", *pair) for pair in [*pairs, *zip(left, right, strict=False)]))

    def _derivative(self, term: Term) -> Term | None:
        x = var(f"t#slope{term.height}")  # the same at every point, so that the formula is worked out once
        x = fresh("t") if x.value in term.free else x
        formula = _differentiated(self.written(body_at(term, x)), x.value, int(term.args[2].value))
        value = put(formula, {x.value: self.written(term.args[1])})
        try:  # the formula may be undefined where the derivative exists
            return value if value.free or enclose(value, {}, 64) is not None else None
        except Undefined:
            return None

    def _conditional_mean(self, variable: Term, condition: Term, value: Term) -> Term:
        outcome = fresh_outcome()
        event = indicator(make("=", body_at(condition, outcome), value))
        bodies = mul(body_at(variable, outcome), event), event
        total, chance = (self.written(bind("expectation", outcome, body)) for body in bodies)
        return mul(total, inv(chance))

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
            value = enclose(self.written(term), {}, 128)
        except Undefined:
            raise OutOfReach("it is undefined") from None
        whole = floor(fraction(value))
        if not whole <= value < whole + 1 or abs(whole) > 10**6:
            raise InsufficientPrecision
        return whole

    def terms(self, binder: Term, low: Term, high: Term) -> list[Term]:
        """The body at each integer of a short range, written out."""
        first, last = (rational_value(self.written(end)) for end in (low, high))
        if first is None or last is None or last - first >= MAX_TERMS:
            raise OutOfReach("its range is not short")
        if first % 1 or last % 1 or last < first - 1:
            return [make("sum", ZERO, num(first), num(last), value="i")]  # which is undefined
        return [self.written(body_at(binder, num(i))) for i in range(int(first), int(last) + 1)]


@lru_cache(MAX_REMEMBERED)
def _is_written(term: Term) -> bool:
    return term.op in _WRITTEN and all(map(_is_written, term.args))


@lru_cache(MAX_REMEMBERED)
def _is_numerical(term: Term) -> bool:
    return term.op not in _NOT_NUMERICAL and all(map(_is_numerical, term.args))


@remembered
def _differentiated(term: Term, name: str, times: int) -> Term:
    return differentiate(term, name, times)


@remembered
def _order(relation: Term, rough: bool) -> int | str | None:
    return order(relation, {}, ladder(relation, rough) if relation.height else PRECISIONS)


def _samples(body: Term, x: Term) -> list[Term]:
    """Values at which to try a quantifier's variable: a few functions, or numbers that start near its range's ends."""
    if calls := [part for part in subterms(body) if part.op == "app" and part.args[0] is x]:
        names = [fresh("t") for _ in calls[0].args[1:]]
        return [function(names, template(example, add(*names))) for example in FUNCTIONS]
    condition = conjuncts(body.args[0]) if body.op == "implies" else []
    ends = [side for part in condition if part.op in RELATIONS for side in part.args if not side.free]
    near = [add(end, step) for end in ends for step in STEPS]
    middle = [template("(u + v)/2", *ends[:2])] if ends[1:] else []
    return [*near, *middle, *(INTEGERS if make("integer", x) in condition else REALS)]


def _as_number(term: Term) -> Term:
    exact = rational_value(term)
    return term if exact is None else num(exact)


def _exchanged(term: Term, table: dict[Term, Term]) -> Term:
    return rebuild(term, lambda part: table.get(part, part))
