"""Terms as LaTeX, in the order in which they were typed, with brackets wherever there would be two readings."""

import re
from collections.abc import Callable

from binseq_sym.proof.language.parser import links
from binseq_sym.proof.language.print_forms import (
    AND,
    ATOM,
    IMPLIES,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SUM,
    binding,
    chain_pieces,
    conditioned,
    decimal,
    function_name,
    is_slice,
    precedence,
    spelled,
    unmarked,
)
from binseq_sym.proof.language.terms import (
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    make,
    num,
    subterms,
)

_OPEN = ("integral", "sum", "prod", "diff", *LIMITS)  # these reach over whatever is written after them
_SIGNS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_AND_BETWEEN = r"\quad \text{and} \quad"
_ADJECTIVES = {"function": "any function", "increasing": "strictly increasing", "decreasing": "strictly decreasing"}
_ADJECTIVES |= {"iid": "i.i.d."}
_ENCLOSED = {
    "floor": r"\left\lfloor {} \right\rfloor",
    "ceil": r"\left\lceil {} \right\rceil",
    "indicator": r"\mathbf{{1}}\left\lbrace {} \right\rbrace",
    "words": r"\lbrace 0, 1 \rbrace^{{{}}}",
}
_CONSTANTS = {"pi": r"\pi", "oo": r"\infty", "euler": r"\gamma_{0}"}
_OPERATORS = r"exp|log|sin|cos|tan|sinh|cosh|tanh|min|max"
_LETTERS = (
    r"alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi"
    r"|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega|ell"
)


def tex_pieces(statements: list[Term]) -> list[str]:
    """Statements as LaTeX, in the pieces between which a line may break."""
    return chain_pieces(statements, tex, _SIGNS, _AND_BETWEEN)


def tex(term: Term, level: int = IMPLIES) -> str:
    r"""`term` for amsmath and MathJax.

    >>> from binseq_sym.proof.language.parser import parse_term
    >>> print(tex(parse_term("-G_inv(1 - Abar)/c_a")))
    -\frac{G^{-1}(1 - \bar{A})}{c_{a}}
    """
    term = spelled(term)
    args = term.args
    opens = _is_open(term)
    if (PRODUCT if opens else NOT if _has_cases(term) else precedence(term)) < level:
        return _bracketed(tex(term))
    match term.op:
        case "num":
            return decimal(term.value)
        case "var":
            return _name(term.value)
        case "const":
            return _CONSTANTS[term.value]
        case "add":
            rest = (f" - {tex(a.args[0], PRODUCT)}" if a.op == "neg" else f" + {tex(a, PRODUCT)}" for a in args[1:])
            return tex(args[0], SUM if _has_cases(args[0]) else IMPLIES) + "".join(rest)
        case "neg":
            return f"-{tex(args[0], PRODUCT)}"
        case "mul":
            return _product(args)
        case "pow":
            base = tex(args[0], ATOM)
            raised = (args[0].op == "var" and "^" in base) or _is_log_of_several(args[0]) or _is_mean_of_sum(args[0])
            return f"{_bracketed(base) if raised else base}^{{{tex(args[1])}}}"
        case "call" if term.value.name == "factorial":
            inner = tex(args[0], ATOM)
            doubtful = inner.endswith("!") or _is_log_of_several(args[0])  # n!! is the double factorial
            return f"{_bracketed(inner) if doubtful else inner}!"
        case "call" if term.value.name in ("min", "max"):
            while args[0].op == "call" and args[0].value.name == term.value.name:
                args = (*args[0].args, *args[1:])
            return _call(term.value.name, _listing(args))
        case "call" if term.value.name == "binomial":
            return rf"\binom{{{tex(args[0])}}}{{{tex(args[1])}}}"
        case "apply" if term.value in ("O_p", "o_p") and len(args) == 2:
            return rf"{_call(term.value, tex(args[0]))} \text{{ as }} {tex(args[1])} \to \infty"
        case "apply" if term.value in _ENCLOSED and len(args) == 1:
            return _ENCLOSED[term.value].format(tex(args[0]))
        case "apply" if opens:
            return rf"\{term.value}_{{{_bound(args[1], args[2])}}} {_operand(args[0], args[1].value)}"
        case "apply" if term.value in ("O", "o") and len(args) == 3:
            return rf"{_call(term.value, tex(args[0]))} \text{{ as }} {tex(args[1])} \to {tex(args[2])}"
        case "call" | "apply" | "event":
            return _call(function_name(term), _listing(args))
        case "if":
            return _cases(term) if _has_cases(term) else _ENCLOSED["indicator"].format(tex(args[0]))
        case "item":
            return _bracketed(_item(term)) if is_slice(term) else _item(term)
        case "moment":
            head = rf"\mathrm{{{term.value}}}" if term.value in ("Var", "Cov") else rf"\mathbb{{{term.value}}}"
            return head + _bracketed(conditioned(args, tex, r"\mid"), "[]")
    return _operator(term) if opens else _statement(term)


def _is_log_of_several(term: Term) -> bool:
    """Whether a power after it might be taken for part of its argument, as in log(1 - p)^n."""
    return term.op == "call" and term.value.name == "log" and term.args[0].op not in ("var", "num", "const", "item")


def _is_mean_of_sum(term: Term) -> bool:
    """Whether a power after it might be taken inside, as in E[X - m]^2."""
    return term.op == "moment" and term.value == "E" and term.args[0].op == "add"


def _operand(body: Term, variable: str) -> str:
    """That of a product or a supremum, in brackets if a constant last factor would seem to stand outside."""
    last = (product := body.args[0] if body.op == "neg" else body).args[-1:]
    outside = (
        product.op == "mul" and last[0].op != "inv" and variable not in {n.rpartition("_")[2] for n in last[0].free}
    )
    return tex(body, POWER if outside else PRODUCT)


def _has_cases(term: Term) -> bool:
    """Whether it is set with a brace, and not as an indicator."""
    return term.op == "if" and term.args[1:] != (ONE, ZERO)


def _cases(term: Term) -> str:
    """A row for each branch. The first whose condition holds applies, and so each later one says "else"."""
    rows: list[str] = []
    while _has_cases(term):
        condition, value, term = term.args
        rows.append(rf"{tex(value)} & \text{{{'else ' * bool(rows)}if }} {tex(condition)}")
    body = r" \\ ".join([*rows, rf"{tex(term)} & \text{{otherwise}}"])
    return rf"\begin{{cases}} {body} \end{{cases}}"


def _statement(term: Term) -> str:
    args = term.args
    match term.op:
        case "or":
            return r" \text{ or } ".join(tex(arg, AND) for arg in args)
        case "implies":
            return rf"{tex(args[0], OR)} \Rightarrow {tex(args[1], OR if args[1].op == 'implies' else IMPLIES)}"
        case "not" if args[0].op == "predicate" and args[0].value in ("integrable", "defined") and not args[0].args[1:]:
            return " is not ".join(tex(args[0]).rsplit(" is ", 1))
        case "not":
            return rf"\text{{not }} {tex(args[0], NOT)}"
        case "quantifier":
            return rf"{_quantifier(term)} \colon {tex(args[0])}"
        case "member" if args[1].op == "range":
            return rf"{tex(args[0])} \in \lbrace {_run(args[1], tex)} \rbrace"
        case "member" | "law":
            return (r" \in " if term.op == "member" else r" \sim ").join(map(tex, args))
        case "tends":
            mode = f"{term.value} " if term.value else ""
            return rf"{tex(args[0])} \to {tex(args[1])} \text{{ {mode}as }} {tex(args[2])} \to \infty"
        case "integer":
            return rf"{tex(args[0])} \in \mathbb{{Z}}"
        case "property" | "predicate":
            return _in_words(term)
    return " ".join(chain_pieces(links(term), tex, _SIGNS, r"\text{ and }"))


def _quantifier(term: Term) -> str:
    head = r"\text{for all large }" if term.value == "eventually" else rf"\{term.value}"
    _, restriction, *variables = term.args
    if restriction.op == "property":
        kind = "" if restriction.value == "function" else f"{_ADJECTIVES.get(restriction.value, restriction.value)} "
        return rf"{head} \text{{ {kind}function }} {tex(variables[0])}"
    return f"{head} {', '.join(map(tex, binding(term)))}"


def _run(ends: Term, write: Callable[[Term], str]) -> str:
    """What is written at each integer of a range, with dots for those between."""
    low, high = ends.args
    if low is MINUS_INFINITY:
        return r"\dots, -1, 0, 1, \dots" if high is INFINITY else rf"\dots, {write(high)}"
    following = [num(low.value + 1)] if low.op == "num" else []
    if high is INFINITY:
        return ", ".join([*map(write, [low, *following]), r"\dots"])
    return f"{write(low)}, {write(high)}" if high in following else rf"{write(low)}, \dots, {write(high)}"


def _listing(args: tuple[Term, ...]) -> str:
    """Several terms of a family need no brackets of their own where they stand alone."""
    return _item(args[0]) if len(args) == 1 and is_slice(args[0]) else ", ".join(map(tex, args))


def _in_words(term: Term) -> str:
    """A hypothesis such as iid(X), as a sentence."""
    name, args = term.value, term.args
    adjective = _ADJECTIVES.get(name, name)
    if name in ("iid", "independent"):
        alone = len(args) == 1 and args[0].op in ("var", "apply")
        listed = [make("item", args[0], make("range", ONE, INFINITY))] if alone else args
        return rf"{_listing(tuple(listed))} \text{{ are {adjective}}}"
    if name == "differentiable" and len(args) == 2:
        return rf"{tex(args[0])} \text{{ is }} {tex(args[1])} \text{{ times differentiable}}"
    if name == "continuous" and args[1:]:
        place = tex(args[1]) if len(args) == 2 else f"{tex(args[1])} = {tex(args[-1])}"
        return rf"{tex(args[0])} \text{{ is continuous at }} {place}"
    return rf"{', '.join(map(tex, args))} \text{{ {'are' if args[1:] else 'is'} {adjective}}}"


def _bound(variable: Term, condition: Term) -> str:
    first, *rest = links(condition)
    middle = bool(rest) and first.args[1:] == rest[0].args[:1] == (variable,)
    evident = first.op in (*RELATIONS, "member") and (first.args[0] is variable or middle)
    return tex(condition) if evident else rf"{tex(variable)} \colon {tex(condition)}"


def _item(term: Term) -> str:
    head, *indices = term.args
    inner = (part.args for part in subterms(head, *indices[:-1]) if is_slice(part))
    if is_slice(term) and any(any(map(is_slice, subterms(*args))) for args in inner):  # each level doubles the length
        indices[-1] = make("apply", *indices[-1].args, value="range")
    elif is_slice(term):
        return _run(indices[-1], lambda index: tex(make("item", head, *indices[:-1], index)))
    if not indices:
        return rf"\text{{ family }} {tex(head)}"
    name = tex(head) if head.op == "var" else _name(head.value)
    name = f"{{{name}}}" if "_" in name or "^" in name else name
    lowered = ",".join(map(tex, indices))
    return f"{name}_{{{lowered}}}" + (_bracketed(", ".join(map(tex, head.args))) if head.args else "")


def _is_open(term: Term) -> bool:
    return term.op in _OPEN or (term.op == "apply" and term.value in ("sup", "inf") and len(term.args) == 3)


def _bracketed(body: str, pair: str = "()") -> str:
    tall = re.search(r"\\(frac|left|int|sum|prod|sqrt|begin)", body)
    return rf"\left{pair[0]}{body}\right{pair[1]}" if tall else f"{pair[0]}{body}{pair[1]}"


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
        [*(tex(f, PRODUCT if f.op == "mul" and not _ends_open(f) else POWER) for f in others), tex(last, PRODUCT)]
    )


def _ends_open(term: Term) -> bool:
    return _ends_open(term.args[-1]) if term.op in ("mul", "guard") else _is_open(term)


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
        head = f"({head})^{{{primes}}}" if "^" in head else f"{head}^{{{primes}}}"
    return head + _bracketed(argument)


def _operator(term: Term) -> str:
    variable = _name(term.value)
    body = _operand(term.args[0], term.value) if term.op == "prod" else tex(term.args[0], PRODUCT)
    ends = [tex(end) for end in term.args[1:]]
    if term.op == "integral":
        return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {body} \thinspace d{variable}"
    if term.op == "sum" and len(ends) == 1:
        return rf"\sum_{{{variable} \in {ends[0]}}} {body}"
    if term.op in ("sum", "prod"):
        return rf"\{term.op}_{{{variable} = {ends[0]}}}^{{{ends[1]}}} {body}"
    if term.op == "diff":
        order = "" if term.args[1] is ONE else f"^{{{ends[0]}}}"
        return rf"\frac{{d{order}}}{{d{{{variable}}}{order}}} {tex(term.args[0], POWER)}"
    arrow = {"limit": r"\to", "limit left": r"\uparrow", "limit right": r"\downarrow"}[term.op]
    return rf"\lim_{{{variable} {arrow} {ends[0]}}} {body}"


def _name(name: str) -> str:
    """`a1` and `c_a` take subscripts, `a_star` a star, `G_inv` a -1, and `Abar`, `ahat` and `ztilde` accents."""
    stem, *parts = unmarked(name).split("_")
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
