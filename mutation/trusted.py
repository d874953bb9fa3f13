"""Errors in what a proof trusts: the kernel's rules of logic, and the library.

One pytest session collects the tests. Each error is planted in a fork of it, which runs only the tests that reach it.
"""

import ast
import copy
import os
import re
import signal
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import CodeType

import pytest
from _pytest.runner import runtestprotocol
from cells import SECONDS
from mutants import Mutant

from binseq_sym.proof.library import entries

KERNEL = {  # each file, with the functions to plant in if not all
    "theorem.py": (),
    "axioms.py": (),
    "logic.py": (),
    "rearrange.py": ("rearrange", "_in_order"),
    "analysis/derivatives.py": (),
    "algebra/quantifiers.py": (),
    "algebra/normal_forms.py": ("Forms._unknown",),
}
RULE_TESTS, ENTRY_TESTS = "tests/proof/kernel/test_rules.py", "tests/proof/library/test_entries.py::test_it_is_true"
OPPOSITES = {"=": "<", "!=": "=", "<": ">", "<=": "<", ">": "<", ">=": ">"}
_RELATION = re.compile(r"(?<= )(<=|>=|!=|<|>|=)(?= )")
_NUMBER = re.compile(r"(?<![\w.])\d+(?![\w.])")


def _changes(node: ast.AST) -> Iterator[tuple[str, ast.AST, ast.AST]]:
    """Each kind of error in this node, with the part that goes and what takes its place."""
    true, nothing = ast.Constant(True), ast.Constant(())
    match node:
        case ast.Call(func=ast.Name(id="require"), args=[condition, _]):
            parts = condition.values if isinstance(getattr(condition, "op", None), ast.And) else [condition]
            yield from (("a requirement", part, true) for part in parts)
        case ast.If(test=test, body=[ast.Raise()]):
            yield "a requirement", test, ast.Constant(False)
        case ast.Call(func=ast.Name(id="derive"), args=[_, *premises], keywords=keywords):
            for premise in premises:
                yield "a premise", premise, ast.Starred(nothing, ast.Load())
            for keyword in keywords:
                if keyword.arg != "methods" and not isinstance(keyword.value, ast.List):
                    yield "a thing owed", keyword.value, nothing
        case ast.List(elts=parts, ctx=ast.Load()):
            yield from (("a thing owed", part, ast.Starred(nothing, ast.Load())) for part in parts)
        case ast.Call(func=ast.Name(id="make"), args=[ast.Constant(value=str(sign)) as part, *_]) if sign in OPPOSITES:
            yield "a relation", part, ast.Constant(OPPOSITES[sign])
        case ast.Call(func=ast.Name(id="negation"), args=[formula]):
            yield "a relation", node, formula
        case ast.Name(id="ONE" | "ZERO" as name):
            yield "a constant", node, ast.parse(f"make('num', value={name}.value + 1)", mode="eval").body
        case ast.keyword(arg="whole", value=value):
            yield "a constant", value, ast.Constant(False)


def _functions(tree: ast.Module) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in tree.body:
        prefix, members = (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        yield from ((prefix + member.name, member) for member in members if isinstance(member, ast.FunctionDef))


def _exchanged(function: ast.FunctionDef, old: ast.AST, new: ast.AST) -> str:
    return ast.unparse(copy.deepcopy(function, {id(old): new}))


def of_kernel(root: Path) -> Iterator[Mutant]:
    """The `source` of each is one function, and its `before` starts with that function's name."""
    for file, only in KERNEL.items():
        path = f"binseq_sym/proof/kernel/{file}"
        for name, function in _functions(ast.parse((root / path).read_bytes())):
            labels = [k.value for k in ast.walk(function) if isinstance(k, ast.keyword) and k.arg == "methods"]
            skipped = {part for label in labels for part in ast.walk(label)}
            for node in ast.walk(function) if name in only or not only else ():
                for kind, old, new in () if node in skipped else _changes(node):
                    source, lines = _exchanged(function, old, new), ast.unparse(function).splitlines()
                    before, after = next(p for p in zip(lines, source.splitlines(), strict=True) if p[0] != p[1])
                    yield Mutant(path, None, old.lineno, kind, source, f"{name}: {before.strip()}", after.strip())


def of_library() -> Iterator[Mutant]:
    """The `source` of each is the statement and then the premises, a line each."""
    for name, entry in entries().items():
        path, states = f"binseq_sym/proof/library/{entry.subject}.toml", entry.states
        for premise in entry.given:
            source = "\n".join([states, *(other for other in entry.given if other != premise)])
            yield Mutant(path, None, 0, "a premise", source, f"{name}: given {premise}", "")
        changes = [("a relation", found, OPPOSITES[found[0]]) for found in _RELATION.finditer(states)]
        changes += [("a constant", found, str(int(found[0]) + 1)) for found in _NUMBER.finditer(states)]
        for kind, found, new in changes:
            after = states[: found.start()] + new + states[found.end() :]
            yield Mutant(path, None, 0, kind, "\n".join([after, *entry.given]), f"{name}: {states}", after)


def _subject(mutant: Mutant) -> str:
    return mutant.before.partition(":")[0]


def _plant(mutant: Mutant) -> None:
    name = _subject(mutant)
    if mutant.path.endswith(".toml"):
        states, *given = mutant.source.splitlines()
        entries()[name] = replace(entries()[name], states=states, given=tuple(given))
        return
    module = import_module(mutant.path.removesuffix(".py").replace("/", "."))
    constants = compile(mutant.source, mutant.path, "exec").co_consts
    attrgetter(name)(module).__code__ = next(code for code in constants if isinstance(code, CodeType))


def _passes(item: pytest.Item) -> bool:
    return not any(report.failed for report in runtestprotocol(item, log=False))


class _Session:
    """A plugin that takes the place of pytest's own loop."""

    def __init__(self, mutants: list[Mutant]) -> None:
        self.mutants, self.outcomes = mutants, {}

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        tests, subjects = defaultdict(dict), set(map(_subject, self.mutants))
        for item in session.items:
            if item.nodeid.startswith(ENTRY_TESTS):
                if (name := item.callspec.params["name"]) not in subjects:
                    continue
                tests[".toml", name][item] = None
            else:
                sys.settrace(lambda frame, *_, item=item: tests[".py", frame.f_code.co_qualname].setdefault(item))
            passed = _passes(item)
            sys.settrace(None)
            if not passed:
                raise SystemExit(f"{item.nodeid} fails with no error planted")
        for mutant in self.mutants:
            if not (child := os.fork()):
                signal.setitimer(signal.ITIMER_PROF, SECONDS)
                try:
                    _plant(mutant)
                    os._exit(int(not all(map(_passes, tests[Path(mutant.path).suffix, _subject(mutant)]))))
                finally:
                    os._exit(2)
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            self.outcomes[mutant.key] = {0: "survived", 1: "a unit test", 2: "an exception"}.get(code, "a time-out")
        return True


def try_all(root: Path, mutants: list[Mutant]) -> dict[str, str]:
    """What caught each error."""
    session = _Session(mutants)
    options = ["-qq", "--tb=no", "-p", "no:cacheprovider", "-o", "addopts=--import-mode=importlib"]
    if mutants and pytest.main([f"{root}/{RULE_TESTS}", f"{root}/{ENTRY_TESTS}", *options], plugins=[session]):
        raise SystemExit("the tests of the kernel and the library could not be collected")
    return session.outcomes
