"""Terms as plain text and as LaTeX, in the order in which they were typed."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from binseq_sym.proof.language.display import as_typed
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.parser import links
from binseq_sym.proof.language.prose import Formula, Span
from binseq_sym.proof.language.terms import (
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    make,
    neg,
    num,
    rebuild,
    subterms,
)

_IMPLIES, _OR, _AND, _NOT, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_LEVELS = {"add": _SUM, "neg": _SUM, "mul": _PRODUCT, "inv": _PRODUCT, "pow": _POWER}
_LEVELS |= {"quantifier": _IMPLIES, "implies": _IMPLIES, "or": _OR, "and": _AND, "not": _NOT}
_OPEN = ("integral", "sum", "prod", "diff", *LIMITS)  # these reach over whatever is written after them
_SHARED = (*RELATIONS, "member")  # restrictions that a reader applies to each variable of a list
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


def formula(statements: list[Term]) -> Formula:
    """Statements, as `parse_statement` gives them. A relation that starts where the last ended continues its chain."""
    return Formula(" ".join(_pieces(statements, text, {}, "and")), _pieces(statements, tex, _SIGNS, _AND_BETWEEN))


def _pieces(statements: list[Term], write: Callable[..., str], signs: dict[str, str], conjunction: str) -> list[str]:
    """The first side, then a piece for each link of its chain, and one for each further statement."""
    pieces: list[str] = []
    end = None
    for index, link in enumerate(statements):
        continues = link.op in RELATIONS and link.args[0] is end
        if link.op in RELATIONS:
            parts = [] if continues else [write(link.args[0])]
            parts.append(f"{signs.get(link.op, link.op)} {write(link.args[1])}")
        else:
            open_ended = index == len(statements) - 1 and as_typed(link).op == "quantifier"
            parts = [write(link, _IMPLIES if len(statements) == 1 or open_ended else _NOT)]
        pieces += [" ".join([conjunction, *parts])] if pieces and not continues else parts
        end = link.args[1] if link.op in RELATIONS else None
    return pieces


def span(term: Term) -> Span:
    return Span(text(term), tex(term))


def text(term: Term, level: int = _IMPLIES) -> str:
    """`term` in the statement language, in brackets if it binds less tightly than `level`."""
    term = _spelled(term)
    if _level(term) < level:
        return f"({text(term)})"
    args = term.args
    match term.op:
        case "num":
            return _digits(term.value)
        case "var" | "const":
            return _shown(term.value)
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
        case op if op in (*RELATIONS, "and"):
            return " ".join(_pieces(links(term), text, {}, "and"))
        case "or":
            return " or ".join(text(arg, _AND) for arg in args)
        case "implies":
            return f"{text(args[0], _OR)} implies {text(args[1])}"
        case "not":
            return f"not {text(args[0], _NOT)}"
        case "quantifier":
            return f"{term.value} {', '.join(map(text, _binding(term)))}: {text(args[0])}"
        case "member" | "law" | "range":
            return {"member": " in ", "law": " ~ ", "range": ".."}[term.op].join(map(text, args))
        case "tends":
            return f"{text(args[0])} -> {text(args[1])} {term.value}".rstrip() + f" as {text(args[2])} -> oo"
        case "item":
            return f"{text(args[0])}[{', '.join(map(text, args[1:]))}]"
        case "moment":
            return f"{term.value}[{_conditioned(args, text, '|')}]"
    words = [text(arg) for arg in args]
    if term.op in ("call", "apply", "property", "predicate", "event"):
        return f"{_function_name(term)}({', '.join(words)})"
    name, *side = term.op.split()
    bound = [_shown(term.value)] if term.value else []
    words = words[:1] if name == "diff" and args[1] is ONE else words
    return f"{name}({', '.join([words[0], *bound, *words[1:], *side])})"


def tex(term: Term, level: int = _IMPLIES) -> str:
    r"""`term` for amsmath and MathJax.

    >>> from binseq_sym.proof.language.parser import parse_term
    >>> print(tex(parse_term("-G_inv(1 - Abar)/c_a")))
    -\frac{G^{-1}(1 - \bar{A})}{c_{a}}
    """
    term = _spelled(term)
    args = term.args
    opens = _is_open(term)
    if (_PRODUCT if opens else _NOT if _has_cases(term) else _level(term)) < level:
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
            return tex(args[0], _SUM if _has_cases(args[0]) else _IMPLIES) + "".join(rest)
        case "neg":
            return f"-{tex(args[0], _PRODUCT)}"
        case "mul":
            return _product(args)
        case "pow":
            base = tex(args[0], _ATOM)
            raised = (args[0].op == "var" and "^" in base) or _is_log_of_several(args[0]) or _is_mean_of_sum(args[0])
            return f"{_bracketed(base) if raised else base}^{{{tex(args[1])}}}"
        case "call" if term.value.name == "factorial":
            inner = tex(args[0], _ATOM)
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
            return _call(_function_name(term), _listing(args))
        case "if":
            return _cases(term) if _has_cases(term) else _ENCLOSED["indicator"].format(tex(args[0]))
        case "item":
            return _bracketed(_item(term)) if _is_slice(term) else _item(term)
        case "moment":
            head = rf"\mathrm{{{term.value}}}" if term.value in ("Var", "Cov") else rf"\mathbb{{{term.value}}}"
            return head + _bracketed(_conditioned(args, tex, r"\mid"), "[]")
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
    return tex(body, _POWER if outside else _PRODUCT)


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


def _level(term: Term) -> int:
    """How tightly it binds. A quantifier at the end of a conjunction would reach over whatever came after."""
    reaches = term.op == "and" and as_typed(links(term)[-1]).op == "quantifier"
    return _IMPLIES if reaches else _LEVELS.get(term.op, _ATOM)


def _statement(term: Term) -> str:
    args = term.args
    match term.op:
        case "or":
            return r" \text{ or } ".join(tex(arg, _AND) for arg in args)
        case "implies":
            return rf"{tex(args[0], _OR)} \Rightarrow {tex(args[1], _OR if args[1].op == 'implies' else _IMPLIES)}"
        case "not" if args[0].op == "predicate" and args[0].value in ("integrable", "defined") and not args[0].args[1:]:
            return " is not ".join(tex(args[0]).rsplit(" is ", 1))
        case "not":
            return rf"\text{{not }} {tex(args[0], _NOT)}"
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
    return " ".join(_pieces(links(term), tex, _SIGNS, r"\text{ and }"))


def _quantifier(term: Term) -> str:
    head = r"\text{for all large }" if term.value == "eventually" else rf"\{term.value}"
    _, restriction, *variables = term.args
    if restriction.op == "property":
        kind = "" if restriction.value == "function" else f"{_ADJECTIVES.get(restriction.value, restriction.value)} "
        return rf"{head} \text{{ {kind}function }} {tex(variables[0])}"
    return f"{head} {', '.join(map(tex, _binding(term)))}"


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
    return _item(args[0]) if len(args) == 1 and _is_slice(args[0]) else ", ".join(map(tex, args))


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


def _binding(quantifier: Term) -> list[Term]:
    """What stands before the colon. The restriction shows the last variable."""
    _, restriction, *variables = quantifier.args
    return variables if restriction is TRUE else [*variables[:-1], restriction]


def _bound(variable: Term, condition: Term) -> str:
    first, *rest = links(condition)
    middle = bool(rest) and first.args[1:] == rest[0].args[:1] == (variable,)
    evident = first.op in (*RELATIONS, "member") and (first.args[0] is variable or middle)
    return tex(condition) if evident else rf"{tex(variable)} \colon {tex(condition)}"


def _conditioned(args: tuple[Term, ...], write: Callable[[Term], str], bar: str) -> str:
    inside = ", ".join(write(arg) for arg in args if arg.op != "given")
    return f"{inside} {bar} {write(args[-1].args[0])}" if args[-1].op == "given" else inside


def _is_slice(term: Term) -> bool:
    return term.op == "item" and term.args[-1].op == "range"


def _item(term: Term) -> str:
    head, *indices = term.args
    inner = (part.args for part in subterms(head, *indices[:-1]) if _is_slice(part))
    if _is_slice(term) and any(any(map(_is_slice, subterms(*args))) for args in inner):  # each level doubles the length
        indices[-1] = make("apply", *indices[-1].args, value="range")
    elif _is_slice(term):
        return _run(indices[-1], lambda index: tex(make("item", head, *indices[:-1], index)))
    if not indices:
        return rf"\text{{ family }} {tex(head)}"
    name = tex(head) if head.op == "var" else _name(head.value)
    name = f"{{{name}}}" if "_" in name or "^" in name else name
    lowered = ",".join(map(tex, indices))
    return f"{name}_{{{lowered}}}" + (_bracketed(", ".join(map(tex, head.args))) if head.args else "")


def _is_open(term: Term) -> bool:
    return term.op in _OPEN or (term.op == "apply" and term.value in ("sup", "inf") and len(term.args) == 3)


def _shown(name: str) -> str:
    """A name without the mark that keeps a bound variable apart."""
    return name.partition("#")[0] or name.lstrip("#")


def _spelled(term: Term) -> Term:
    """The same term, in the forms that both printers know."""
    term = as_typed(term)
    if term.op == "guard":
        return _spelled(term.args[0])
    if term.op == "quantifier" and term.args[3:] and term.args[1] is not TRUE and term.args[1].op not in _SHARED:
        # In `forall s, 0 < t < 1`, s would seem to be unrestricted.
        body, restriction, first, *others = term.args
        own = rebuild(restriction, lambda part: first if part is others[-1] else part)
        return term.with_args([term.with_args([body, restriction, *others]), own, first])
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
        [*(tex(f, _PRODUCT if f.op == "mul" and not _ends_open(f) else _POWER) for f in others), tex(last, _PRODUCT)]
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
    body = _operand(term.args[0], term.value) if term.op == "prod" else tex(term.args[0], _PRODUCT)
    ends = [tex(end) for end in term.args[1:]]
    if term.op == "integral":
        return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {body} \thinspace d{variable}"
    if term.op == "sum" and len(ends) == 1:
        return rf"\sum_{{{variable} \in {ends[0]}}} {body}"
    if term.op in ("sum", "prod"):
        return rf"\{term.op}_{{{variable} = {ends[0]}}}^{{{ends[1]}}} {body}"
    if term.op == "diff":
        order = "" if term.args[1] is ONE else f"^{{{ends[0]}}}"
        return rf"\frac{{d{order}}}{{d{{{variable}}}{order}}} {tex(term.args[0], _POWER)}"
    arrow = {"limit": r"\to", "limit left": r"\uparrow", "limit right": r"\downarrow"}[term.op]
    return rf"\lim_{{{variable} {arrow} {ends[0]}}} {body}"


def _name(name: str) -> str:
    """`a1` and `c_a` take subscripts, `a_star` a star, `G_inv` a -1, and `Abar`, `ahat` and `ztilde` accents."""
    stem, *parts = _shown(name).split("_")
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
