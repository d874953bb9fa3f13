"""Which of a claim's definitions its formulas rest on, as read from their text."""

import re
from collections.abc import Iterable, Sequence

from binseq_sym.proof.language.prose import Formula

_NAME = re.compile(r"(?![EP]\[)\b[A-Za-z]\w*")


def names(texts: Iterable[str]) -> list[str]:
    """The names in these formulas, in order. x_i may be a term of the family x, so it gives both."""
    found = (name for words in texts for name in _NAME.findall(words))
    return list(dict.fromkeys(part for name in found for part in (name, name.rpartition("_")[0]) if part))


def defined(definition: Formula) -> str:
    """The name that it defines."""
    return re.split(r"[ (\[]", definition.text)[0]


def needed(definitions: Sequence[Formula], texts: Iterable[str]) -> list[Formula]:
    """The definitions that these formulas use, at any depth, in their own order."""
    found: list[Formula] = []
    used = set(_NAME.findall(" ".join(texts)))
    while more := [formula for formula in definitions if formula not in found and _is_among(formula, used)]:
        found += more
        for head, _, body in (formula.text.partition(" = ") for formula in more):
            hidden = {name for name in _NAME.findall(head) if f"{name}[" not in body}  # by a parameter
            used |= set(_NAME.findall(body)) - hidden
    return [formula for formula in definitions if formula in found]


def _is_among(definition: Formula, used: set[str]) -> bool:
    is_family = "[" in definition.text.partition(" = ")[0]
    return defined(definition) in (names(used) if is_family else used)
