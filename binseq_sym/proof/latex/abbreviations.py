"""Names for the parts of a formula: one that is too wide for a line, or that a long formula keeps repeating."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from binseq_sym.proof.claims.widths import (
    COLON,
    CONNECTIVES,
    LINE_WIDTH,
    QUANTIFIERS,
    RELATIONS,
    Atom,
    atoms,
    clause_starts,
    depths,
    factors,
    groups,
    width,
)

_LONG = 3 * LINE_WIDTH  # past this, a formula's repeated parts are named
_MOST_REPEATS = 4  # new names for those, in one formula
_NARROW = 4  # ems. No such part is worth a name
_SEPARATORS = RELATIONS | {",", "&", "\\\\", r"\quad", r"\uparrow", r"\downarrow", r"\mid", COLON}
_SEPARATORS |= CONNECTIVES | QUANTIFIERS


class Names:
    r"""The names given so far in one claim. The printer never writes \mathcal, so none is taken."""

    def __init__(self, line: float = LINE_WIDTH) -> None:
        self._line = line  # ems that one piece may take
        self._names: dict[str, str] = {}
        self._undefined: list[str] = []

    def shortened(self, tex: str, display: bool = True) -> str:
        """Replace parts of a formula by names, until each of its factors fits a line."""
        most = len(self._names) + _MOST_REPEATS
        while len(self._names) < most and width(whole := atoms(tex, display)) > _LONG:
            if not (places := self._repeated(tex, whole)):
                break
            for part in sorted(places, key=lambda part: -part[0].start):
                tex = self._replaced(tex, part)
        for factor in reversed(factors(atoms(tex, display))):
            start, end = factor[0].start, factor[-1].end
            tex = tex[:start] + self._fitted(tex[start:end], display) + tex[end:]
        return tex

    def definitions(self) -> Iterator[tuple[str, str]]:
        """Each name that is not yet defined, with its part. Shortening that part may give more."""
        while self._undefined:
            part = self._undefined.pop(0)
            yield self._names[part], part

    def _repeated(self, tex: str, whole: Sequence[Atom]) -> list[list[Atom]]:
        """The places of the repeated part whose name would save the most width, if over half a line."""
        places = defaultdict(list)
        for group in groups(whole):
            for part in [] if group.head.startswith(r"\begin") else _expressions(group):  # its brackets gave those
                if width(part) > _NARROW:
                    places[tex[part[0].start : part[-1].end]].append(part)

        def saving(part: str) -> float:
            copies = len(places[part]) - (part not in self._names)
            return copies * (width(places[part][0]) - 1) if copies > 1 else 0

        best = max(places, key=saving, default="")
        return places[best] if best and saving(best) > LINE_WIDTH / 2 else []

    def _fitted(self, factor: str, display: bool) -> str:
        while width(whole := atoms(factor, display)) > self._line - 2 and (part := _event(whole) or _to_name(whole)):
            factor = self._replaced(factor, part)
        return factor

    def _replaced(self, tex: str, part: Sequence[Atom]) -> str:
        before, source, after = tex[: part[0].start], tex[part[0].start : part[-1].end], tex[part[-1].end :]
        if source not in self._names:
            self._names[source] = rf"\mathcal{{T}}_{{{len(self._names) + 1}}}"
            self._undefined.append(source)
        # Brackets that only grouped the part go with it. Those of a function stay.
        if re.search(r"(^|[ {(-])\\left\($", before[-7:]) and after.startswith(r"\right)"):
            before, after = before.removesuffix(r"\left("), after.removeprefix(r"\right)")
        return before + self._names[source] + after


def _event(run: Sequence[Atom]) -> list[Atom]:
    """The widest event of several clauses, in a probability or an indicator. Set apart, it can break between them."""
    events: list[list[Atom]] = []
    for group in (group for group in groups(run) if group.head in (r"\left[", r"\left\lbrace")):
        levels = zip(group.inside, depths(group.inside), strict=True)
        bar = next((index for index, (atom, depth) in enumerate(levels) if (atom.head, depth) == (r"\mid", 0)), None)
        events += [group.inside] if bar is None else [group.inside[:bar], group.inside[bar + 1 :]]
    widest = max(filter(clause_starts, events), key=width, default=[])
    return widest if width(widest) > LINE_WIDTH / 3 else []


def _to_name(run: Sequence[Atom]) -> list[Atom]:
    """Choose the part to abbreviate: the widest, or the innermost within it that nearly fills a line."""
    part = _widest(run)
    while width(inner := _widest(part)) > 0.7 * LINE_WIDTH:
        part = inner
    return part if width(part) > _NARROW else []


def _widest(run: Sequence[Atom]) -> list[Atom]:
    return max((part for atom in run for part in _expressions(atom)), key=width, default=[])


def _expressions(group: Atom) -> Iterator[list[Atom]]:
    """The sides of relations, the arguments of a call, the cells of an array: what a name can stand for."""
    run = group.inside
    if len(run) == 1 and run[0].head.startswith(r"\begin"):
        run = run[0].inside
    # Nothing within plain brackets separates.
    masked = [replace(atom, head="") if depth > 0 else atom for atom, depth in zip(run, depths(run), strict=True)]
    stretches = groupby(masked, lambda atom: atom.head in _SEPARATORS or atom.head.startswith(r"\text{"))
    return (list(stretch) for separator, stretch in stretches if not separator)
