"""A formula's TeX as a tree, with an estimate of how wide each part prints."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise, zip_longest

PAGE_WIDTH = 35  # ems. amsart has the narrowest page of the standard classes, with 36
LINE_WIDTH = 29  # ems that one piece may take, so that it fits after an indent
RELATIONS = {"=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\to", r"\in", r"\sim", r"\approx"}
OPERATORS = RELATIONS | {"+", "-", r"\cdot"}
CONNECTIVES = {r"\Rightarrow", r"\text{ and }", r"\text{ or }"}
QUANTIFIERS = {r"\forall", r"\exists", r"\text{for all large }"}
COLON = r"\colon"

_PAIRS = [("(", ")"), ("[", "]"), *((rf"\l{name}", rf"\r{name}") for name in ("brace", "vert", "floor", "ceil"))]
_PAIRS += [(rf"\biggl{left}", rf"\biggr{right}") for left, right in _PAIRS]
BRACKETS = {sign: change for pair in _PAIRS for sign, change in zip(pair, (1, -1), strict=True)}
_COMMAND = r"\\[A-Za-z]+|\\.|\S"
_TOKEN = re.compile(
    rf"\\(?:left|right|[bB]igg?[lrm]?)(?![A-Za-z])\s*(?:{_COMMAND})"
    rf"|\\begin\{{array\}}\{{\w*\}}|\\(?:begin|end|text)\{{[^{{}}]*\}}|{_COMMAND}"
)
_OPENS = re.compile(r"\{|\\(left|begin)(?![A-Za-z])")
_CLOSES = re.compile(r"\}|\\(right|end)(?![A-Za-z])")
_STACKS = (r"\frac", r"\binom")
_SCRIPTS = ("^", "_")
_SIZES = (1, 1, 0.76, 0.62)  # in TeX's four styles: display, text, script and scriptscript

# In ems, and a little over what Computer Modern and Palatino take.
_WIDTHS = dict.fromkeys(OPERATORS, 1.35) | dict.fromkeys([*_SCRIPTS, r"\bar", r"\hat", r"\tilde", r"\mathrm"], 0.0)
_WIDTHS |= dict.fromkeys("()[],.!|'", 0.42) | dict.fromkeys("0123456789", 0.5) | {r"\prime": 0.36, r"\frac": 0.3}
_WIDTHS |= {r"\binom": 1.5, r"\sqrt": 1.0, r"\int": 1.2, r"\sum": 1.7, r"\quad": 1.0, r"\infty": 1.0}
_WIDTHS |= {r"\prod": 1.6, r"\sup": 1.8, r"\inf": 1.6, r"\dots": 1.5, r"\mid": 0.9, r"\Rightarrow": 1.6, COLON: 0.8}
_WIDTHS |= {r"\mathbb": 0.0, r"\mathbf": 0.0, r"\qquad": 2.0, r"\times": 1.35}
_WIDTHS |= {sign: 0.9 for sign in BRACKETS if "bigg" in sign}
_WIDTHS |= {"M": 1.1, "W": 1.1, "N": 0.92, "H": 0.92, "X": 0.92, "m": 0.9, "w": 0.76}
_WIDTHS |= {rf"\{name}": 0.55 * len(name) for name in "exp log sin cos tan sinh cosh tanh min max lim".split()}  # noqa: SIM905


@dataclass(slots=True)
class Atom:
    """A token, or a group with the token that opens it."""

    head: str
    start: int
    end: int
    width: float = 0.0  # what it adds to the line
    inside: list["Atom"] = field(default_factory=list)


@lru_cache(maxsize=1024)
def atoms(tex: str, display: bool = True) -> Sequence[Atom]:
    r"""The formula's outermost atoms. A layout measures one formula many times, so callers share them.

    >>> [atom.head for atom in atoms(r"\frac{a + b}{2} - \left(c\right)")]
    ['\\frac', '{', '{', '-', '\\left(']
    """
    stack = [(Atom("", 0, len(tex)), 0 if display else 1)]  # the open groups, with their styles
    for match in _TOKEN.finditer(tex):
        token, (group, style) = match[0], stack[-1]
        opens, closes, own_width = _token(token)
        if closes and len(stack) > 1:
            stack.pop()
            parent, outer = stack[-1]
            group.end = match.end()
            group.width = _group_width(group, parent.inside[-4:-1], _SIZES[style] / _SIZES[outer])
            continue
        atom = Atom(token, match.start(), match.end(), own_width, [])
        if opens:
            stack.append((atom, _style(token, group.inside, style)))
        group.inside.append(atom)
    return stack[0][0].inside


def width(run: Sequence[Atom]) -> float:
    """The estimated width of these atoms, in ems."""
    return sum(atom.width for atom in run)


def groups(run: Sequence[Atom]) -> Iterator[Atom]:
    """The groups among these atoms, at any depth."""
    waiting = [atom for atom in run if atom.inside]
    while waiting:
        yield (group := waiting.pop())
        waiting += [atom for atom in group.inside if atom.inside]


def factors(run: Sequence[Atom]) -> list[list[Atom]]:
    """Split atoms at spaces. The printer puts one between factors, and none before a function's argument."""
    found: list[list[Atom]] = []
    for atom in run:
        if not found or found[-1][-1].end < atom.start:
            found.append([])
        found[-1].append(atom)
    return found


def depths(run: Sequence[Atom]) -> list[int]:
    """How many plain brackets are open after each atom."""
    return list(accumulate(BRACKETS.get(atom.head, 0) for atom in run))


def clause_starts(run: Sequence[Atom]) -> list[int]:
    """Where each later clause starts: at a connective, after a quantifier, or at the words that qualify a limit."""
    return [
        index
        for index, ((last, atom), depth) in enumerate(zip(pairwise(run), depths(run), strict=False), 1)
        if depth <= 0 and (last.head == COLON or atom.head in CONNECTIVES or atom.head.endswith(" as }"))
    ]


@lru_cache(maxsize=1024)
def _token(token: str) -> tuple[bool, bool, float]:
    """Whether it opens a group, whether it closes one, and its width."""
    return bool(_OPENS.match(token)), bool(_CLOSES.match(token)), _token_width(token)


def _token_width(token: str) -> float:
    if token.startswith(r"\text{"):
        return 0.5 * (len(token) - len(r"\text{}"))
    return _WIDTHS.get(token, 0.82 if token.isupper() or token[1:2].isupper() else 0.6)


def _style(token: str, before: list[Atom], style: int) -> int:
    """The style within the group that this token opens."""
    if token.startswith(r"\begin"):
        return 1
    if token == "{" and before and before[-1].head in _SCRIPTS:
        return 2 if style < 2 else 3
    return min(style + 1, 3) if token == "{" and any(atom.head in _STACKS for atom in before[-2:]) else style


def _group_width(group: Atom, before: list[Atom], scale: float) -> float:
    if group.head.startswith(r"\begin"):
        rows: list[list[float]] = [[0]]
        for atom in group.inside:
            if atom.head == "\\\\":
                rows.append([0])
            elif atom.head == "&":
                rows[-1].append(0)
            else:
                rows[-1][-1] += atom.width
        return 0.5 + scale * sum(max(column) + 1 for column in zip_longest(*rows, fillvalue=0))
    inner = scale * width(group.inside)
    if group.head != "{":
        return inner + 1.7
    *_, third, second, last = ["", "", "", *(atom.head for atom in before)]
    # A denominator, or a second script, adds only what it has over the first.
    if last in _SCRIPTS:
        return max(0, inner - (before[-2].width if third in _SCRIPTS else 0))
    return max(0, inner - before[-1].width) if second in _STACKS else inner
