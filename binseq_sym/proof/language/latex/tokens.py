r"""LaTeX as the marks that a reader sees: sizes and styles are dropped, and each mark has one spelling.

pylatexenc splits the source. Blanks that TeX ignores are ignored here too, and `\,` and its like are remembered.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from pylatexenc.latexencode import get_builtin_uni2latex_dict
from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerParseError
from pylatexenc.macrospec import LatexContextDb


class Unreadable(ValueError):
    """LaTeX that is not read. `reason` is the message without the place."""

    def __init__(self, reason: str, place: str = "") -> None:
        super().__init__(reason + place)
        self.reason = reason


class NotScalar(Unreadable):
    """A formula about vectors, matrices or sets."""


@dataclass(frozen=True)
class Token:
    r"""`kind` is digit, letter (Greek too), name (as `\mathrm{MSE}`), word (of prose), sign or end."""

    kind: str
    text: str
    start: int
    spaced: bool = False  # whether a visible space comes before it


def _spellings(table: str) -> dict[str, str]:
    """Each group lists the usual spelling, and then the others."""
    return {other: group.split()[0] for group in re.split(r" ; |\n", table) for other in group.split()[1:]}


OPERATORS = ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "erf", "erfc", "erfinv")
RECIPROCALS = {"cot": "cos(u)/sin(u)", "sec": "1/cos(u)", "csc": "1/sin(u)", "coth": "1/tanh(u)", "sech": "1/cosh(u)"}
_GREEK = re.compile(
    r"\\(var(?!pi))?(alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon"
    r"|phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega|ell)"
)
SPELLINGS = _spellings(
    r"""<= \le \leq \leqslant \leqq ; >= \ge \geq \geqslant \geqq ; != \ne \neq ; < \lt ; > \gt
    := \coloneqq \coloneq \triangleq \defeq ; =: \eqqcolon ; \cdot \times \texttimes \textperiodcentered
    \{ \lbrace ; \} \rbrace ; [ \lbrack ; ] \rbrack ; | \vert ; \| \Vert \lVert \rVert ; \ast * \star ; : \colon
    \to \rightarrow \longrightarrow ; \uparrow \nearrow ; \downarrow \searrow ; \quad \qquad ; / \div \slash
    \Rightarrow \implies \Longrightarrow ; \iff \Leftrightarrow \Longleftrightarrow ; \neg \lnot
    \begin{cases} \begin{dcases} ; \end{cases} \end{dcases} ; \prime '
    \dots \ldots \cdots \dotsc \dotsb \dotsm \hdots \textellipsis ; \frac \dfrac \tfrac \cfrac \nicefrac \sfrac
    \binom \dbinom \tbinom ; \bar \overline \widebar ; \hat \widehat ; \tilde \widetilde ; \overset \stackrel
    \log \ln ; \asin \arcsin ; \acos \arccos ; \atan \arctan ; \P \Pr \Prob \pr ; \Var \var \VAR ; \Cov \cov"""
)
_FONTS = _spellings(
    r"""rm \mathrm \operatorname \mathsf \mathit \mathtt \mathop \rm \sf \it ; cal \mathcal \mathscr \cal
    bb \mathbb \mathbbm \mathds \Bbb ; bf \mathbf \symbf \boldsymbol \bm \pmb \bf \textbf ; frak \mathfrak
    text \text \textrm \textit \textnormal \textup \textsf \textsc \mbox \hbox \emph"""
)
_SWITCHES = (r"\rm", r"\sf", r"\it", r"\cal", r"\bf")
_STYLED = _spellings(
    r"""\E bb:E rm:E bf:E rm:IE ; \P rm:IP bb:P rm:P bf:P rm:Pr bf:Pr ; \Var bb:V bb:Var bf:Var ; \Cov bb:Cov bf:Cov
    \d rm:d ; \one bb:1 bf:1 bb:I rm:I bf:I ; \R bb:R ; \N bb:N ; \Z bb:Z ; \e rm:e"""
)
_NAMED = {*OPERATORS, *RECIPROCALS, "max", "min", "sup", "inf", "lim", "Var", "Cov", "P"}
_SIZES = re.compile(r"\\(left|right|middle|mleft|mright|[bB]igg?[lrm]?)")
_SPACES = (r"\,", r"\;", r"\:", r"\>", "\\ ", "\\\n", "~", r"\thinspace", r"\medspace", r"\thickspace", r"\enspace")
_SILENT = re.compile(
    r"\\(!|(display|text|script|scriptscript)style|(no)?limits|nonumber|notag|negthinspace|qedhere|allowbreak|(math)?strut|relax"
    r"|ensuremath)"
)
_HIDDEN = (r"\label", r"\tag", r"\phantom", r"\vphantom", r"\hphantom", r"\hspace", r"\color", r"\textcolor")
_PAIRS = {("<", "="): "<=", (">", "="): ">=", (":", "="): ":=", ("=", ":"): "=:", (r"\not", "="): "!="}
_PAIRS |= {(r"\not", r"\in"): r"\notin", (r"\Var", "ar"): r"\Var"}
_KEYWORD = re.compile("and|or|not|if|for|all|as|is|are|in|at|otherwise|else|where|when|whenever|with|implies")


def marks(source: str) -> Iterator[tuple[str, int]]:
    r"""Each command, comment or other character that is not blank, with its place. `\begin{x}` is one mark."""
    walker, place = LatexWalker(source, latex_context=LatexContextDb(), tolerant_parsing=False), 0
    while True:
        try:
            token = walker.get_token(place)
        except LatexWalkerEndOfStream:
            return
        except (LatexWalkerParseError, IndexError):  # a \begin with no name, or a backslash at the very end
            start = source.index("\\", place)
            yield "\\", start
            place = start + 1
            continue
        place = token.pos + token.len
        if token.tok in ("begin_environment", "end_environment"):
            yield rf"\{token.tok.partition('_')[0]}{{{token.arg}}}", token.pos
        elif text := {"macro": "\\", "comment": "%"}.get(token.tok, "") + token.arg.strip(
            "\n" * (token.tok != "macro")
        ):
            yield text, token.pos


@lru_cache(maxsize=4096)
def tokenize(source: str) -> tuple[Token, ...]:
    """The tokens of text in which formulas stand between dollars. A hypothesis is read anew with each statement."""
    found = list(marks(source))
    for text, start in found:
        if text.startswith("%"):
            raise Unreadable("% would hide the rest of the line", place_in(source, start))
    tokens: list[Token] = []
    for token in _Lexer(source, found).prose():
        if tokens and (pair := _PAIRS.get((tokens[-1].text, token.text))):
            tokens[-1] = replace(tokens[-1], text=pair)
        elif token.text == r"\end{array}" and r"\begin{cases}" in [before.text for before in tokens]:
            tokens.append(replace(token, text=r"\end{cases}"))
        elif not (tokens and token.text == tokens[-1].text == r"\quad"):
            tokens.append(token)
    return tuple(_without_empty_groups(tokens))


def place_in(source: str, start: int) -> str:
    before, after = (re.sub(r"\s", " ", part) for part in (source[:start][-30:], source[start:][:20]))
    return f", at character {start + 1}: {before}<here>{after}"


def _without_empty_groups(tokens: list[Token]) -> list[Token]:
    """`{}` and the braces of `{-}` only adjust spacing, unless they are an argument."""
    kept: list[Token] = []
    for token in tokens:
        if token.text == "}" and kept and kept[-1].text == "{" and not (kept[1:] and kept[-2].text in ("^", "_")):
            kept.pop()
        elif token.text == "}" and re.fullmatch(r"[^_^]*\{[-+=]", "".join(before.text for before in kept[-3:])):
            del kept[-2]
        else:
            kept.append(token)
    return kept


class _Lexer:
    def __init__(self, source: str, found: list[tuple[str, int]]) -> None:
        self.source, self.rest = source, found[::-1]

    def peek(self, ahead: int = 0) -> str:
        return self.rest[-1 - ahead][0] if len(self.rest) > ahead else ""

    def until(self, closing: str, start: int) -> list[tuple[str, int]]:
        """The marks up to `closing`, which is passed."""
        inside, depth = [], 0
        while self.rest and (depth or self.peek() != closing):
            depth += (self.peek() == "{") - (self.peek() == "}")
            inside.append(self.rest.pop())
        if not self.rest:
            raise Unreadable(f"a closing {closing} is missing", place_in(self.source, start))
        self.rest.pop()
        return inside

    def argument(self) -> list[tuple[str, int]]:
        if self.peek() == "*":
            self.rest.pop()
        return self.until("}", self.rest.pop()[1]) if self.peek() == "{" else [self.rest.pop()] if self.rest else []

    def prose(self) -> Iterator[Token]:
        while self.rest:
            text, start = self.rest.pop()
            if text in ("$", "$$", r"\(", r"\["):
                inside = self.until({r"\(": r"\)", r"\[": r"\]"}.get(text, text), start)
                yield from _Lexer(self.source, inside).formula()
            elif text.isalpha():
                word = re.match(r"[^\W\d_]+(\.[a-z]\.([a-z]\.?)?)?", self.source[start:])
                while word and self.rest and self.rest[-1][1] < start + word.end():
                    text += self.rest.pop()[0]
                yield Token("word", text.replace(".", ""), start, True)
            elif text not in _SPACES:
                yield Token("word" if text.isdigit() else "sign", SPELLINGS.get(text, text), start, True)

    def formula(self) -> Iterator[Token]:
        spaced = False
        while self.rest:
            if self.peek() in _SPACES:
                spaced = bool(self.rest.pop())
            for token in self.mark() if self.rest and self.peek() not in _SPACES else ():
                yield replace(token, spaced=True) if spaced else token
                spaced = False

    def mark(self) -> Iterator[Token]:
        text, start = self.rest.pop()
        if text == "{" and self.peek() in _SWITCHES:
            yield from self.styled(_FONTS[self.rest.pop()[0]], self.until("}", start), start)
        elif text in _SWITCHES and self.peek():
            letters = []
            while self.peek().isalnum():
                letters.append(self.rest.pop())
            yield from self.styled(_FONTS[text], letters, start)
        elif text in _FONTS:
            yield from self.styled(_FONTS[text], self.argument(), start)
        elif size := _SIZES.fullmatch(text):
            delimiter = "".join(SPELLINGS.get(mark, mark) for mark, _ in self.argument())
            if (size[1], delimiter) == ("left", ".") and self.squares_bar():
                delimiter = "["
            side = {"middle": "m", "mleft": "l", "mright": "r"}.get(size[1]) or size[1].lower().lstrip("big")[:1]
            if delimiter == "|":
                delimiter = {"l": r"\lvert", "r": r"\rvert", "m": r"\mid"}.get(side, "|")
            if delimiter in ("<", ">"):
                delimiter = r"\langle"
            if delimiter == r"\{" and self.peek() == r"\begin{array}":
                self.rest.pop()
                self.argument()
                delimiter = r"\begin{cases}"
            yield from [Token("sign", delimiter, start)] * (delimiter != ".")
        elif text in (r"\ref", r"\eqref", r"\cref"):
            self.argument()
            yield Token("sign", r"\ref", start)
        elif text in _HIDDEN:
            self.argument()
        elif not _SILENT.fullmatch(text):
            yield _plain(text, start)

    def squares_bar(self) -> bool:
        r"""Make a square bracket of the `\right|` that closes a `\left.`, as in `\left. F \right|_a^b`."""
        depth = 1
        for place in range(len(self.rest) - 1, 0, -1):
            depth += (self.rest[place][0] == r"\left") - (self.rest[place][0] == r"\right")
            if not depth:
                text, start = self.rest[place - 1]
                found = text in ("|", r"\vert", r"\rvert") and place > 1 and self.rest[place - 2][0] in "_^"
                self.rest[place - 1] = "]" if found else text, start
                return found
        return False

    def styled(self, font: str, inside: list[tuple[str, int]], start: int) -> Iterator[Token]:
        while len(inside) > 2 and (inside[0][0], inside[-1][0]) == ("{", "}") and "{" not in dict(inside[1:]):
            inside = inside[1:-1]
        name = "".join(text for text, _ in inside if text not in (*_SPACES, r"\!"))
        if font == "text" or _KEYWORD.fullmatch(name):
            words = list(_Lexer(self.source, inside).prose())
            if (
                len(words) != 1
                or words[0].kind != "word"
                or _KEYWORD.fullmatch(name)
                or self.source[inside[0][1] - 1] == " "
            ):
                yield from words
                return
            font, name = "rm", words[0].text
        if special := _STYLED.get(f"{font}:{name}"):
            yield Token("sign", special, start)
        elif font == "bf" or (font == "bb" and name in ("C", "Q")):
            raise NotScalar("a bold symbol is a vector or a matrix" if font == "bf" else f"the set {name} is not read")
        elif not re.fullmatch("[A-Za-z][A-Za-z0-9]*", name):
            if font != "rm":
                raise Unreadable("a font is read only on letters", place_in(self.source, start))
            yield from _Lexer(self.source, inside).formula()
        elif font == "rm" and (command := SPELLINGS.get(f"\\{name}", f"\\{name}"))[1:] in _NAMED:
            yield Token("sign", command, start)
        else:
            yield Token("name", name if name[1:] and font == "rm" else name + font, start)


def _plain(text: str, start: int) -> Token:
    if len(text) == 1 and not text.isascii():  # as a formula that was copied from a page has
        spelled = get_builtin_uni2latex_dict().get(ord(text), text)
        text = re.sub(r"\\ensuremath\{(.*)\}", r"\1", spelled)
    if re.fullmatch("[A-Za-z0-9]", text):
        return Token("digit" if text.isdigit() else "letter", text, start)
    if _GREEK.fullmatch(text):
        return Token("letter", text[1:], start)
    return Token("sign", SPELLINGS.get(text, text), start)
