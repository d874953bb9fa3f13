"""The numbered items of a paper that a claim's `place` names."""

import re

RESULTS = ("Lemma", "Proposition", "Theorem", "Corollary")
KINDS = ("Definition", "Condition", *RESULTS, "Remark", "Equation", "Figure")
_LABEL = r"\(?(?:[A-Z]\.\d+|\d+(?:\.\d+)*|[A-Z]\d*)\b\)?"
_ITEMS = re.compile(rf"\b(?i:({'|'.join(KINDS)})s?) ({_LABEL}(?:(?:,? and |, | to ){_LABEL})*)")
_RANGE = re.compile(r"\b((?:\d+\.)*)(\d{1,3}) to \1(\d{1,3})\b")

Item = tuple[str, str]


def items(place: str) -> list[Item]:
    """The numbered items that a claim's place names.

    >>> items("proof of Theorem 2, equations 3.1 to 3.2")
    [('Theorem', '2'), ('Equation', '3.1'), ('Equation', '3.2')]
    """
    found = []
    for kind, labels in _ITEMS.findall(place):
        spelled = _RANGE.sub(_each_number, re.sub("[()]", "", labels))
        found += [(kind.capitalize(), label) for label in re.findall(_LABEL, spelled)]
    return list(dict.fromkeys(found))


def _each_number(span: re.Match[str]) -> str:
    return ", ".join(f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1))


def stated_at(place: str) -> list[Item]:
    """The results whose own statement is at this place, as opposed to their proof or a remark after them.

    >>> stated_at("Lemma 1(ii), equation 4"), stated_at("Lemma 1, in its proof"), stated_at("after Lemma 1")
    ([('Lemma', '1')], [], [])
    """
    opening = _ITEMS.match(place)
    if not opening or re.search(r"(?i)\bproof\b", place):
        return []
    return [item for item in items(opening[0]) if item[0] in RESULTS]


def rank(item: Item) -> tuple[int, list[str]]:
    """A key that sorts items by kind, and then by number."""
    return KINDS.index(item[0]), [part.zfill(9) for part in item[1].split(".")]
