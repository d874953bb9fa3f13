"""From typed statements to a `Theory`: reading them, refusing what a reader would misread, and wording the outcome."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from binseq_sym.proof.deciders import METHODS
from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language import readings
from binseq_sym.proof.language.formulas import conjunction, fresh_outcome, function, is_outcome, put, surely
from binseq_sym.proof.language.meaning import Place, Reader
from binseq_sym.proof.language.parser import STATEMENTS
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, Span, listed
from binseq_sym.proof.language.scope import Scope, head_parts
from binseq_sym.proof.language.terms import BINDERS, OutOfReach, Term, make, subterms
from binseq_sym.proof.library import entries
from binseq_sym.proof.search.models.candidates import kinds
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import Rule
from binseq_sym.proof.theory import Theory

# Entries that a paper would use without a word. A step's reason names only the others.
ROUTINE = (
    *("sum.", "prod.", "tuple.", "words.", "integer.", "floor", "continuous.", "integral.", "limit.", "sup.", "inf."),
    *("expectation.", "integrable.", "bounded.", "probability.", "iid.", "independent.", "tight.", "in-", "convex."),
    *("concave.", "bernoulli.", "binomial.", "poisson.", "normal.", "density.", "conditional."),
)
LINEARITY = {"sum.linear", "integral.linear", "expectation.linear"}


class Example:
    """Values for some variables, as in {"G(t)": "Phi(t)"}, and hypotheses on others."""

    def __init__(self, scope: Scope, source: Any) -> None:
        self.values: list[tuple[Term, Term]] = []
        self.chains: list[list[Term]] = []
        for part in [source] if isinstance(source, str | Mapping) or not isinstance(source, Iterable) else source:
            if isinstance(part, Mapping):
                self.values += [(scope.context.head(str(head)), scope.term(value)) for head, value in part.items()]
            else:
                self.chains += filter(None, [scope.statement(part, hypothesis=True)])

    @property
    def links(self) -> list[Term]:
        return [link for chain in self.chains for link in chain]

    @property
    def words(self) -> Prose:
        values = [[span(make("=", head, value))] for head, value in self.values]
        return listed([*values, *([span(make("and", *chain) if chain[1:] else chain[0])] for chain in self.chains)])

    def read(self, reader: Reader, formulas: Sequence[Term]) -> dict[str, Term]:
        """The values, for the variables of `formulas`. One value may mention an earlier one."""
        chosen: dict[str, Term] = {}
        for head, source in self.values:
            name, value = read_value(reader, head, source, formulas)
            chosen[name] = put(value, chosen)
        return chosen


def read_value(
    reader: Reader,
    head: Term,
    source: Term,
    formulas: Sequence[Term],
    names: Mapping[str, str] | None = None,
    outcome: Term | None = None,
) -> tuple[str, Term]:
    """A value for the variable or function `head` of these formulas, in which `names` may have renamed it.

    If an `outcome` is given, a number may take a random value there, unless the formulas bind an outcome around it.
    """
    name, slots = head_parts(head)
    name = (names or {}).get(name, name)
    kind = kinds(formulas).get(name)
    if kind is None or any(slot.op != "var" for slot in slots):
        raise ValueError(f"{span(head).text} is given a value, but is not a variable of the statement")
    if event := next((p for p in subterms(*formulas) if p.op == "event" and p.args[0].value == name), None):
        random = any(is_outcome(arg) for arg in event.args)
        kind = replace(kind, arguments=len(event.args) - 1 - random, random=random)
    if kind.arguments != len(slots):
        raise ValueError(f"{span(head).text} is given a value, but takes {kind.arguments} argument(s)")
    place, parameters = Place(fresh_outcome()), []
    for slot in slots:
        x, place = reader.bind(slot.value, place)
        parameters.append(x)
    value = reader.read(source, place) if source.op in STATEMENTS else reader.whole(source, place)
    if indexed := [slot.value for slot in slots if f"{slot.value}[]" in value.free]:
        raise ValueError(f"in a value for {span(head).text}, {indexed[0]} is one object, and has no terms to pick")
    if place.outcome.value in value.free and not kind.random:
        binders = (part for part in subterms(*formulas) if part.op in BINDERS and part.value.startswith("@"))
        if outcome is None or any(name in binder.free for binder in binders):
            raise ValueError(f"{span(head).text} stands for a number, and cannot be given a random value")
        value = put(value, {place.outcome.value: outcome})
    return name, function([*parameters, *[place.outcome] * kind.random], value)


def at_instance(reader: Reader, rule: Rule, instance: Mapping[str, Any]) -> Rule | None:
    """The rule with some of its variables given values; None if it does not have them all."""
    names = {x.value: name for name, x in rule.namesakes.items()}
    heads = {reader.scope.context.head(str(head)): source for head, source in instance.items()}
    if any(head_parts(head)[0] not in names for head in heads):
        return None
    formulas = [rule.theorem.conclusion, *rule.premises]
    sources = {
        h: reader.scope.context.formula(s) if isinstance(s, str) else reader.scope.term(s) for h, s in heads.items()
    }
    outcome = fresh_outcome()
    values = dict(read_value(reader, head, source, formulas, names, outcome) for head, source in sources.items())
    try:
        rule = rules.at_values(rule, values)
    except OutOfReach as reason:
        raise ValueError(f"the instance does not fit {rule.title}: {reason}") from None
    if any(outcome.value in value.free for value in values.values()):
        premises = tuple(surely(outcome, premise) for premise in rule.premises)
        return replace(rule, theorem=logic.almost_surely(outcome, rule.theorem), premises=premises)
    return rule


def read(reader: Reader, links: Sequence[Term], hypotheses: Sequence[Term] = (), typed: Sequence[Term] = ()) -> Term:
    """The formula that typed links state. Raises `ValueError` if the hypotheses would make a reader misread it."""
    reader.binders.clear()
    formula = conjunction(*reader.statements(links))
    readings.refuse_tied_binders(reader.binders, hypotheses)
    readings.refuse_subscripts([(name, reach, "formula") for name, reach in reader.binders])
    readings.refuse_captures(reader.scope, [*links, *typed], reader.free_in)
    readings.refuse_bare_e([formula], hypotheses, ())
    return formula


def theory_of(scope: Scope, given: Sequence[Term], used: Sequence[Rule] = ()) -> Theory:
    reader = Reader(scope, given)
    hypotheses = reader.statements(given)
    read(reader, given, hypotheses)
    return Theory(reader, hypotheses, used)


def _is_common(title: str) -> bool:
    """Whether a title starts with a common word, and not with someone's name."""
    return "'" not in title.split()[0]


def reason(theorem: Theorem, shown: Collection[tuple[str, str]] = ()) -> Prose:
    """How it was proved, in words. The sources in `shown` were named at an earlier step, as was a ("method", name)."""
    fresh_sources = sorted(theorem.sources - set(shown))
    names = [name for kind, name in fresh_sources if kind == "library"]
    titles = [entries()[name].title for name in names if not name.startswith(ROUTINE)]
    words = [title[0].lower() + title[1:] if _is_common(title) else title for title in titles]
    words += [name for kind, name in fresh_sources if kind == "claim"]
    words += ["linearity"] * bool(LINEARITY & set(names) and not words)
    methods = [method for method in METHODS if method in theorem.methods and ("method", method) not in shown]
    words = words or methods[:3] or ["logic"]
    *others, last = dict.fromkeys(words)
    return [Span(f"By {', '.join(others)} and {last}" if others else f"By {last}")]
