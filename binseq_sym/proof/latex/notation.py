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
    used = set(names(texts))
    while more := set(names(formula.text for formula in definitions if defined(formula) in used)) - used:
        used |= more
    return [formula for formula in definitions if defined(formula) in used]
