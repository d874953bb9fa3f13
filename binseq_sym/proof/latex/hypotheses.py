"""A list of hypotheses, worded as a theorem words them. Each is kept, but several may share a clause."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from binseq_sym.proof.claims.widths import atoms, depths
from binseq_sym.proof.language.prose import Prose, Span, plain
from binseq_sym.proof.latex.quantifiers import spoken
from binseq_sym.proof.latex.typeset import has_clauses

_PROPERTY = re.compile(r"(.+) \\text\{ is ([a-z ]+)\}")
_INTEGER = re.compile(r"(.+) \\in \\mathbb\{Z\}")
_DENSITY = re.compile(r"(.+) \\sim \\mathrm\{Density\}\(([^(),]+)\)")
_INDEPENDENT = re.compile(r"(.+) \\text\{ are independent\}")
_NOUNS = {"any function": (" is a function", " are functions"), "integer": (" is an integer", " are integers")}
_NOUNS |= {"positive integer": (" is a positive integer", " are positive integers")}


def in_words(hypotheses: Iterable[Prose]) -> list[Prose]:
    r"""The hypotheses as clauses. Names that have the same property are gathered at the first of them.

    >>> from binseq_sym import Claim
    >>> given = ["positive(f)", "integer(n)", "positive(g)", "n >= 1", "forall t: f(t) < n"]
    >>> for clause in in_words(Claim("doc.given", "", given).record.given):
    ...     print("".join(f"${span.tex}$" if span.tex else span.text for span in clause))
    $f$ and $g$ are positive
    $n \ge 1$ is an integer
    $f(t) < n$ for all $t$
    """
    rest = list(hypotheses)
    holders: dict[str, list[Prose]] = defaultdict(list)
    clauses: list[Prose | str] = []  # a property stands for the clause of all that have it
    for words in list(rest):
        if found := _property(words):
            name, quality = found
            clauses += [quality] * (quality not in holders)
            bound = _take_bound(name, rest) if quality == "integer" else None
            holders[quality].append(bound or [Span("", name)])
        else:
            clauses.append(words)
    kept = (clause for clause in clauses if isinstance(clause, str) or clause in rest)
    return [_having(holders[clause], clause) if isinstance(clause, str) else _clause(clause) for clause in kept]


def series(items: Sequence[Prose]) -> Prose:
    """A, B and C; with semicolons if an item has a comma, an "and" or a quantifier, whose reach would be unclear."""
    spans = [span for item in items for span in item]
    strong = any(has_clauses(span.tex) if span.tex else re.search(",| and | for ", span.text) for span in spans)
    gaps = ["; " if strong else ", "] * (len(items) - 2) + ["; and " if strong else " and "]
    return [span for gap, item in zip(["", *gaps], items, strict=False) for span in [Span(gap)] * bool(gap) + item]


def _tex(words: Prose) -> str:
    """Empty, unless the words are one formula."""
    return (len(words) == 1 and words[0].tex) or ""


def _property(words: Prose) -> tuple[str, str] | None:
    """The TeX of the name of which this hypothesis says one thing, and that thing."""
    if re.fullmatch(r"\w+ in 1\.\.oo", plain(words)) and _tex(words):
        return _tex(words).partition(r" \in ")[0], "positive integer"
    if not re.fullmatch(r"\w+\(\w+\)", plain(words)):
        return None
    if found := _PROPERTY.fullmatch(_tex(words)):
        return found[1], found[2]
    return (found[1], "integer") if (found := _INTEGER.fullmatch(_tex(words))) else None


def _take_bound(name: str, hypotheses: list[Prose]) -> Prose | None:
    """Remove a hypothesis such as n >= 1, which can stand for its variable."""
    for words in hypotheses:
        if re.fullmatch(rf"{re.escape(name)} (\\ge|>) \d+", _tex(words)):
            hypotheses.remove(words)
            return words
    return None


def _having(names: Sequence[Prose], quality: str) -> Prose:
    one, several = _NOUNS.get(quality, (f" is {quality}", f" are {quality}"))
    return [*series(names), Span(several if names[1:] else one)]


def _clause(words: Prose) -> Prose:
    if not (tex := _tex(words)):
        return words
    said = spoken(words[0])
    if len(said) == 4 and said[0].text == "for all " and not has_clauses(said[3].tex or ""):
        return [said[3], Span(" for all "), said[1]]
    if re.fullmatch(r"[\w\[\]]+ ~ Density\(\w+\)", plain(words)) and (found := _DENSITY.fullmatch(tex)):
        return [Span("", found[1]), Span(" has the density "), Span("", found[2])]
    if re.fullmatch(r"independent\(\w+, [^ ]+\)", plain(words)) and (found := _INDEPENDENT.fullmatch(tex)):
        run = atoms(found[1])
        comma, *more = (atom for atom, depth in zip(run, depths(run), strict=True) if (atom.head, depth) == (",", 0))
        if not more:
            return [Span("", tex[: comma.start]), Span(" is independent of "), Span("", found[1][comma.end :].strip())]
    return said
