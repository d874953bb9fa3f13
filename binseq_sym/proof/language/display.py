"""The kernel's forms, turned back into what a user would type, so that a message can name a missing premise."""

from itertools import count

from binseq_sym.proof.language.formulas import TRUE, body_at, conjunction, conjuncts, fresh_outcome, is_outcome
from binseq_sym.proof.language.terms import INFINITY, ONE, ZERO, Term, make, var

LAWS = {"Normal": 2, "Bernoulli": 1, "Binomial": 2, "Poisson": 1, "Density": 1}  # with their numbers of parameters


def as_typed(term: Term) -> Term:
    """The term with its outermost form as it is typed. Outcomes are not shown."""
    args = term.args
    match term.op:
        case "app" | "event" if args and args[0].op == "var" and term.value is None:
            name, shown = args[0].value.partition("#")[0], [arg for arg in args[1:] if not is_outcome(arg)]
            if name.endswith("[]"):
                return make("item", var(name[:-2]), *shown)
            return make("apply", *shown, value=name) if shown else var(name)
        case "if" if args[1:] == (ONE, ZERO) and any(name.startswith("@") for name in term.free):
            return make("apply", args[0], value="indicator")
        case "expectation":
            event = args[0].op == "if" and args[0].args[1:] == (ONE, ZERO)
            return make("moment", args[0].args[0] if event else args[0], value="P" if event else "E")
        case "surely":
            return as_typed(args[0])
        case "defined" if args[0].op == "expectation":
            return make("predicate", args[0].args[0], value="integrable")
        case "defined":
            return make("predicate", args[0], value="defined")
        case "forall" | "exists":
            return _quantifier(term)
        case "sum" | "prod" | "integral" if term.value.endswith("#") and _unused(term) != term.value.rstrip("#"):
            x, body = _opened(term)
            return make(term.op, body, *args[1:], value=x.value)
        case "lambda":
            return as_typed(body_at(term, fresh_outcome()) if term.value.startswith("@") else _opened(term)[1])
        case "derivative":
            x, body = _opened(term)
            if body.op == "app" and body.args[1:] == (x,):
                return make("apply", args[1], value=body.args[0].value.partition("#")[0] + "'" * int(args[2].value))
            if args[1].op == "var" and args[1].value not in args[0].free:
                return make("diff", body_at(term, args[1]), args[2], value=args[1].value)
            return make("apply", make("diff", body, args[2], value=x.value), make("=", x, args[1]), value="at")
        case "sequence limit":
            x, body = _opened(term)
            return make("limit", body, INFINITY, value=x.value)
        case "tuple":
            x, body = _opened(term)
            if (entry := as_typed(body)).op == "item" and entry.args[1:] == (x,):
                return make("item", entry.args[0], make("range", ONE, args[1]))
            return make("apply", body, x, args[1], value="tuple")
        case "fact" if term.value in LAWS:
            return make("law", args[0], make("apply", *args[1:], value=term.value))
        case "fact" | "form":
            return make("apply", *args, value=term.value.replace(" ", "_"))
    return term


def _unused(binder: Term) -> str:
    """A name for the bound variable that no free one is shown by."""
    taken = {name.partition("#")[0] for name in binder.free}
    stem = binder.value.partition("#")[0]
    return next(name for n in count() if (name := f"{stem}{n or ''}") not in taken)


def _opened(binder: Term) -> tuple[Term, Term]:
    x = var(_unused(binder))
    return x, body_at(binder, x)


def _quantifier(term: Term) -> Term:
    x, body = _opened(term)
    if body.op == ("implies" if term.op == "forall" else "and"):
        match conjuncts(body.args[0]) if term.op == "forall" else conjuncts(body)[:-1]:
            case [Term(op="integer", args=(i,)), Term(op="<=", args=(low, j)), *rest] if i is j is x:
                capped = bool(rest) and rest[0].op == "<=" and rest[0].args[0] is x
                restriction = make("member", x, make("range", low, rest[0].args[1] if capped else INFINITY))
                others = rest[capped:]
            case [Term(op="<" | "<=" | ">" | ">=" | "integer") as restriction, *others] if restriction.args[0] is x:
                pass
            case _:
                return make("quantifier", body, TRUE, x, value=term.op)
        last = body.args[-1]
        inner = make("implies", conjunction(*others), last) if term.op == "forall" else conjunction(*others, last)
        return make("quantifier", inner if others else last, restriction, x, value=term.op)
    return make("quantifier", body, TRUE, x, value=term.op)
