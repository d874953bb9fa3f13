r"""A manuscript as one stream of marks, with `\input` followed and the author's macros expanded."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from binseq_sym.proof.language.latex.tokens import marks

MAX_BYTES = 5 * 10**6  # of all the files together
MAX_NESTING = 50  # of macros in macros, and of files in files
MAX_EXPANSION = 50_000  # marks, from one use of a macro
MAX_TOTAL_EXPANSION = 3 * 10**6
UNREAD = "%unread:"  # a mark that stands for a file which was not read, with the reason

_VERBATIM = re.compile(
    r"(\\begin\{([vV]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|Sinput|Soutput)\}.*?(?:\\end\{\2\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\(?:verb\*?|lstinline)([^\sA-Za-z{\[])[^\n]*?\3|\\(?:url|href)\{[^}\n]*\})"
    r"|\\(?:let|newif)\s*\\\w+\s*=?\\iffalse|\\.|%[^\n]*",
    re.DOTALL,
)
_DEFINING = re.compile(r"\\((re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|[gex]?def|let)")
_PROGRAM = re.compile(r"\\(if(?!f$).*|csname|expandafter|futurelet|@|[gex]?def|let|mathchoice|mathpalette)")
_TAKES_ARGUMENT = re.compile(r"\\([dt]?frac|[dt]?binom|sqrt|bar|hat|tilde|overline|widehat|widetilde)")


class Mark(NamedTuple):
    """A command, a comment or a character. What a macro gives has the place where the macro was used."""

    text: str
    file: str
    line: int
    blank: bool = False  # whether a blank comes before it
    depth: int = 0  # of the macros that it came through, or -1 if it is not to be expanded

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def written(run: Iterable[Mark]) -> str:
    """The marks as LaTeX."""
    pieces = [""]
    for mark in run:
        after_word = mark.text[0].isalpha() and pieces[-1][-1:].isalpha() and pieces[-1].lstrip()[:1] == "\\"
        pieces.append(" " * (mark.blank or after_word) + mark.text)
    return "".join(pieces).lstrip()


@dataclass(frozen=True)
class _Macro:
    body: list[Mark]
    count: int = 0
    default: list[Mark] | None = None  # of a first argument that is optional
    paired: bool = False  # it is a pair of delimiters, and may be given a star or a size


class Source:
    """The marks of a manuscript. Definitions hold to the end of their group or environment, as in TeX."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, path.resolve().parent
        self._bytes = self._expanded = self._burst = 0
        self._macros: list[dict[str, _Macro | None]] = [{}]  # for each open group, what it has defined
        self._known: dict[str, _Macro | None] = {}
        self._files: list[tuple[Path, int]] = []  # those that are open, each with the number of marks that follow it
        self._rest: list[Mark] = []  # in reverse
        self._open(path)
        if not self._rest:
            raise ValueError(f"{path} is empty")

    def __iter__(self) -> Iterator[Mark]:
        recent: list[str] = []
        while self._rest:
            mark = self._rest.pop()
            text = mark.text
            self._burst *= mark.depth != 0
            if text[0] == "\\":
                if mark.depth >= 0 and (macro := self._known.get(text)):
                    self._expand(mark, macro, _awaits_argument(recent))
                    continue
                if text == r"\end{document}" and len(self._files) == 1:
                    return
                if self._obeys(mark):
                    continue
            if text == "{" or (text.startswith(r"\begin{") and text != r"\begin{document}"):
                self._macros.append({})
            elif (text == "}" or text.startswith(r"\end{")) and self._macros[1:] and text != r"\end{document}":
                self._known.update(self._macros.pop())
            recent = [*recent[-40:], text] if recent or _TAKES_ARGUMENT.fullmatch(text) else recent
            recent *= len(recent) <= 40
            yield mark

    def _obeys(self, mark: Mark) -> bool:
        """Carry out a definition or an input, if this starts one."""
        text = mark.text
        if _DEFINING.fullmatch(text) or text == r"\DeclarePairedDelimiter":
            self._define(mark)
        elif text in (r"\newenvironment", r"\renewenvironment"):
            self._take("*")
            name, count, default = written(self._argument()), self._optional(), self._optional()
            opening, closing = self._argument(), self._argument()
            if name != "proof":
                self._set(rf"\begin{{{name}}}", _macro(opening, count, default))
                self._set(rf"\end{{{name}}}", _macro(closing, None, None))
        elif text in (r"\input", r"\include", r"\subfile"):
            self._input(mark, self._file_name())
        elif text in (r"\usepackage", r"\RequirePackage"):
            self._optional()
            for package in written(self._argument()).split(",")[::-1]:
                if (path := self._inside(f"{package.strip()}.sty")) and path.is_file() and not self._is_open(path):
                    self._open(path)
        else:
            return False
        return True

    def _file_name(self) -> str:
        r"""The name in braces, or up to a blank, as in `\input chapter`. A macro may give a part of it."""
        braced = written(self._rest[-1:]) == "{"
        name = self._argument()
        while not braced and self._rest and not self._rest[-1].blank and self._rest[-1].text[0] not in "\\%}":
            name.append(self._rest.pop())
        bodies = [macro.body if (macro := self._known.get(mark.text)) else [mark] for mark in name]
        return written(mark for body in bodies for mark in body).strip()

    def _inside(self, name: str) -> Path | None:
        path = self.path.parent / name
        return path if "\0" not in name and len(name) < 250 and path.resolve().is_relative_to(self.folder) else None

    def _is_open(self, path: Path) -> bool:
        self._files = [(file, after) for file, after in self._files if after <= len(self._rest)]
        return path.resolve() in dict(self._files)

    def _input(self, mark: Mark, name: str) -> None:
        paths = [self._inside(name + suffix) for suffix in (".tex", "")]
        path = next((path for path in paths if path and path.is_file()), None)
        if path is None:
            cause = "was not found" if all(paths) else "is outside the manuscript's folder"
            self._rest.append(mark._replace(text=f"{UNREAD}the file {name} {cause}"))
        elif self._is_open(path):
            raise ValueError(f"{mark.place}: {path} would input itself for ever")
        elif len(self._files) > MAX_NESTING:
            raise ValueError(f"{mark.place}: files may be nested {MAX_NESTING} deep")
        else:
            self._open(path)

    def _open(self, path: Path) -> None:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        self._bytes += max(len(data), 1000)
        if self._bytes > MAX_BYTES:
            raise ValueError(f"{path}: a manuscript may have {MAX_BYTES // 10**6} MB, with the files that it inputs")
        # Only ASCII matters, and the letters of prose do not, so text in an older encoding reads well enough as UTF-8.
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = re.sub(r"\r\n?", "\n", data.decode("utf-16" if wide else "utf-8-sig", "replace"))
        if "\0" in text or text.startswith("%PDF"):
            raise ValueError(f"{path} is not LaTeX source")
        text = _VERBATIM.sub(lambda found: " " + "\n" * found[0].count("\n") if found[1] else found[0], text)
        starts, name, found, end = [match.end() for match in re.finditer("\n", text)], str(path), [], 0
        for word, start in marks(text):
            found.append(Mark(word, name, bisect_right(starts, start) + 1, start > end))
            end = start + len(word)
        self._files.append((path.resolve(), len(self._rest)))
        self._rest += found[::-1]

    def _take(self, text: str) -> bool:
        return bool(self._rest) and self._rest[-1].text == text and bool(self._rest.pop())

    def _until(self, closing: str) -> list[Mark]:
        inside: list[Mark] = []
        depth = 0
        while self._rest and (depth or self._rest[-1].text != closing):
            inside.append(self._rest.pop())
            depth += (inside[-1].text == "{") - (inside[-1].text == "}")
        if not self._take(closing) and inside:
            raise ValueError(f"{inside[0].place}: a closing {closing} is missing")
        return inside

    def _argument(self) -> list[Mark]:
        while self._rest and self._rest[-1].text[0] == "%":
            self._rest.pop()
        return self._until("}") if self._take("{") else [self._rest.pop() for _ in self._rest[-1:]]

    def _optional(self) -> list[Mark] | None:
        return self._until("]") if self._take("[") else None

    def _set(self, name: str, macro: _Macro | None) -> None:
        self._macros[-1].setdefault(name, self._known.get(name))
        self._known[name] = macro

    def _define(self, mark: Mark) -> None:
        self._take("*")
        name, command = written(self._argument()), mark.text
        while self._rest and not self._rest[-1].blank and (self._rest[-1].text == "@" or name[-1:] == "@"):
            name += self._rest.pop().text  # a name with @ in it is a package's own, and is not any shorter one
        macro: _Macro | None
        if command == r"\let":
            self._take("=")
            other = [part._replace(depth=-1) for part in self._argument()]
            macro = self._known.get(written(other)) or _Macro(other)
        elif command == r"\DeclareMathOperator":
            opening, closing = ([mark._replace(text=text) for text in texts] for texts in ((r"\mathrm", "{"), "}"))
            macro = _Macro([*opening, *self._argument(), *closing])
        elif command == r"\DeclarePairedDelimiter":
            left, slot, right = ([mark._replace(text=t) for t in texts] for texts in ([r"\left"], "#1", [r"\right"]))
            macro = _Macro([*left, *self._argument(), *slot, *right, *self._argument()], 1, paired=True)
        elif command.endswith("def"):
            pattern = ""
            while self._rest and self._rest[-1].text != "{":
                pattern += self._rest.pop().text
            count, body = pattern.count("#"), self._argument()
            plain = pattern == "".join(f"#{n + 1}" for n in range(count))
            macro = _macro(body, [mark._replace(text=str(count))], None) if plain else None
            if command in (r"\edef", r"\xdef") and name in [part.text for part in body]:
                macro = None
        else:
            count_, default = self._optional(), self._optional()
            macro = _macro(self._argument(), count_, default)
        if name[:1] == "\\" and not (command == r"\providecommand" and self._known.get(name)):
            self._set(name, macro)

    def _expand(self, use: Mark, macro: _Macro, braced: bool) -> None:
        if macro.paired and not self._take("*"):
            self._optional()
        args = []
        if macro.default is not None:
            args.append(macro.default if (given := self._optional()) is None else given)
        args += [self._argument() for _ in range(macro.count - len(args))]
        result: list[Mark] = []
        body = iter(macro.body)
        for part in body:
            slot = next(body, part).text if part.text == "#" else ""
            if slot in map(str, range(1, len(args) + 1)):
                result += args[int(slot) - 1]
            else:
                result.append(Mark(part.text, use.file, use.line, part.blank, -1 if part.depth < 0 else use.depth + 1))
        if braced:
            result = [use._replace(text="{", depth=-1), *result, use._replace(text="}", depth=-1)]
        self._burst += len(result) + 1
        self._expanded += len(result) + 1
        if use.depth >= MAX_NESTING or self._burst > MAX_EXPANSION or self._expanded > MAX_TOTAL_EXPANSION:
            raise ValueError(f"{use.place}: {use.text} expands for ever, or past the limit of {MAX_EXPANSION:,} marks")
        self._rest += [part._replace(depth=part.depth or use.depth + 1) for part in result[:0:-1]]
        self._rest += [part._replace(blank=use.blank, depth=part.depth or use.depth + 1) for part in result[:1]]


def _macro(body: list[Mark], count: list[Mark] | None, default: list[Mark] | None) -> _Macro | None:
    """None for one that needs TeX itself, as a conditional does. A formula that uses it is then not read."""
    number = written(count or ()).strip() or "0"
    if not re.fullmatch("[0-9]", number) or any(_PROGRAM.fullmatch(mark.text) for mark in body):
        return None
    return _Macro([mark for mark in body if mark.text[0] != "%"], int(number), default)


def _awaits_argument(recent: list[str]) -> bool:
    r"""Whether a command such as `\frac` will take what comes next as one argument."""
    if not recent:
        return False
    place, depth = len(recent) - 1, 0
    while place and (depth := depth + (recent[place] == "}") - (recent[place] == "{")) > 0:
        place -= 1
    second = depth == 0 and place > 0 and recent[place - 1].endswith(("frac", "binom"))
    return second or bool(_TAKES_ARGUMENT.fullmatch(recent[-1]))
