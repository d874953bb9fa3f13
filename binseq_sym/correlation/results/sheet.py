"""A page of formulas that name their parts. Each number on it is the value of the formula that is printed beside it."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import sympy
from flint import arb, ctx

from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.lock import locked_methods
from binseq_sym.proof.claims.markdown import markdown
from binseq_sym.proof.claims.words import prose
from binseq_sym.proof.kernel.enclosure.balls import enclose
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.printer import tex, text
from binseq_sym.proof.language.prose import Formula, Prose, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.sympy_terms import from_sympy
from binseq_sym.proof.language.terms import InsufficientPrecision, OutOfReach, Term, Undefined, has_binder
from binseq_sym.proof.latex.sections import fragment
from binseq_sym.proof.latex.theorem import Source
from binseq_sym.proof.tidying import tidied

WIDTH = 100
EULER = sympy.Symbol("gamma_0")
Section = tuple[str, list[Formula | Prose]]


@locked_methods
class Sheet:
    """Sections of prose and formulas. `numbers` give some variables a value at flint's precision.

    A sympy formula is tidied under the hypotheses `given`, in the names `folded`, once they are defined.

    >>> sheet = Sheet({"a": lambda: arb(3)}, digits=5)
    >>> sheet.begin("Roots")
    >>> sheet.define("r(u)", "sqrt(u)")
    >>> sheet.define("b", "r(a)")
    >>> sheet.define("c", "b + t")
    >>> sheet
    Roots
        r(u) = sqrt(u)
        b = r(a) = 1.7321
        c = b + t
    """

    def __init__(
        self, numbers: Mapping[str, Callable[[], Any]], digits: int, given: str = "", folded: Sequence[str] = ()
    ) -> None:
        self._given, self._folded = parse_statement(given) if given else [], folded
        self.sections: list[Section] = []
        self.faults: list[str] = []
        """The results that a check did not confirm."""
        self.digits = digits
        self._numbers = {EULER.name: arb.const_euler, **numbers}
        self._let: dict[str, Any] = {}
        self._definitions: dict[str, Term] = {}
        self._limits: dict[str, Abstract] = {}
        self._values: dict[tuple[str, int], Any] = {}

    def begin(self, title: str) -> None:
        self.sections.append((title, []))

    def say(self, words: str | Prose) -> None:
        """Add a paragraph. In text, a formula between backquotes is typeset."""
        self.sections[-1][1].append(prose(words) if isinstance(words, str) else words)

    def give(self, name: str, number: Callable[[], Any]) -> None:
        """Give a variable a value that no printed formula defines."""
        self._numbers[name] = number

    def compute(self, name: str, function: Callable[[Any], Any]) -> None:
        """Likewise for a function, on balls."""
        self._let[name] = Abstract(name, ball=function)

    def extend(self, name: str, derivatives: Sequence[Callable[[Any], Any]]) -> None:
        """Give a defined function, and its derivatives, their values where its formula is 0/0."""
        function = None
        for order, ball in reversed(list(enumerate(derivatives))):
            self._limits[name] = function = Abstract(name + "'" * order, ball=ball, density=function)

    def define(self, head: str, *sides: Any) -> None:
        """Print head = side = ..., and let `head` stand for the last side from here on."""
        terms = [self._tidied(side) for side in sides]
        self._definitions[head], body = terms[-1], text(terms[-1])
        if parse_term(head).args or self._free(body) - self._numbers.keys():
            self._let[head] = body
        else:
            self.give(head, lambda: self.ball(body, ctx.prec))
        self.show(head, *terms)

    def show(self, head: str, *sides: Any, number: Any = None, digits: int | None = None) -> None:
        """Print head = side = ..., with `number`, or else with the sides' common value if they have one."""
        terms = list(dict.fromkeys(map(self._tidied, (head, *sides))))
        words, pieces = [text(term) for term in terms], [tex(terms[0]), *(f"= {tex(term)}" for term in terms[1:])]
        if number is None and sides and not has_binder(*terms):
            values = [value for side in words[1:] if (value := self.value(side)) is not None]
            if not all(value.overlaps(values[0]) for value in values):
                self.faults.append(f"the forms of {head} disagree")
            number = values[-1] if values else None
        if (
            number is not None
            and not (sides and _exact(terms[-1]))
            and (shown := rounded(number, min(digits or self.digits, self.digits))) != words[-1]
        ):
            words.append(shown)
            pieces.append(rf"\approx {_scientific(shown)}")
        self.sections[-1][1].append(Formula(" = ".join(words), pieces))

    def _tidied(self, source: Any) -> Term:
        names = [(parse_term(name), self._definitions[name]) for name in self._folded if name in self._definitions]
        if isinstance(source, sympy.Basic):
            source = text(tidied(from_sympy(source.subs(sympy.EulerGamma, EULER)), names, self._given))
        return _term(source)

    def value(self, formula: str | sympy.Expr, digits: int | None = None, **at: str) -> arb | None:
        """The value of a formula in the names that the page defines.

        Parameters
        ----------
        formula : str or sympy.Expr
            Such as "z_star".
        digits : int, optional
            The significant digits. By default, those of the page.
        **at : str
            Values for variables that the page leaves symbolic.

        Returns
        -------
        flint.arb or None
            A ball that has the digits, or is tiny and holds 0. None if a variable has no value, or at a kink.
        """
        formula = text(_term(formula))
        if (self._free(formula) - at.keys()).union(*map(self._free, at.values())) - self._numbers.keys():
            return None
        needed = 64 * ((4 * (digits or self.digits) + 100) // 64)
        for bits in (needed, 2 * needed, 4 * needed):
            with suppress(InsufficientPrecision, Undefined):
                ball = self.ball(formula, bits, **at)
                if ball.rel_accuracy_bits() > 3.33 * (digits or self.digits) + 12:
                    return ball
                if bits > needed and ball.contains(0) and abs(ball) < arb(2) ** -needed:
                    return ball
        return None

    def ball(self, formula: str, bits: int, **at: str) -> Any:
        term = self._expanded(formula)
        point = {name: self.ball(at[name], bits) if name in at else self._number(name, bits) for name in term.free}
        with ctx.workprec(bits):
            with suppress(InsufficientPrecision, Undefined):
                return arb(enclose(term, point, bits))
            return arb(enclose(self._expanded(formula, self._limits), point, bits))

    def _number(self, name: str, bits: int) -> Any:
        if (name, bits) not in self._values:
            with ctx.workprec(bits):
                self._values[name, bits] = self._numbers[name]()
        return self._values[name, bits]

    def _expanded(self, formula: str, limits: Mapping[str, Abstract] | None = None) -> Term:
        try:
            lets = {head: body for head, body in self._let.items() if head.partition("(")[0] not in (limits or ())}
            return Scope({**(limits or {}), **lets}).expand(parse_term(formula))
        except OutOfReach as reason:
            raise PrecisionError(str(reason)) from None

    def _free(self, formula: str) -> frozenset[str]:
        return self._expanded(formula).free

    def latex(self) -> str:
        """The page as LaTeX that needs only amsmath."""
        return Source(fragment(self.sections))

    def _lines(self, title: str, paragraph: Callable[[Prose], str], line: Callable[[Formula], str]) -> Iterator[str]:
        for name, blocks in self.sections:
            yield title.format(name)
            yield from (line(block) if isinstance(block, Formula) else paragraph(block) for block in blocks)

    def __repr__(self) -> str:
        return "\n".join(self._lines("\n{}", _wrapped, lambda f: f"    {f.text}")).strip()

    def _repr_markdown_(self) -> str:
        return "\n\n".join(self._lines("**{}**", markdown, lambda f: f"$${' '.join(f.tex)}$$"))


def _wrapped(words: Prose) -> str:
    return textwrap.fill(plain(words), WIDTH, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def rounded(number: Any, digits: int) -> str:
    """A ball or an mpf, to `digits` significant digits. A ball about 0 is 0."""
    ball = arb(number)
    if ball.contains(0):
        return "0"
    mantissa, _, exponent = ball.mid().str(digits, radius=False, more=True).partition("e")
    return f"{Decimal(mantissa):f}" + (f"e{int(exponent)}" if exponent else "")


def _exact(term: Term) -> bool:
    """Whether the term is a plain number, which needs no value beside it."""
    return term.op == "num" or (term.op == "neg" and _exact(term.args[0]))


def _scientific(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return rf"{mantissa} \cdot 10^{{{exponent}}}" if exponent else mantissa


def _term(source: Any) -> Term:
    """Through its text, so that a function is known by its name alone."""
    if isinstance(source, Term):
        return source
    return parse_term(source if isinstance(source, str) else text(from_sympy(source.subs(sympy.EulerGamma, EULER))))
