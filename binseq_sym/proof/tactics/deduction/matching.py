"""Finding values for a rule's variables that turn its patterns into given terms, up to algebra.

A function variable is found by abstraction: g(X) matches exp(t*X) with g(x) = exp(t*x), once X is known.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.language.budget import remembered, spend
from binseq_sym.proof.language.formulas import bind, body_at, fresh, function, is_formula, is_outcome, put, rejoined
from binseq_sym.proof.language.terms import BINDERS, INFINITIES, OutOfReach, Term, add, inv, mul, neg, subterms, var
from binseq_sym.proof.tactics.deduction.shapes import alike, linear_parts

MAX_PARTS = 6  # of a sum or a product whose every division among the parts of a pattern is tried
Values = dict[str, Term]
Pair = tuple[Term, Term]


def matches(
    pairs: Sequence[Pair], variables: frozenset[str], values: Values, lenient: bool = False
) -> Iterator[Values]:
    """Each extension of `values` under which every pattern is its target.

    If `lenient`, two numbers without a bound variable match although they look different: they may be provably equal.
    """
    return _Matcher(variables, lenient).solve(list(pairs), values)


class _Matcher:
    def __init__(self, variables: frozenset[str], lenient: bool) -> None:
        self.variables, self.lenient = variables, lenient
        self.local: set[str] = set()  # the bound variables that were opened, which no value may mention

    def solve(self, pairs: list[Pair], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        spend(20 * len(pairs))
        try:
            pairs = [(_bare(put(pattern, values)), _bare(target)) for pattern, target in pairs]
        except OutOfReach:
            return
        index = min(range(len(pairs)), key=lambda i: self._difficulty(pairs[i][0]))
        rest = pairs[:index] + pairs[index + 1 :]
        for found, more in self._step(*pairs[index]):
            if all(self.local.isdisjoint(value.free) for value in found.values()):
                yield from self.solve(more + rest, values | found)

    def _open(self, term: Term) -> frozenset[str]:
        return term.free & self.variables

    def _is_flexible(self, pattern: Term) -> bool:
        return pattern.op in ("app", "event") and pattern.args[0].value in self.variables

    def _difficulty(self, pattern: Term) -> int:
        if not self._open(pattern) or pattern.op == "var":
            return 0
        if self._is_flexible(pattern):
            return 4 if any(map(self._open, pattern.args[1:])) else 2
        return 3 if pattern.op in ("add", "mul") else 1

    def _step(self, pattern: Term, target: Term) -> Iterator[tuple[Values, list[Pair]]]:
        """The ways to make progress: new values, and the pairs that remain."""
        if is_formula(pattern) != is_formula(target) or (pattern in INFINITIES) != (target in INFINITIES):
            return
        if not self._open(pattern):
            free = self.lenient and not is_formula(pattern) and self.local.isdisjoint(pattern.free | target.free)
            if alike(pattern, target) or (free and _is_number(pattern) and _is_number(target)):
                yield {}, []
        elif pattern.op == "var":
            yield from [({pattern.value: target}, [])] if target.op != "lambda" else []
        elif self._is_flexible(pattern):
            yield from self._abstract(pattern, target)
        elif pattern.op in ("add", "mul"):
            yield from self._divide(pattern, target)
        elif pattern.op == target.op and len(pattern.args) == len(target.args):
            if pattern.op in BINDERS:
                # The same names serve every match, since none of them outlives it. So the same terms recur.
                x = var(f"{pattern.value.partition('#')[0]}#bound{len(self.local)}")
                self.local.add(x.value)
                yield (
                    {},
                    [(body_at(pattern, x), body_at(target, x)), *zip(pattern.args[1:], target.args[1:], strict=True)],
                )
            elif pattern.value == target.value:
                for args in (target.args, target.args[::-1]) if pattern.op in ("=", "!=") else (target.args,):
                    yield {}, list(zip(pattern.args, args, strict=True))
        elif pattern.op == "app":
            inner = (
                part
                for part in _closed_parts(target)
                if part.op == "app" and part is not target and alike(part, target)
            )
            yield from (({}, [(pattern, part)]) for part in inner)

    def _abstract(self, pattern: Term, target: Term) -> Iterator[tuple[Values, list[Pair]]]:
        head, *args = pattern.args
        unsettled = next((arg for arg in args if self._open(arg)), None)
        if unsettled is None:
            yield {head.value: _as_function(target, *args)}, []
        elif unsettled.op != "var" and not self._is_flexible(unsettled):
            yield from (
                ({}, [(unsettled, part), (pattern, target)])
                for part in _closed_parts(target)
                if part.op == unsettled.op
            )
        elif (
            target.op == "app"
            and len(target.args) == len(pattern.args)
            and unsettled.op == "var"
            and is_outcome(target.args[-1]) == is_outcome(args[-1])
        ):
            yield {head.value: target.args[0]}, list(zip(args, target.args[1:], strict=True))
        elif unsettled.op != "var":
            # g(f(t)): the outermost operation is g, if only one of its arguments moves.
            moving = {arg for arg in target.args if not self.local.isdisjoint(arg.free)}
            if len(moving) == 1 and target.op not in BINDERS and (inner := moving.pop()).op not in ("var", "lambda"):
                yield {}, [(unsettled, inner), (pattern, target)]

    def _divide(self, pattern: Term, target: Term) -> Iterator[tuple[Values, list[Pair]]]:
        """Share the terms of a sum, or the factors of a product, among the parts of the pattern."""
        join = add if pattern.op == "add" else mul
        slots, parts = [], list(target.args) if target.op == pattern.op else [target]
        for slot in pattern.args:
            twin = next((part for part in parts if alike(part, slot)), None) if not self._open(slot) else None
            if twin is None:
                slots.append(slot)
            else:
                parts.remove(twin)
        if not all(map(self._open, slots)):  # a part of the pattern has no twin, so solve for its one variable
            names = self._open(pattern)
            alone = [part for part in subterms(pattern) if part.op == "var" and {part.value} == names]
            if (
                alone
                and not any(map(self._is_flexible, subterms(pattern)))
                and (line := linear_parts(pattern, alone[0]))
            ):
                value = in_order(mul(add(target, neg(line[1])), inv(line[0])))
                if self.local.isdisjoint(value.free):
                    yield {alone[0].value: value}, []
                    return
        # A slot with no bound variable takes all the parts that have none, and may be empty.
        constant = [slot for slot in slots if self.local.isdisjoint(slot.free)]
        taken: list[Pair] = []
        if len(constant) == 1 and len(slots) > 1:
            taken = [(constant[0], join(*(part for part in parts if self.local.isdisjoint(part.free))))]
            slots.remove(constant[0])
            parts = [part for part in parts if not self.local.isdisjoint(part.free)]
        if len(parts) <= MAX_PARTS or len(slots) == 1:
            owners = list(product(range(len(slots)), repeat=len(parts)))
        else:
            owners = [tuple(int(i != j) for i in range(len(parts))) for j in range(len(parts))]
        for choice in sorted((c for c in owners if len(set(c)) == len(slots)), key=lambda c: c.count(0)):
            shares = [
                join(*(p for p, owner in zip(parts, choice, strict=True) if owner == i)) for i in range(len(slots))
            ]
            if len(slots) > 1 or slots[0].op != pattern.op:
                yield {}, [*taken, *zip(slots, shares, strict=True)]


def _bare(term: Term) -> Term:
    while term.op == "guard":
        term = term.args[0]
    return term if term in INFINITIES else in_order(term)


def _is_number(term: Term) -> bool:
    """Whether it is a number, or a constant function."""
    return term.op != "lambda" or (term.value not in term.args[0].free and _is_number(term.args[0]))


def _closed_parts(term: Term) -> Iterator[Term]:
    """The parts that mention no variable which is bound inside the term."""
    return (part for part in subterms(term) if not any(name.endswith("#") for name in part.free))


@remembered
def _as_function(term: Term, *arguments: Term) -> Term:
    """The term, as a function of the parts that look like the arguments."""
    names = [fresh(arg.value if arg.op == "var" else "t") for arg in arguments]
    return function(names, _exchange(term, list(zip(arguments, names, strict=True)), {}))


def _exchange(part: Term, pairs: list[Pair], done: dict[Term, Term]) -> Term:
    if part not in done:
        done[part] = _exchange_once(part, pairs, done)
    return done[part]


def _exchange_once(part: Term, pairs: list[Pair], done: dict[Term, Term]) -> Term:
    for old, new in pairs:
        if part is old or (old.op != "var" and part.op != "lambda" and not is_formula(part) and alike(part, old)):
            return new
    if part.op in BINDERS:
        x = fresh(part.value)
        return bind(part.op, x, *(_exchange(arg, pairs, done) for arg in (body_at(part, x), *part.args[1:])))
    args = [_exchange(arg, pairs, done) for arg in part.args]
    # A sum or a product may have been merged into a longer one.
    for old, new in pairs if part.op in ("add", "mul") else ():
        inner = in_order(old)
        if inner.op == part.op and set(inner.args) <= set(part.args):
            return part.with_args([new, *(done[arg] for arg in part.args if arg not in inner.args)])
    return rejoined(part, args)
