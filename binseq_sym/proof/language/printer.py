"""Terms as plain text and as LaTeX, in the order in which they were typed."""

import re
from decimal import Decimal
from fractions import Fraction

from binseq_sym.proof.language.prose import Formula, Span
from binseq_sym.proof.language.terms import LIMITS, ONE, RELATIONS, Term, make, neg, num

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_LEVELS = {"add": _SUM, "neg": _SUM, "mul": _PRODUCT, "inv": _PRODUCT, "pow": _POWER}
_OPEN = ("integral", "sum", "diff", *LIMITS)  # these reach over whatever is written after them
_SIGNS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_ADJECTIVES = {"function": "any function", "increasing": "strictly increasing", "decreasing": "strictly decreasing"}
_CONSTANTS = {"pi": r"\pi", "oo": r"\infty", "euler": r"\gamma_{0}"}
_OPERATORS = r"exp|log|sin|cos|tan|sinh|cosh|tanh|min|max"
_LETTERS = (
    r"alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi"
    r"|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega|ell"
)


def formula(links: list[Term]) -> Formula:
    """Relations, as `parse_statement` gives them. One that starts where the last ended continues its chain."""
    words: list[str] = []
    pieces: list[str] = []
    end = None
    for link in links:
        related = link.op in RELATIONS
        unary = (
            r"\in \mathbb{Z}" if link.op == "integer" else rf"\text{{ is {_ADJECTIVES.get(link.value, link.value)}}}"
        )
        word = f"{link.op} {text(link.args[1])}" if related else text(link)
        piece = f"{_SIGNS.get(link.op, link.op)} {tex(link.args[1])}" if related else unary
        if related and link.args[0] is end:
            words.append(word)
            pieces.append(piece)
        else:
            words += ["and"] * bool(words) + [text(link.args[0])] * related + [word]
            start = tex(link.args[0])
            pieces += [rf"\quad \text{{and}} \quad {start} {piece}"] if pieces else [start, piece]
        end = link.args[1] if related else None
    return Formula(" ".join(words), pieces)


def span(term: Term) -> Span:
    return Span(text(term), tex(term))


def text(term: Term, level: int = _SUM) -> str:
    """`term` in the statement language, in brackets if it binds less tightly than `level`."""
    term = _spelled(term)
    if _LEVELS.get(term.op, _ATOM) < level:
        return f"({text(term)})"
    args = term.args
    match term.op:
        case "num":
            return _digits(term.value)
        case "var" | "const":
            return term.value.rstrip("#")
        case "add":
            rest = (f" - {text(a.args[0], _PRODUCT)}" if a.op == "neg" else f" + {text(a, _PRODUCT)}" for a in args[1:])
            return text(args[0]) + "".join(rest)
        case "neg":
            return f"-{text(args[0], _PRODUCT)}"
        case "mul":
            rest = (f"/{text(a.args[0], _POWER)}" if a.op == "inv" else f"*{text(a, _POWER)}" for a in args[1:])
            return text(args[0], _PRODUCT) + "".join(rest)
        case "pow":
            return f"{text(args[0], _ATOM)}^{text(args[1], _ATOM)}"
        case op if op in RELATIONS:
            return formula([term]).text
    words = [text(arg) for arg in args]
    if term.op in ("call", "apply", "property"):
        return f"{_function_name(term)}({', '.join(words)})"
    name, *side = term.op.split()
    bound = [term.value.rstrip("#")] if term.value else []
    words = words[:1] if name == "diff" and args[1] is ONE else words
    return f"{name}({', '.join([words[0], *bound, *words[1:], *side])})"


def tex(term: Term, level: int = _SUM) -> str:
    r"""`term` for amsmath and MathJax.

    >>> from binseq_sym.proof.language.parser import parse_term
    >>> print(tex(parse_term("-G_inv(1 - Abar)/c_a")))
    -\frac{G^{-1}(1 - \bar{A})}{c_{a}}
    """
    term = _spelled(term)
    args = term.args
    opens = term.op in _OPEN
    if (_PRODUCT if opens else _LEVELS.get(term.op, _ATOM)) < level:
        return _bracketed(tex(term))
    match term.op:
        case "num":
            return _digits(term.value)
        case "var":
            return _name(term.value)
        case "const":
            return _CONSTANTS[term.value]
        case "add":
            rest = (f" - {tex(a.args[0], _PRODUCT)}" if a.op == "neg" else f" + {tex(a, _PRODUCT)}" for a in args[1:])
            return tex(args[0]) + "".join(rest)
        case "neg":
            return f"-{tex(args[0], _PRODUCT)}"
        case "mul":
            return _product(args)
        case "pow":
            base = tex(args[0], _ATOM)
            raised = args[0].op == "var" and "^" in base
            return f"{_bracketed(base) if raised else base}^{{{tex(args[1])}}}"
        case "call" if term.value.name == "factorial":
            inner = tex(args[0], _ATOM)
            return f"{_bracketed(inner) if inner.endswith('!') else inner}!"  # n!! is the double factorial
        case "call" if term.value.name == "binomial":
            return rf"\binom{{{tex(args[0])}}}{{{tex(args[1])}}}"
        case "apply" if term.value in ("O", "o") and len(args) == 3:
            return rf"{_call(term.value, tex(args[0]))} \text{{ as }} {tex(args[1])} \to {tex(args[2])}"
        case "call" | "apply":
            return _call(_function_name(term), ", ".join(tex(arg) for arg in args))
        case "if":
            rows = rf"{tex(args[1])} & \text{{if }} {tex(args[0])} \\ {tex(args[2])} & \text{{otherwise}}"
            return rf"\left(\begin{{array}}{{ll}} {rows} \end{{array}}\right)"
    return _operator(term) if opens else " ".join(formula([term]).tex)


def _spelled(term: Term) -> Term:
    """The same term, in the forms that both printers know."""
    if term.op == "guard":
        return _spelled(term.args[0])
    if term.op == "inv":
        return make("mul", ONE, term)
    if term.op == "mul" and (first := _spelled(term.args[0])).op == "neg":
        return neg(make("mul", first.args[0], *term.args[1:]))
    if term.op == "num" and term.value < 0:
        return neg(num(-term.value))
    if term.op == "num" and 10**40 % term.value.denominator:
        return make("mul", num(term.value.numerator), make("inv", num(term.value.denominator)))
    return term


def _digits(value: Fraction) -> str:
    """A terminating decimal, in full. `Decimal` is free of Python's limit on the digits of an `int`."""
    whole, part = divmod(value * 10**40, 10**40)
    return f"{Decimal(whole):f}.{int(part):040}".rstrip("0").rstrip(".")


def _function_name(term: Term) -> str:
    return term.value.name if term.op == "call" else term.value


def _bracketed(body: str) -> str:
    tall = re.search(r"\\(frac|left|int|sum|sqrt)", body)
    return rf"\left({body}\right)" if tall else f"({body})"


def _product(factors: tuple[Term, ...]) -> str:
    """Each run of factors that ends in divisors is one fraction."""
    pieces: list[str] = []
    above: list[Term] = []
    below: list[Term] = []
    for factor, following in zip(factors, [*factors[1:], ONE], strict=True):
        (below if factor.op == "inv" else above).append(factor.args[0] if factor.op == "inv" else factor)
        if below and following.op != "inv":
            top, bottom = (tex(run[0]) if len(run) == 1 else _juxtaposed(run) for run in (above or [ONE], below))
            pieces.append(rf"\frac{{{top}}}{{{bottom}}}")
            above, below = [], []
    return _side_by_side([*pieces, _juxtaposed(above)] if above else pieces)


def _juxtaposed(factors: list[Term]) -> str:
    """An integral or the like goes without brackets only as the last factor."""
    *others, last = factors
    return _side_by_side(
        [*(tex(f, _PRODUCT if f.op == "mul" and not _ends_open(f) else _POWER) for f in others), tex(last, _PRODUCT)]
    )


def _ends_open(term: Term) -> bool:
    return _ends_open(term.args[-1]) if term.op in ("mul", "guard") else term.op in _OPEN


def _side_by_side(pieces: list[str]) -> str:
    """A dot keeps 2*3 from reading as 23, and 2*(1/3) as a mixed number."""
    return pieces[0] + "".join((r" \cdot " if re.match(r"\d|\\frac\{\d", p) else " ") + p for p in pieces[1:])


def _call(name: str, argument: str) -> str:
    if name == "sqrt":
        return rf"\sqrt{{{argument}}}"
    if name == "abs":
        return rf"\left\lvert {argument} \right\rvert"
    stem = name.rstrip("'")
    head = rf"\{stem}" if re.fullmatch(_OPERATORS, stem) else _name(stem)
    primes = r"\prime" * (len(name) - len(stem))
    if primes:
        head = f"{{{head}}}^{{{primes}}}" if "^" in head else f"{head}^{{{primes}}}"
    return head + _bracketed(argument)


def _operator(term: Term) -> str:
    variable, body = _name(term.value), tex(term.args[0], _PRODUCT)
    ends = [tex(end) for end in term.args[1:]]
    if term.op == "integral":
        return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {body} \thinspace d{variable}"
    if term.op == "sum":
        return rf"\sum_{{{variable} = {ends[0]}}}^{{{ends[1]}}} {body}"
    if term.op == "diff":
        order = "" if term.args[1] is ONE else f"^{{{ends[0]}}}"
        return rf"\frac{{d{order}}}{{d{{{variable}}}{order}}} {tex(term.args[0], _POWER)}"
    arrow = {"limit": r"\to", "limit left": r"\uparrow", "limit right": r"\downarrow"}[term.op]
    return rf"\lim_{{{variable} {arrow} {ends[0]}}} {body}"


def _name(name: str) -> str:
    """`a1` and `c_a` take subscripts, `a_star` a star, `G_inv` a -1, and `Abar`, `ahat` and `ztilde` accents."""
    stem, *parts = name.rstrip("#").split("_")
    raised = {"star": r"^{\ast}", "inv": "^{-1}"}.get(parts[-1], "") if parts else ""
    parts = parts[:-1] if raised else parts
    match = re.fullmatch(r"(.*?[A-Za-z])(bar|hat|tilde|)(\d*)", stem)
    letters, accent, number = match.groups() if match else (stem, "", "")
    if re.fullmatch(_LETTERS, letters):
        letters = "\\" + letters
    elif len(letters) > 1:
        letters = rf"\mathrm{{{letters}}}"
    lowered = ",".join(filter(None, [number, *map(_name, parts)]))
    return (rf"\{accent}{{{letters}}}" if accent else letters) + (f"_{{{lowered}}}" if lowered else "") + raised
