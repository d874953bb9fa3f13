"""A user's words as LaTeX that prints them, with the fonts that every TeX has."""

import re
import unicodedata
from collections.abc import Iterator

from pylatexenc.latexencode import get_builtin_uni2latex_dict

# Much of pylatexenc's table needs other packages, or commands that do not exist. We take the blocks for Latin, Greek,
# punctuation and mathematics, less their bad entries. A test compiles all that is left.
_BLOCKS = [(0x21, 0x148), (0x14A, 0x17F), (0x391, 0x3D1), (0x3D5, 0x3F5), (0x2010, 0x2152), (0x2190, 0x230B)]
_BLOCKS += [(0x25A0, 0x25FF), (0x2713, 0x2713), (0x27E8, 0x27FF), (0x2A7D, 0x2A7E), (0x1D538, 0x1D551)]
_BAD = re.compile(
    r"\\(arrowwave\w+|dblarrowupdown|DownArrowUpArrow|rightangle(arc)?|(surf|vol|clw)integral|homothetic|lazysinv"
    r"|(approxnot|all|star)equal|tildetrpl|estimates|notlessgreater|notgreaterless|truestate|forcesextra|VDash"
    r"|original|image|hermitconjmatrix|verymuch\w+|precedesnotsimilar|udots|varperspcorrespond|ding)\b"
)
_KNOWN = {
    chr(code): tex.replace(r"\mathscr", r"\mathcal")
    for code, tex in get_builtin_uni2latex_dict().items()
    if any(low <= code <= high for low, high in _BLOCKS) and not _BAD.search(tex)
} | {"|": r"\textbar", '"': r"\textquotedbl", "`": r"\textasciigrave", "\N{MICRO SIGN}": r"\ensuremath{\mu}"}

# Each combining mark, as an accent in text and in mathematics.
_ACCENTS = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0305": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030c": ("v", "check"),
    "\u0323": ("d", ""),
    "\u0326": ("textcommabelow", ""),
}
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
_LONG_WORD = 32
_STRETCH = 20


def escape(words: str) -> str:
    r"""LaTeX for one paragraph. A character with no glyph prints as its code point.

    >>> print(escape("50% of R&D"), escape("\N{CJK UNIFIED IDEOGRAPH-4E2D}"))
    50\% of R\&D {[U+4E2D]}
    """
    return " ".join(map(_word, re.split(r"[\s\x00-\x1f\x7f]+", unicodedata.normalize("NFC", words))))


def _word(word: str) -> str:
    glyphs = [_glyph(cluster) for cluster in re.findall(".[\u0300-\u036f]*", word)]
    # A word that may be wider than the line, such as an address or a long number, gets places to break.
    width = sum(map(_letters, glyphs))
    joined = "".join(glyphs) if width <= _LONG_WORD else r"\allowbreak{}".join(_stretches(glyphs))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", joined)  # these pairs are ligatures


def _letters(glyph: str) -> int:
    return 8 if "[U+" in glyph else 1


def _stretches(glyphs: list[str]) -> Iterator[str]:
    """The parts of a long word. Each ends at a dot or a slash, if there is one near."""
    stretch, length = "", 0
    for glyph in glyphs:
        if length >= _STRETCH or (length > _STRETCH / 2 and stretch[-1] in "./"):
            yield stretch
            stretch, length = "", 0
        stretch, length = stretch + glyph, length + _letters(glyph)
    yield stretch


def _glyph(cluster: str) -> str:
    """A character, with any combining marks on it."""
    if tex := _KNOWN.get(cluster):
        return tex if re.fullmatch(r"\\[#$%&_{}]", tex) else f"{{{tex}}}"
    if cluster.isascii():
        return f"{{{cluster}}}" if cluster in "[]*" else cluster  # or a command before it could take it for an option
    if len(cluster) > 1:
        return _accented(_glyph(cluster[:-1]), cluster[-1])
    kind = unicodedata.decomposition(cluster).split(" ")[0]
    parts = unicodedata.normalize("NFKD", cluster)
    if kind in _SCRIPTS:
        return f"{_SCRIPTS[kind]}{{{escape(parts)}}}"
    if len(parts) > 1 and not kind.startswith("<"):
        return _glyph(parts)
    return "" if unicodedata.category(cluster) == "Cf" else _code_point(cluster)


def _accented(letter: str, mark: str) -> str:
    in_text, in_maths = _ACCENTS.get(mark, ("", ""))
    if in_maths and r"\ensuremath" in letter:
        return rf"\ensuremath{{\{in_maths}{{{letter}}}}}"
    if in_text and len(letter) == 1 and letter.isalpha():
        return rf"\{in_text}{{{letter}}}"
    if in_text and re.fullmatch(r"\\d\{\w\}", letter):  # Vietnamese has a dot below and an accent above
        return rf"\d{{\{in_text}{letter[2:]}}}"
    return letter + _code_point(mark)


def _code_point(character: str) -> str:
    return f"{{[U+{ord(character):04X}]}}"
