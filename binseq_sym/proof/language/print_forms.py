"""What the printers of plain text and of LaTeX share: precedence, chains, and the forms that both know."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from binseq_sym.proof.language.display import as_typed
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.parser import links
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
    Term,
    make,
    neg,
    num,
    rebuild,
)

IMPLIES, OR, AND, NOT, SUM, PRODUCT, POWER, ATOM = range(8)
_LEVELS = {"add": SUM, "neg": SUM, "mul": PRODUCT, "inv": PRODUCT, "pow": POWER}
_LEVELS |= {"quantifier": IMPLIES, "implies": IMPLIES, "or": OR, "and": AND, "not": NOT}
_SHARED = (*RELATIONS, "member")  # restrictions that a reader applies to each variable of a list


def spelled(term: Term) -> Term:
    """The same term, in the forms that both printers know."""
    term = as_typed(term)
    if term.op == "guard":
        return spelled(term.args[0])
    if term.op == "quantifier" and term.args[3:] and term.args[1] is not TRUE and term.args[1].op not in _SHARED:
        # In `forall s, 0 < t < 1`, s would seem to be unrestricted.
        body, restriction, first, *others = term.args
        own = rebuild(restriction, lambda part: first if part is others[-1] else part)
        return term.with_args([term.with_args([body, restriction, *others]), own, first])
    if term.op == "inv":
        return make("mul", ONE, term)
    if term.op == "mul" and (first := spelled(term.args[0])).op == "neg":
        return neg(make("mul", first.args[0], *term.args[1:]))
    if term.op == "num" and term.value < 0:
        return neg(num(-term.value))
    if term.op == "num" and 10**40 % term.value.denominator:
        return make("mul", num(term.value.numerator), make("inv", num(term.value.denominator)))
    return term


def precedence(term: Term) -> int:
    """How tightly it binds. A quantifier at the end of a conjunction would reach over whatever came after."""
    reaches = term.op == "and" and as_typed(links(term)[-1]).op == "quantifier"
    return IMPLIES if reaches else _LEVELS.get(term.op, ATOM)


def chain_pieces(
    statements: list[Term], write: Callable[..., str], signs: dict[str, str], conjunction: str
) -> list[str]:
    """The first side, then a piece for each link of its chain, and one for each further statement."""
    pieces: list[str] = []
    end = None
    for index, link in enumerate(statements):
        continues = link.op in RELATIONS and link.args[0] is end
        if link.op in RELATIONS:
            parts = [] if continues else [write(link.args[0])]
            parts.append(f"{signs.get(link.op, link.op)} {write(link.args[1])}")
        else:
            open_ended = index == len(statements) - 1 and as_typed(link).op == "quantifier"
            parts = [write(link, IMPLIES if len(statements) == 1 or open_ended else NOT)]
        pieces += [" ".join([conjunction, *parts])] if pieces and not continues else parts
        end = link.args[1] if link.op in RELATIONS else None
    return pieces


def binding(quantifier: Term) -> list[Term]:
    """What stands before the colon. The restriction shows the last variable."""
    _, restriction, *variables = quantifier.args
    return variables if restriction is TRUE else [*variables[:-1], restriction]


def conditioned(args: tuple[Term, ...], write: Callable[[Term], str], bar: str) -> str:
    inside = ", ".join(write(arg) for arg in args if arg.op != "given")
    return f"{inside} {bar} {write(args[-1].args[0])}" if args[-1].op == "given" else inside


def unmarked(name: str) -> str:
    """A name without the mark that keeps a bound variable apart."""
    return name.partition("#")[0] or name.lstrip("#")


def decimal(value: Fraction) -> str:
    """A terminating decimal, in full. `Decimal` is free of Python's limit on the digits of an `int`."""
    whole, part = divmod(value * 10**40, 10**40)
    return f"{Decimal(whole):f}.{int(part):040}".rstrip("0").rstrip(".")


def function_name(term: Term) -> str:
    return term.value.name if term.op == "call" else term.value


def is_slice(term: Term) -> bool:
    """Whether it is several terms of a family, as x[1..n] is."""
    return term.op == "item" and term.args[-1].op == "range"
