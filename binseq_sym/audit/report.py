"""The findings on a whole manuscript."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from joblib import parallel_config

from binseq_sym.audit.chains import joined, links_of
from binseq_sym.audit.displays import Premises, displays
from binseq_sym.audit.grading import Finding, Kind, grade
from binseq_sym.audit.source import Source
from binseq_sym.audit.surroundings import surroundings
from binseq_sym.audit.trial import Task
from binseq_sym.numeric.sweep import sweep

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
    try:
        premises.verify()
    except ValueError as error:
        raise ValueError(f"a given hypothesis cannot be read: {error}") from None
    found = [(display, links_of(display)) for display in joined(displays(Source(path), premises))]
    if (count := sum(len(links) for _, links in found)) > MAX_LINKS:
        raise ValueError(f"{path}: a manuscript may have {MAX_LINKS:,} links, and this has {count:,}")
    tasks = [
        (Task(link, display.premises, around), SHARE * budget)
        for (display, links), around in zip(found, surroundings(found), strict=True)
        for link in links
    ]
    with parallel_config(n_jobs=jobs if count > FEW else 1):
        return Report(list(sweep(grade, tasks, "Links")) if tasks else [])
