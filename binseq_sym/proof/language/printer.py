"""Terms as plain text, in the order in which they were typed; and as text paired with its LaTeX."""

from binseq_sym.proof.language.budget import remembered
from binseq_sym.proof.language.parser import links
from binseq_sym.proof.language.print_forms import (
    AND,
    ATOM,
    IMPLIES,
    NOT,
    OR,
    POWER,
    PRODUCT,
    binding,
    chain_pieces,
    conditioned,
    decimal,
    function_name,
    precedence,
    spelled,
    unmarked,
)
from binseq_sym.proof.language.prose import Formula, Span
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
    Term,
)
from binseq_sym.proof.language.tex_printer import tex, tex_pieces


def formula(statements: list[Term]) -> Formula:
    """Statements, as `parse_statement` gives them. A relation that starts where the last ended continues its chain."""
    line, pieces = _printed(*statements)
    return Formula(line, list(pieces))


@remembered
def _printed(*statements: Term) -> tuple[str, list[str]]:
    return " ".join(chain_pieces(list(statements), text, {}, "and")), tex_pieces(list(statements))


@remembered
def span(term: Term) -> Span:
    return Span(text(term), tex(term))


def text(term: Term, level: int = IMPLIES) -> str:
    """`term` in the statement language, in brackets if it binds less tightly than `level`."""
    term = spelled(term)
    if precedence(term) < level:
        return f"({text(term)})"
    args = term.args
    match term.op:
        case "num":
            return decimal(term.value)
        case "var" | "const":
            return unmarked(term.value)
        case "add":
            rest = (f" - {text(a.args[0], PRODUCT)}" if a.op == "neg" else f" + {text(a, PRODUCT)}" for a in args[1:])
            return text(args[0]) + "".join(rest)
        case "neg":
            return f"-{text(args[0], PRODUCT)}"
        case "mul":
            rest = (f"/{text(a.args[0], POWER)}" if a.op == "inv" else f"*{text(a, POWER)}" for a in args[1:])
            return text(args[0], PRODUCT) + "".join(rest)
        case "pow":
            return f"{text(args[0], ATOM)}^{text(args[1], ATOM)}"
        case op if op in (*RELATIONS, "and"):
            return " ".join(chain_pieces(links(term), text, {}, "and"))
        case "or":
            return " or ".join(text(arg, AND) for arg in args)
        case "implies":
            return f"{text(args[0], OR)} implies {text(args[1])}"
        case "not":
            return f"not {text(args[0], NOT)}"
        case "quantifier":
            return f"{term.value} {', '.join(map(text, binding(term)))}: {text(args[0])}"
        case "member" | "law" | "range":
            return {"member": " in ", "law": " ~ ", "range": ".."}[term.op].join(map(text, args))
        case "tends":
            return f"{text(args[0])} -> {text(args[1])} {term.value}".rstrip() + f" as {text(args[2])} -> oo"
        case "item":
            return f"{text(args[0])}[{', '.join(map(text, args[1:]))}]"
        case "moment":
            return f"{term.value}[{conditioned(args, text, '|')}]"
    words = [text(arg) for arg in args]
    if term.op in ("call", "apply", "property", "predicate", "event"):
        return f"{function_name(term)}({', '.join(words)})"
    name, *side = term.op.split()
    bound = [unmarked(term.value)] if term.value else []
    words = words[:1] if name == "diff" and args[1] is ONE else words
    return f"{name}({', '.join([words[0], *bound, *words[1:], *side])})"
