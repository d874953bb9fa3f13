"""Every error that can be planted: one sign, constant or exponent of one formula."""

import ast
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.suite.runner.notebook import read

PROSE_CALLS = {"conclude", "suppose", "argue", "cite", "note", "curves", "table", "Picture", "print", "ValueError"}
PROSE = {"assume", "why", "title", "place", "uses", "survives", "corrected_by", "same_fault_as"}
NOT_FORMULAS = PROSE | {"given", "at", "witness", "example", "by"}
FIRST_FORMULA = {"Claim": 3, "obtain": 1, "confirm": 1, "support": 1}
"""The arguments before this one are prose or hypotheses."""

_SIGN = re.compile(r"(?<![\d.][eE])[+-](?!\s*oo\b)")
_NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")


@dataclass(frozen=True)
class Mutant:
    path: str  # from the root of the project
    cell: int | None  # among a notebook's code cells, from 0
    line: int
    kind: str
    source: str  # of the whole module or cell, with the error in it
    before: str
    after: str  # the line that changed

    @property
    def paper(self) -> str:
        return Path(self.path).parts[1]

    @property
    def key(self) -> str:
        """A name that lasts as long as the line does."""
        return hashlib.sha256(f"{self.paper} {self.before} {self.after}".encode()).hexdigest()[:8]


def sample(mutants: list[Mutant], count: int, seed: int) -> list[Mutant]:
    """A seeded choice, which an edit elsewhere leaves nearly as it was."""
    distinct = {mutant.key: mutant for mutant in mutants}
    return [distinct[key] for key in sorted(distinct, key=lambda k: hashlib.sha256(f"{seed} {k}".encode()).digest())][
        :count
    ]


def of_module(root: Path, path: Path) -> Iterator[Mutant]:
    source = path.read_text(encoding="utf-8")
    for place in _arithmetic(source, ast.parse(source)):
        yield _planted(path.relative_to(root), None, source, *place)


def of_notebook(root: Path, path: Path) -> Iterator[Mutant]:
    for cell, source in enumerate(read(path).cells):
        for start, end in _formulas(source, ast.parse(source)):
            for place in in_text(source, start, end):
                yield _planted(path.relative_to(root), cell, source, *place)


Place = tuple[int, int, str, str]
"""The start and end of what is replaced, what replaces it, and the kind of error."""


def _planted(path: Path, cell: int | None, source: str, start: int, end: int, new: str, kind: str) -> Mutant:
    changed, line = source[:start] + new + source[end:], source.count("\n", 0, start)
    before, after = (text.split("\n")[line].strip() for text in (source, changed))
    return Mutant(path.as_posix(), cell, line + 1, kind, changed, before, after)


def _span(source: str, node: ast.expr) -> tuple[int, int]:
    lines = source.split("\n")

    def offset(line: int, column: int) -> int:
        return sum(len(text) + 1 for text in lines[: line - 1]) + len(lines[line - 1].encode()[:column].decode())

    return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)


def in_text(source: str, start: int, end: int) -> Iterator[Place]:
    for sign in _SIGN.finditer(source, start, end):
        leading = not re.search(r"[\w)}']\s*$", source[start + 1 : sign.start()])
        yield *sign.span(), "-" if sign[0] == "+" else "" if leading else "+", "sign"
    for number in _NUMBER.finditer(source, start, end):
        power = re.search(r"(\^|\*\*)\s*\(?-?$", source[start : number.start()])
        yield *number.span(), str(int(number[0]) + 1), "exponent" if power else "constant"


def _formulas(source: str, node: ast.AST) -> Iterator[tuple[int, int]]:
    """The strings that the checker reads as formulas, but for hypotheses and the points of tests."""
    if isinstance(node, ast.JoinedStr | ast.Constant):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        if _is_formula(
            "".join(str(getattr(part, "value", "")) if type(part) is ast.Constant else "x" for part in parts)
        ):
            start, end = _span(source, node)
            for piece in re.finditer(r"\{[^{}]*\}|([^{}]+)", source[start:end]):
                if piece[1]:
                    yield start + piece.start(), start + piece.end()
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        arguments = node.args[:1] if name in ("step", "refute", "check") else node.args[FIRST_FORMULA.get(name, 0) :]
        keywords = [keyword for keyword in node.keywords if keyword.arg not in NOT_FORMULAS]
        children = [] if name in PROSE_CALLS else [node.func, *arguments, *keywords]
    elif isinstance(node, ast.Dict):
        children = list(node.values)
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.List) and "given" in ast.unparse(node.targets[0]):
        children = []
    for child in children:
        yield from _formulas(source, child)


def _is_formula(text: str) -> bool:
    if not re.search(r"[A-Za-z]", text) or not re.search(r"[-+*/^=<>]", text):
        return False
    for parse in (parse_statement, parse_term):
        try:
            parse(text)
        except ValueError:
            continue
        return True
    return False


def _arithmetic(source: str, node: ast.AST) -> Iterator[Place]:
    """The signs and numbers of Python's arithmetic, but for indices, limits on input and messages."""
    if isinstance(node, ast.Raise | ast.JoinedStr | ast.Slice):
        return
    if isinstance(node, ast.Assign) and re.match(r"_?MAX_", ast.unparse(node.targets[0])):
        return
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "whole":
        return
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub | ast.Mult | ast.Div | ast.Pow):
        for sign in _SIGN.finditer(source, _span(source, node.left)[1], _span(source, node.right)[0]):
            yield *sign.span(), "-" if sign[0] == "+" else "+", "sign"
        for side in (node.left, node.right):
            if isinstance(side, ast.Constant) and type(side.value) in (int, float):
                power = isinstance(node.op, ast.Pow) and side is node.right
                yield *_span(source, side), str(side.value + 1), "exponent" if power else "constant"
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) and not isinstance(node.operand, ast.Constant):
        start = _span(source, node)[0]
        yield start, start + 1, "", "sign"
    for child in [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node):
        yield from _arithmetic(source, child)
