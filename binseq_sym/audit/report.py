"""The findings on a whole manuscript."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from joblib import parallel_config

from binseq_sym.audit.chains import Link, joined, links_of
from binseq_sym.audit.displays import Display, Premises, displays
from binseq_sym.audit.grading import Finding, Kind, Task, defined_symbol, grade
from binseq_sym.audit.source import Source
from binseq_sym.numeric.sweep import sweep
from binseq_sym.proof.language.latex import Context, survey
from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.scope import head_parts

MAX_LINKS = 20_000
SHARE = 0.1  # of the budget of one `check`
FEW = 12  # links, which take less time than it does to start workers


@dataclass(frozen=True)
class Report:
    findings: list[Finding]

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(finding.grade for finding in self.findings)
        return {str(kind): counted[kind] for kind in Kind}

    def passes(self, strict: bool) -> bool:
        """Whether no link is false. If `strict`, whether there are claims, and each is proved."""
        kinds = {finding.grade for finding in self.findings} - {Kind.DEFINITION}
        return kinds == {Kind.PROVED} if strict else Kind.FALSE not in kinds

    def to_json(self) -> dict[str, Any]:
        return {"format": 1, "summary": self.counts, "links": [asdict(finding) for finding in self.findings]}


def audit(path: Path, given: Iterable[str] = (), budget: float = 1, jobs: int = -1) -> Report:
    """Grade each link of each display. `budget` multiplies the usual one, and `jobs` is as in joblib.

    Raises `ValueError` for a manuscript that cannot be read, or is past a limit.
    """
    if not 0 < budget <= 1000:
        raise ValueError(f"the budget is a number above 0, up to 1000, and not {budget}")
    premises = Premises(tuple(given))
    premises.verify()
    found = [(display, links_of(display)) for display in joined(displays(Source(path), premises))]
    if (count := sum(len(links) for _, links in found)) > MAX_LINKS:
        raise ValueError(f"{path}: a manuscript may have {MAX_LINKS:,} links, and this has {count:,}")
    sections: dict[int, list[tuple[Display, list[Link]]]] = {}
    for display, links in found:
        sections.setdefault(id(display.section), []).append((display, links))
    tasks = [(task, SHARE * budget) for section in sections.values() for task in _tasks(section)]
    with parallel_config(n_jobs=jobs if count > FEW else 1):
        return Report(list(sweep(grade, tasks, "Links")) if tasks else [])


def _tasks(section: list[tuple[Display, list[Link]]]) -> list[Task]:
    """The links of a section, each with the evidence of its own display on names, and else with that of the section."""
    inline = [
        source for source in dict.fromkeys(section[0][0].section.inline) if re.search(r"[-+=<>(/^]|\\[lg]e", source)
    ]
    nearby = [_evidence(f"${side}$" for link in links for side in (link.left, link.right)) for _, links in section]
    whole = _evidence(inline)
    numbers = whole.numbers.union(*(names.numbers for names in nearby)) - set("fghFG")
    applied = whole.applied.union(*(names.applied for names in nearby))
    ties = set(filter(None, map(_tie, inline)))
    heads = (defined_symbol(link) for _, links in section for link in links)
    ties |= {frozenset([head_parts(head)[0]]) for head in heads if head is not None}
    tasks = []
    for (display, links), own in zip(section, nearby, strict=True):
        alone = (own.numbers - own.applied) | (numbers - applied)
        functions = own.applied | (applied - own.numbers)
        seen = own.numbers | own.applied
        mine = tuple(sorted((tie for tie in ties if tie <= seen), key=sorted))
        task = Task(
            Link(display.start, ""), display.premises, display.lead, frozenset(alone), frozenset(functions), mine
        )
        tasks += [replace(task, link=link) for link in links]
    return tasks


def _evidence(sources: Iterable[str]) -> Names:
    names = Names()
    for source in dict.fromkeys(sources):
        own = Names(manuscript=True)
        survey(source, own)
        names.numbers |= own.numbers
        names.applied |= own.applied
    return names


def _tie(source: str) -> frozenset[str]:
    """The symbols that a formula in the prose may constrain: q in `q = 1 - p`, and both in `a < b`."""
    with suppress(ValueError):
        for part in Context().statement(source.replace(":=", "=")):
            if part.op == "=" and part.args[0].op == "var" and part.args[1].free:
                return part.args[0].free
            if len(part.free) > 1:
                return part.free
    return frozenset()
