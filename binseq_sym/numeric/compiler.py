"""sympy formulas compiled to straight-line Python. It is the one evaluator behind doubles, mpmath and Arb's balls.

Unlike `sympy.lambdify`, it computes constants once at the working precision, shares subexpressions between formulas,
and turns 1 - exp(y) into expm1 and log(1 + y) into log1p.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import sympy
from sympy import Expr, Symbol

from binseq_sym.numeric.special import StudentCdf

Compiled = Callable[[Any], tuple[Any, ...]]
"""From the variable to the value of each formula."""


class Program:
    """The code for `formulas` in one variable, the first of `symbols`. The other symbols are parameters.

    `functions` implements "pow", "pow_int", "expm1", "log1p", and each sympy function under its name. It may add
    "log_f" for the logarithm of a function f that underflows.
    """

    def __init__(self, formulas: Sequence[Expr], symbols: Sequence[Symbol], functions: Mapping[str, Any]) -> None:
        self.symbols, self.namespace = symbols, dict(functions)
        self.names: dict[Expr, str] = {symbol: f"x{j}" for j, symbol in enumerate(symbols)}
        self.constants: dict[Expr, str] = {}
        variable, *parameters = self.names.values()
        # What does not depend on the variable is computed once, in `setup`.
        self.body, self.setup = self.unpack([variable]), self.unpack(parameters)
        results = [self.pack(self.name(formula)) for formula in formulas]
        inner = "\n        ".join([f"def function({variable}):", *self.body, f"return {', '.join(results)},"])
        head = f"def bind({', '.join(['context', *self.constants.values(), *parameters])}):"
        # The source holds only the names made here: no text of the user's reaches it.
        exec("\n    ".join([head, *self.setup, inner, "return function"]), self.namespace)

    def bind(self, number: Callable[[Expr], Any], context: Any = None) -> Callable[..., Compiled]:
        """The function from the parameters' values to the compiled formulas. `number` evaluates a constant."""
        return partial(self.namespace["bind"], context, *map(number, self.constants))

    def unpack(self, names: list[str]) -> list[str]:
        """Lines that convert the inputs."""
        return []

    def pack(self, name: str) -> str:
        """Code that converts a result."""
        return name

    def call(self, function: str, *arguments: str) -> str:
        if function in ("add", "mul"):
            return (" + " if function == "add" else " * ").join(arguments)
        return f"-{arguments[0]}" if function == "neg" else f"{function}({', '.join(arguments)})"

    def terms(self, e: Expr) -> Sequence[Expr]:
        """The parts of a sum."""
        return tuple(e.args)

    def name(self, e: Expr) -> str:
        """The name that holds the value of `e`. Code for it is added the first time."""
        if e in self.names:
            return self.names[e]
        if not e.has(*self.symbols):
            return self.constants.setdefault(e, f"c{len(self.constants)}")
        code = self.code(e)
        self.names[e] = f"v{len(self.names)}"
        (self.body if e.has(self.symbols[0]) else self.setup).append(f"{self.names[e]} = {code}")
        return self.names[e]

    def code(self, e: Expr) -> str:
        name, call = self.name, self.call
        if (exponent := _one_minus_exp(e)) is not None:
            return call("neg", call("expm1", name(exponent)))
        if e.func is sympy.log and e.args[0].as_coeff_Add()[0] == 1 and _one_minus_exp(e.args[0]) is None:
            return call("log1p", name(e.args[0].as_coeff_Add()[1]))
        if e.func is sympy.log and (fused := f"log_{e.args[0].func.__name__}") in self.namespace:
            return call(fused, *map(name, e.args[0].args))
        if e.is_Add or e.is_Mul:
            symbols = self.symbols[:1] if e.has(self.symbols[0]) else self.symbols
            parts = self.terms(e) if e.is_Add else e.args
            varying, fixed = sympy.sift(parts, lambda part: part.has(*symbols), binary=True)
            if e.is_Mul and fixed == [-1]:
                return call("neg", f"({call('mul', *map(name, varying))})")
            return call("add" if e.is_Add else "mul", *map(name, varying + [e.func(*fixed)] * bool(fixed)))
        if e.is_Pow and e.exp == 2:
            return call("mul", name(e.base), name(e.base))
        if e.is_Pow:
            return call("pow_int", name(e.base), str(e.exp)) if e.exp.is_Integer else call("pow", *map(name, e.args))
        if e.func is StudentCdf:
            self.namespace[degrees := f"nu{len(self.namespace)}"] = Fraction(e.args[0].p, e.args[0].q)
            return call("StudentCdf", degrees, name(e.args[1]))
        if e.func.__name__ not in self.namespace:
            raise ValueError(f"{e.func.__name__} can be taken only of a constant")
        return call(e.func.__name__, *map(name, e.args))


def _one_minus_exp(e: Expr) -> Expr | None:
    """y, if `e` is 1 - exp(y)."""
    one, rest = e.as_coeff_Add()
    sign, call = rest.as_coeff_Mul()
    return call.args[0] if one == 1 and sign == -1 and call.func is sympy.exp else None
