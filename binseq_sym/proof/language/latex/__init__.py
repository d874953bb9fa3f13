r"""Formulas in LaTeX, between dollars, read into the terms that the statement language gives. Trusted.

LaTeX says how a formula looks, and not what it means: `a(b + c)` is a product or a value, according to what `a` is. So
every source of a claim is read twice. The first reading only gathers evidence on names. The second follows the usual
conventions, and refuses whatever still has two readings. Nothing is simplified, so no domain is lost.
"""

from collections.abc import Callable
from contextlib import suppress

from binseq_sym.proof.language.budget import stack_room
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.latex.statements import Statements
from binseq_sym.proof.language.latex.tokens import Unreadable
from binseq_sym.proof.language.parser import MAX_LENGTH, links, parse_formula, parse_statement, parse_term
from binseq_sym.proof.language.terms import Term, make, subterms, var

INDICES = ("i", "j", "k", "l", "m", "n")


def is_latex(source: str) -> bool:
    return "$" in source or r"\(" in source or r"\[" in source


class Context:
    r"""Reads the text of one claim or check, plain or LaTeX, each source in the light of the others.

    >>> Context().term(r"$\frac{n(n + 1)}{2}$") is parse_term("n*(n + 1)/2")
    True
    """

    def __init__(self, names: Names | None = None) -> None:
        self.names = names or Names()
        self._pending: dict[tuple[str | Term, bool], None] = {}  # evidence that no LaTeX has yet needed
        self._heads: list[str] = []

    def expect(self, source: str | Term, hypothesis: bool = False) -> None:
        """Take a source as evidence on names."""
        self._pending[source, hypothesis] = None

    def expect_head(self, source: str) -> None:
        """Take the left side of a definition as evidence."""
        self._heads.append(source)

    def statement(self, source: str, hypothesis: bool = False) -> list[Term]:
        """As `parse_statement`. A hypothesis that says nothing, as that x is real, has no parts."""
        self.expect(source, hypothesis)
        if not is_latex(source):
            return parse_statement(source)
        parts = links(self._read(source, Statements.as_statement, hypothesis))
        return [part for part in parts if part is not TRUE or not hypothesis]

    def term(self, source: str) -> Term:
        self.expect(source)
        if not is_latex(source):
            return parse_term(source)
        return self._read(source, lambda reader, term: reader.as_number(term, reader.tokens[0]))

    def formula(self, source: str) -> Term:
        """A term or a statement, whichever it is."""
        self.expect(source)
        return self._read(source, lambda _, term: term) if is_latex(source) else parse_formula(source)

    def head(self, source: str) -> Term:
        """What is defined or given a value: c, F(z) or x[i]. `$S_n$` is a family if S has other subscripts too."""
        if not is_latex(source):
            return parse_term(source)
        self._survey()
        return _head(source, self.names)

    def _survey(self) -> None:
        pending, heads, self._pending, self._heads = list(self._pending), self._heads, {}, []
        latex = [(source, hypothesis) for source, hypothesis in pending if isinstance(source, str) and is_latex(source)]
        for source, hypothesis in pending:
            with suppress(ValueError):  # it is reported when the source is read
                if (source, hypothesis) not in latex:
                    self.names.learn(_plain(source))
        if any(map(is_latex, heads)):
            trial = self.names.copy()
            for source, hypothesis in latex:
                survey(source, trial, hypothesis)
            self.names.subscripts = trial.subscripts
        for source in heads:
            with suppress(ValueError):
                self.names.define(_head(source, self.names) if is_latex(source) else parse_term(source))
        for source, hypothesis in latex:
            survey(source, self.names, hypothesis)

    def _read(self, source: str, finish: Callable[[Statements, Term], Term], hypothesis: bool = False) -> Term:
        if len(source) > MAX_LENGTH:
            raise ValueError(f"a statement may have {MAX_LENGTH:,} characters, and this has {len(source):,}")
        self._survey()
        reader = Statements(source, self.names, hypothesis)
        with stack_room():
            term = finish(reader, reader.whole())
        _refuse_loose_letters(term, self.names, hypothesis)
        return term


def survey(source: str, names: Names, hypothesis: bool = False) -> None:
    """Add a source's evidence to `names`, as far as it can be read."""
    with suppress(ValueError), stack_room():
        if len(source) <= MAX_LENGTH:
            reader = Statements(source, names, hypothesis, surveying=True)
            if not reader.whole().free and hypothesis:  # a hypothesis on a constant alone makes it a variable
                letters = {token.text for token in reader.tokens}
                names.stated |= (letters & {"e"}) | ({"varpi"} if "pi" in letters and names.manuscript else set())


def _plain(source: str | Term) -> list[Term]:
    if isinstance(source, Term):
        return [source]
    with suppress(ValueError):
        return parse_statement(source)
    return [parse_term(source)]


def _head(source: str, names: Names) -> Term:
    reader = Statements(source, Names(spellings=names.spellings, glyphs=names.glyphs))
    symbol = reader.symbol()
    args = reader.bracketed(reader.listed) if reader.sees("(") else []
    if symbol.power is not None or symbol.primes or reader.next.kind != "end":
        raise Unreadable(f"cannot define {source!r}: write a new name, as in $c$, $F(z)$ or $x_i$")
    stem, _, index = symbol.name.rpartition("_")
    family = index in INDICES and (stem in names.families or len(names.subscripts.get(stem, set()) | {index}) > 1)
    name = stem if family else symbol.name
    name = f"var{name}" if name == "pi" or (args and name in BUILTINS) else name  # apart from its usual meaning
    head = make("apply", *args, value=name) if args else var(name)
    indices = [var(index)] if family else symbol.indices
    return make("item", head, *indices) if indices else head


def _refuse_loose_letters(term: Term, names: Names, hypothesis: bool) -> None:
    """Refuse an `i` that may be imaginary, and a hypothesis such as `x_i > 0` that may be meant of every `i`."""
    parts = list(subterms(term))
    bound = {x.value for part in parts if part.op == "quantifier" for x in part.args[2:]}
    bound |= {part.args[2].value for part in parts if part.op == "tends"}
    bound |= {
        part.args[1].value
        for part in parts
        if part.op == "apply" and part.value in ("sup", "inf", "O_p", "o_p") and part.args[1:]
    }
    loose = term.free - bound - names.stated - names.defined
    indices = {name for part in parts if part.op == "item" for index in part.args[1:] for name in index.free}
    counted = indices | {
        name for part in parts if part.op in ("sum", "prod") for end in part.args[1:] for name in end.free
    }
    counted |= {
        arg.value for part in parts if part.op == "apply" and names.manuscript for arg in part.args if arg.op == "var"
    }
    lowered = any("i" in labels for labels in names.subscripts.values())
    if "i" in loose and "i" not in counted and not lowered:
        raise Unreadable(r"two readings, i as the imaginary unit and as a variable: add a hypothesis such as $i \ge 1$")
    single = {part.args[-1].value for part in parts if part.op == "item" and part.args[-1].op == "var"}
    if hypothesis and (name := min(loose & single & set("ijkl"), default="")):
        raise Unreadable(
            rf"two readings, a hypothesis on one {name} and on each: write \forall {name} \colon before it"
        )
