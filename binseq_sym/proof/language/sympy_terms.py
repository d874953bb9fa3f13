"""To and from sympy, which derives formulas and proposes integrals but proves nothing here."""

from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import pairwise
from typing import Any

import sympy

from binseq_sym.numeric.special import Phi
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.parser import conditions, parse_term, template
from binseq_sym.proof.language.terms import MINUS_INFINITY, ONE, OutOfReach, Term, add, inv, make, mul, neg, num, var

MAX_EXPRESSIONS = 2_000  # whose readings are kept: the claims of a notebook share their definitions
_CONSTANTS = {"pi": sympy.pi, "euler": sympy.EulerGamma, "oo": sympy.oo}
_RENAMED = {"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "Gamma": sympy.gamma, "Phi": Phi}
_CLASSES: dict[str, Any] = {name: _RENAMED.get(name, getattr(sympy, name, None)) for name in BUILTINS}
_ASSUMPTIONS = {
    "positive": "u > 0",
    "negative": "u < 0",
    "nonnegative": "u >= 0",
    "nonpositive": "u <= 0",
    "nonzero": "u != 0",
    "odd": "integer((u - 1)/2)",
    "even": "integer(u/2)",
    "integer": "integer(u)",
}


@cache
def sympy_function(function: Abstract) -> Any:
    """An abstract function as a sympy class, which differentiates itself and cancels its inverse."""

    def fdiff(self: Any, argindex: int = 1) -> Any:
        return to_sympy(function.slope(var("u"))).subs(sympy.Symbol("u", real=True), self.args[0])

    def cancel(cls: Any, argument: Any) -> Any:
        inner = getattr(argument, "abstract", None)
        return argument.args[0] if inner and (inner.inverts is function or function.inverts is inner) else None

    def latex(self: Any, printer: Any, exp: str | None = None) -> str:
        stem = function.name.rstrip("'")
        head = sympy.latex(sympy.Symbol(stem.replace("_inv", "^-1"))) + function.name[len(stem) :]
        return rf"{head}\left({printer._print(self.args[0])}\right)" + (f"^{{{exp}}}" if exp else "")

    members = {"abstract": function, "fdiff": fdiff, "eval": classmethod(cancel), "_latex": latex, "is_real": True}
    members |= {"is_positive": True} if "y > 0" in function.facts else {}
    # The suffix keeps sympy from taking a function named gamma for Euler's, in numerics and in printing.
    members["_sympystr"] = lambda self, printer: f"{function.name}({printer._print(self.args[0])})"
    return type(sympy.Function)(f"{function.name}_abstract", (sympy.Function,), members)


@lru_cache(MAX_EXPRESSIONS, typed=True)
def assumptions(expression: Any) -> list[Term]:
    """What sympy assumed of the symbols as it built `expression`, as hypotheses."""
    found = []
    for symbol in sorted(expression.free_symbols, key=str):
        if symbol.is_complex and not symbol.is_real:
            raise ValueError(f"the symbol {symbol} is complex, but the checker's variables are real")
        stated: dict[str, bool] = {"real": True}
        for name, condition in _ASSUMPTIONS.items():
            if getattr(symbol, f"is_{name}") and not getattr(sympy.Symbol("u", **stated), f"is_{name}"):
                stated[name] = True
                found += conditions((condition,), u=from_sympy(symbol))
        known = sympy.Symbol("u", **stated).assumptions0
        if unknown := [name for name, value in symbol.assumptions0.items() if known.get(name) != value]:
            raise ValueError(f"the symbol {symbol} has an assumption on {unknown[0]!r}: state it in `given` instead")
    return found


def refuse_namesakes(expression: Any, earlier: dict[str, Any]) -> None:
    """Refuse different symbols that their name would make one. `earlier` gathers those of other expressions."""
    if not isinstance(expression, sympy.Basic):
        raise ValueError(f"a formula is text, a number or a sympy expression, not {type(expression).__name__}")
    free, every = _symbols(expression)
    for symbol in every:
        if symbol.is_Dummy or earlier.get(symbol.name, symbol).is_Dummy:
            _refuse_repeats({symbol, earlier.get(symbol.name, symbol)})
    earlier |= {symbol.name: symbol for symbol in free if symbol.is_Symbol}


@lru_cache(MAX_EXPRESSIONS, typed=True)
def _symbols(expression: Any) -> tuple[set[Any], set[Any]]:
    """The free ones, and all. No two that are in reach together may have one name."""
    _refuse_repeats(free := expression.free_symbols)
    for part in expression.atoms(sympy.Integral, sympy.Sum, sympy.Derivative):
        # The ends of the outermost range lie outside every bound variable's reach.
        inside = part.args if isinstance(part, sympy.Derivative) else (*part.args[:-1], part.variables[-1])
        _refuse_repeats(sympy.Tuple(*inside).atoms(sympy.Symbol))
    return free, expression.atoms(sympy.Symbol)


def _refuse_repeats(symbols: set[Any]) -> None:
    names = sorted(str(getattr(symbol, "name", symbol)) for symbol in symbols)
    if repeated := [name for name, following in pairwise(names) if name == following]:
        raise ValueError(f"two different sympy symbols have the same name, {repeated[0]}")


@lru_cache(MAX_EXPRESSIONS, typed=True)
def from_sympy(expression: Any) -> Term:
    """A sympy expression or relation as a term, with its signs and fractions where a reader expects them."""
    e = expression
    if isinstance(e, sympy.core.relational.Relational):
        return make(e.rel_op.replace("==", "="), from_sympy(e.lhs), from_sympy(e.rhs))
    if e is -sympy.oo:
        return MINUS_INFINITY
    if names := [name for name, constant in _CONSTANTS.items() if e is constant]:
        return make("const", value=names[0])
    if e is sympy.E:
        return template("exp(1)")
    if e.is_Symbol:
        return _variable(e)
    if e.is_Float:
        return num(Fraction(repr(float(e)) if e._prec <= 53 and 1e-300 < abs(e) < 1e300 else str(e)))
    if e.is_Integer and e >= 0:
        return num(int(e))
    if e.is_Add:
        terms = [from_sympy(term) for term in e.as_ordered_terms()]
        first = next((term for term in terms if term.op != "neg"), terms[0])
        terms.remove(first)
        return add(first, *terms)
    if e.is_Mul or e.is_Rational:
        return _product(e)
    if e.is_Pow:
        return _power(e.base, e.exp)
    return _application(e)


def _variable(symbol: Any) -> Term:
    try:
        term = parse_term(symbol.name)
    except ValueError:
        term = ONE
    if term is not var(symbol.name):
        raise ValueError(f"{symbol.name!r} cannot name a variable: use a letter, then letters, digits and _")
    return term


def _product(e: Any) -> Term:
    above, below, sign = [], [], 1
    for factor in e.as_ordered_factors():
        if factor.is_Rational:
            sign *= -1 if factor.p < 0 else 1
            above.append(num(abs(factor.p)))
            below.append(num(factor.q))
        else:
            term = from_sympy(factor)
            (below if term.op == "inv" else above).append(term.args[0] if term.op == "inv" else term)
    top, bottom = mul(*above), mul(*below)
    product = top if bottom is ONE else make("mul", top, inv(bottom))
    return neg(product) if sign < 0 else product


def _power(base: Any, exponent: Any) -> Term:
    if exponent.is_Rational and exponent < 0:
        return inv(_power(base, -exponent))
    if exponent is sympy.S.Half:
        return template("sqrt(u)", from_sympy(base))
    return from_sympy(base) if exponent == 1 else make("pow", from_sympy(base), from_sympy(exponent))


def _application(e: Any) -> Term:
    if isinstance(e, sympy.Piecewise) and e.args[-1].cond is sympy.true:
        otherwise = from_sympy(e.args[-1].expr)
        return reduce(
            lambda rest, a: make("if", from_sympy(a.cond), from_sympy(a.expr), rest), e.args[-2::-1], otherwise
        )
    if isinstance(e, sympy.Derivative) and all(x.is_Symbol and order.is_Integer for x, order in e.variable_count):
        body = from_sympy(e.expr)
        return reduce(lambda f, x: make("diff", f, num(int(x[1])), value=_variable(x[0]).value), e.variable_count, body)
    if isinstance(e, sympy.Integral | sympy.Sum) and all(len(limit) == 3 for limit in e.limits):
        op, body = type(e).__name__.lower(), from_sympy(e.function)
        return reduce(lambda f, x: make(op, f, *map(from_sympy, x[1:]), value=_variable(x[0]).value), e.limits, body)
    if isinstance(e, sympy.sign):
        return make("if", make("=", u := from_sympy(e.args[0]), num(0)), num(0), template("u/abs(u)", u))
    known = [name for name, kind in _CLASSES.items() if type(e) is kind]
    function = getattr(e, "abstract", None) or (known and BUILTINS[known[0]])
    if not function:
        raise ValueError(f"the checker does not know sympy's {type(e).__name__}")
    args = [from_sympy(arg) for arg in e.args]
    if function.arity == 1 and args[1:]:
        raise ValueError(f"the checker knows {function.name} of one argument only")
    if function.arity == 1:
        return make("call", *args, value=function)
    return reduce(lambda left, right: make("call", left, right, value=function), args)


def to_sympy(term: Term) -> Any:
    """The term's value in sympy, which forgets where the term was undefined."""
    args = [to_sympy(arg) for arg in (term.args[:1] if term.op == "guard" else term.args)]
    match term.op:
        case "num":
            return sympy.Rational(term.value)
        case "var":
            return sympy.Symbol(term.value, real=True)
        case "const":
            return _CONSTANTS[term.value]
        case "add" | "guard":
            return sympy.Add(*args)
        case "mul":
            return sympy.Mul(*args)
        case "neg":
            return -args[0]
        case "inv":
            return 1 / args[0]
        case "pow":
            return args[0] ** args[1]
        case "call" if isinstance(term.value, Abstract):
            return sympy_function(term.value)(*args)
        case "call" if term.value.rewrite:
            return to_sympy(template(term.value.rewrite, *term.args))
        case "call":
            return _CLASSES[term.value.name](*args)
    raise OutOfReach(f"{term.op} has no form in sympy")
