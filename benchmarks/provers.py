"""The checker beside z3, cvc5 and sympy, at equal CPU time, on the table that BINSEQ_STATEMENTS names.

The table has the columns `statement`, `given` (joined by "; ") and `expected`. Rows that expect neither `proved` nor
`refuted` are left out. Each attempt runs in a process of its own, which is stopped when its time is up.
"""

import csv
import os
import re
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import sympy
import z3
from clock import print_head, print_row, shown

from binseq_sym import check
from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.sympy_terms import to_sympy
from binseq_sym.proof.language.terms import LIMITS, RELATIONS, Term, var

TABLE = Path(__file__).parents[1] / "tests" / "fixtures" / "inequalities.tsv"
SECONDS = 3
VERDICTS = ("proved", "refuted")
OPERATORS = {"add": "+", "mul": "*", "neg": "-", "if": "ite", "integer": "is_int", "!=": "distinct"}
NATIVE = {
    "z3": {"exp": "exp", "sin": "sin", "cos": "cos", "asin": "asin", "atan": "atan", "pi": "pi"},
    "cvc5": {"exp": "exp", "sin": "sin", "cos": "cos", "asin": "arcsin", "atan": "arctan", "pi": "real.pi"},
}


def parsed(statement: str, given: list[str]) -> tuple[list[Term], list[Term]]:
    scope = Scope()
    goals, hypotheses = (
        [scope.expand(r) for text in texts for r in scope.statement(text)] for texts in ([statement], given)
    )
    return goals, hypotheses


def smt_lib(goals: list[Term], hypotheses: list[Term], native: dict[str, str]) -> tuple[str, bool]:
    """A query for a counterexample, and whether it is exact. A function that the solver lacks is left uninterpreted."""
    lines: dict[str, None] = {}
    unknown = set()

    def solution(property_of: Callable[[str], str]) -> str:
        name = f"aux{len(lines)}"
        lines[f"(declare-const {name} Real)"] = None
        lines[f"(assert {property_of(name)})"] = None
        return name

    def power(base: str, count: int) -> str:
        return f"(* 1.0 1.0 {' '.join([base] * count)})" if count >= 0 else f"(/ 1.0 {power(base, -count)})"

    @cache
    def text(term: Term) -> str:
        args, name = term.args, getattr(term.value, "name", term.value)
        match term.op:
            case "num":
                size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
                return size if term.value >= 0 else f"(- {size})"
            case "var":
                lines[f"(declare-const v_{name} Real)"] = None
                return f"v_{name}"
            case "const":
                return native[name]
            case "guard":
                return text(args[0])
            case "inv":
                return power(text(args[0]), -1)
            case "pow" if (exponent := rational_value(args[1])) is not None:
                base, degree = text(args[0]), exponent.denominator
                root = solution(lambda r: f"(and (>= {r} 0.0) (= {power(r, degree)} {base}))") if degree > 1 else base
                return power(root, exponent.numerator)
            case "pow":
                unknown.add("a power of a base that is not positive")
                lines["(declare-fun power (Real Real) Real)"] = None
                base, exponent_text = map(text, args)
                return f"(ite (> {base} 0.0) {text(template('exp(v*log(u))', *args))} (power {base} {exponent_text}))"
            case "call" if name == "abs":
                return text(template("if(u < 0, -u, u)", *args))
            case "call" if name == "log":
                inner = text(args[0])
                return solution(lambda y: f"(=> (> {inner} 0.0) (= (exp {y}) {inner}))")
            case "call" if term.value.rewrite:
                return text(template(term.value.rewrite, *args))
            case "call":
                if name not in native:
                    unknown.add(name)
                    lines[f"(declare-fun {name} (Real) Real)"] = None
                return f"({native.get(name, name)} {text(args[0])})"
            case op if op in (*OPERATORS, *RELATIONS):
                return f"({OPERATORS.get(op, op)} {' '.join(map(text, args))})"
        raise NotImplementedError(term.op)

    facts = [*map(text, hypotheses), f"(not (and true {' '.join(map(text, goals))}))"]
    return "\n".join([*lines, *(f"(assert {fact})" for fact in facts)]), not unknown


def by_smt(solver: str, statement: str, given: list[str]) -> str:
    query, exact = smt_lib(*parsed(statement, given), NATIVE[solver])
    answer = ask_z3(query) if solver == "z3" else ask_cvc5(query)
    return "proved" if answer == "unsat" else "refuted" if answer == "sat" and exact else "undecided"


def ask_z3(query: str) -> str:
    solver = z3.Solver()
    solver.from_string(query)
    return str(solver.check())


def ask_cvc5(query: str) -> str:
    import cvc5

    # Only in QF_NRA does cvc5 turn on its complete method for polynomials.
    logic = "ALL" if re.search(r"\((exp|sin|cos|arc\w+|is_int|declare-fun) |real\.pi", query) else "QF_NRA"
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{query}", "query")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())


def by_sympy(statement: str, given: list[str]) -> str:
    """`simplify` with signs as assumptions; then `equals` for an equation, and `solveset` for one variable."""
    goals, hypotheses = parsed(statement, given)
    plain = {name: sympy.Symbol(name, real=True) for term in (*goals, *hypotheses) for name in term.free}
    whole = {h.args[0].value for h in hypotheses if h.op == "integer"}
    facts = [_relation(h) for h in hypotheses if h.op != "integer"]
    known = {}
    for name, x in plain.items():
        region = sympy.And(*(fact for fact in facts if fact.free_symbols == {x}))
        values = sympy.Reals if region is sympy.true else region.as_set()
        signs = {"positive": values.is_subset(sympy.Interval.open(0, sympy.oo)), "integer": name in whole}
        signs["nonnegative"] = values.is_subset(sympy.Interval(0, sympy.oo))
        known[x] = values, sympy.Symbol(name, real=True, **{key: True for key, holds in signs.items() if holds})

    def verdict(goal: Term) -> bool | None:
        left, right = (
            _expression(side).xreplace({x: new for x, (_, new) in known.items()}).doit() for side in goal.args
        )
        if goal.op == "=":
            return bool(left == right) or left.equals(right)
        relation = sympy.Rel(left, right, goal.op)
        if relation in (sympy.true, sympy.false) or (relation := sympy.simplify(relation)) in (sympy.true, sympy.false):
            return bool(relation)
        if len(known) > 1 or whole:
            return None
        ((x, (values, _)),) = known.items()
        empty = sympy.solveset(~_relation(goal), x, values).is_empty
        return empty if empty is None else bool(empty)

    verdicts = [verdict(goal) for goal in goals]
    return "refuted" if False in verdicts else "proved" if all(verdicts) else "undecided"


def _expression(term: Term) -> Any:
    """As `to_sympy`, with cases, sums, integrals and limits."""
    parts = {}

    def named(part: Term) -> Term:
        if part.op == "if":
            value = sympy.Piecewise(
                (_expression(part.args[1]), _relation(part.args[0])), (_expression(part.args[2]), True)
            )
        elif part.op in ("sum", "integral", *LIMITS):
            (body, *ends), x = map(_expression, part.args), sympy.Symbol(part.value, real=True)
            if part.op in LIMITS:
                value = sympy.Limit(body, x, *ends, {"limit left": "-"}.get(part.op, "+"))
            else:
                value = (sympy.Sum if part.op == "sum" else sympy.Integral)(body, (x, *ends))
        else:
            return part.with_args(map(named, part.args))
        name = var(f"#{id(part)}")
        parts[to_sympy(name)] = value
        return name

    return to_sympy(named(term)).xreplace(parts)


def _relation(term: Term) -> Any:
    return sympy.Rel(*map(_expression, term.args), "==" if term.op == "=" else term.op)


def by_checker(statement: str, given: list[str]) -> str:
    return str(check(statement, given).grade)


def attempt(prover: Callable[[str, list[str]], str], row: dict[str, str], seconds: float) -> tuple[str, float]:
    """The verdict and its CPU time. A prover that raises, crashes or runs out of time has decided nothing."""
    receiver, sender = get_context("fork").Pipe(duplex=False)

    def work() -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)  # by default, its signal ends the process
        start = time.process_time()
        with suppress(Exception):
            verdict = prover(row["statement"], [text for text in row["given"].split("; ") if text])
            sender.send((verdict, time.process_time() - start))

    process = get_context("fork").Process(target=work)
    process.start()
    process.join()
    return receiver.recv() if receiver.poll() else ("undecided", seconds)


def provers() -> None:
    path, seconds = Path(os.environ.get("BINSEQ_STATEMENTS", TABLE)), float(os.environ.get("BINSEQ_SECONDS", SECONDS))
    with path.open() as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if r["expected"] in VERDICTS]
    contenders: dict[str, Callable[[str, list[str]], str]] = {
        "`check`": by_checker,
        f"z3 {version('z3-solver')}": partial(by_smt, "z3"),
        f"cvc5 {version('cvc5')}": partial(by_smt, "cvc5"),
        f"sympy {version('sympy')}": by_sympy,
    }
    print_head(f"{len(rows)} statements, {seconds:g} s each", "Decided", "Proved", "Refuted", "Wrong", "Median proof")
    for name, prover in contenders.items():
        prover("x^2 >= 0", ["x < 1"])  # so that its imports are off the clock
        outcomes = [(row["expected"], *attempt(prover, row, seconds)) for row in rows]
        counts = Counter(found if found == wanted else "wrong" for wanted, found, _ in outcomes if found in VERDICTS)
        times = [spent for wanted, found, spent in outcomes if wanted == found == "proved"]
        right = [counts[verdict] for verdict in VERDICTS]
        print_row(name, sum(right), *right, counts["wrong"], shown(median(times)) if times else "")


COSTS = {"provers": provers}
