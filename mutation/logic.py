"""Errors in the logic of a proved claim: a changed statement, a dropped hypothesis, or another claim in `uses`.

Notebooks build these from shared lists and formatted text, so each is planted as the claim is made, not in the source.
As a script, this runs one notebook with the plants on its standard input, and prints a line of JSON for each.
"""

import json
import os
import random
import re
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from cells import OUTCOMES, SECONDS, status
from mutants import in_text

from binseq_sym import Claim
from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.statements import read_index
from binseq_sym.suite.runner.catalogue import suite_index
from binseq_sym.suite.runner.notebook import read

KINDS = ("A statement", "A hypothesis", "A used claim")
_PROVED = re.compile(r"\[`([^`]+)`\]\((notebooks/(?:correlation|density)/[^)]+)\) \|[^|]*\| holds \| proved \|")
_RELATION = re.compile(r"(?<= )(<=|>=|!=|<|>|=)(?= )")
_OTHER = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "<", "!=": "="}

Plant = tuple[str, str]
"""A claim's id, and the seed that picks what is changed in it."""


def sample(root: Path, count: int, seed: int) -> dict[str, list[Plant]]:
    """By notebook, plants in claims that CLAIMS.md lists as proved."""
    claims = sorted(set(_PROVED.findall((root / "CLAIMS.md").read_text(encoding="utf-8"))))
    declared = {path: read(root / path).declared for path in {path for _, path in claims}}
    claims = [(id, path) for id, path in claims if id in declared[path]]  # the cell that makes it must spell its id
    plants: dict[str, list[Plant]] = {}
    for number, (id, path) in enumerate(random.Random(seed).choices(claims, k=count)):
        plants.setdefault(path, []).append((id, f"{seed} {number}"))
    return plants


def _statements(text: str) -> Iterator[str]:
    changes = [place[:3] for place in in_text(text, 0, len(text))]
    changes += [(*relation.span(), _OTHER[relation[0]]) for relation in _RELATION.finditer(text)]
    return (text[:start] + new + text[end:] for start, end, new in changes if text[start : end + 1] != "->")


def _changed(arguments: dict[str, Any], choice: random.Random) -> tuple[str, str, str]:
    """Make one change in a claim's arguments. Returns its kind, what was there, and what is."""
    states, given, uses = arguments.get("states"), list(arguments["given"]), list(arguments.get("uses", ()))
    statements = list(_statements(states)) if isinstance(states, str) else []
    possible = [kind for kind, parts in zip(KINDS, (statements, given, uses), strict=True) if parts]
    if not possible:
        return "", "", ""
    if (kind := choice.choice(possible)) == KINDS[0]:
        arguments["states"] = choice.choice(statements)
        return kind, states, arguments["states"]
    if kind == KINDS[1]:
        dropped = given.pop(choice.randrange(len(given)))
        arguments["given"] = given
        return kind, str(dropped), "(dropped)"
    stated = {id for id, line in read_index(suite_index()).items() if line}
    paper, old = arguments["id"].partition(".")[0], choice.choice(uses)
    new = choice.choice(sorted(id for id in stated - {arguments["id"], *uses} if id.startswith(paper)))
    arguments["uses"] = [new if id == old else id for id in uses]
    return kind, old, new


def _prove_only(wanted: set[str]) -> None:
    """Skip the steps of every other claim that has `states`. A proof needs just the statements that it uses."""

    def skipping(method: Callable[..., Any]) -> Callable[..., Any]:
        def step(claim: Claim, *arguments: Any, **keywords: Any) -> Any:
            needed = claim.record.id in wanted or not claim.record.states
            return method(claim, *arguments, **keywords) if needed else SimpleNamespace(number=0)

        return step

    for name in ("step", "conclude", "obtain", "argue", "cite", "support", "confirm", "refute"):
        setattr(Claim, name, skipping(getattr(Claim, name)))


def _attempt(plant: Plant, cells: Sequence[str], names: dict[str, Any]) -> int:
    """Run the cells with the error in the claim, as far as its proof goes."""
    make = Claim.__init__

    def planted(claim: Claim, id: str, title: str, given: Any = (), **arguments: Any) -> None:
        arguments |= {"id": id, "title": title, "given": given}
        if id == plant[0]:
            print(json.dumps([id, *_changed(arguments, random.Random(plant[1]))]), file=sys.__stdout__, flush=True)
        make(claim, **arguments)

    Claim.__init__ = planted
    for cell, following in zip(cells, [*cells[1:], ""], strict=True):
        if failure := status([cell], names, finished=False):
            return failure
        record = registry.ledger().latest(plant[0])
        if record.reached or (not record.states and "Claim(" in following):
            break
    return 3 if record.faults else 0


def main() -> int:
    cells, plants = read(Path(sys.argv[1])).cells, json.load(sys.stdin)
    names: dict[str, Any] = {"__name__": "__main__"}
    _prove_only(wanted := set())
    for number, cell in enumerate(cells):
        made = re.findall(r'Claim\(\s*"([^"]+)"', cell)
        for plant in [plant for plant in plants if plant[0] in made]:
            plants.remove(plant)
            if not (child := os.fork()):
                signal.setitimer(signal.ITIMER_PROF, SECONDS)
                wanted.add(plant[0])
                os._exit(_attempt(plant, cells[number:], names))
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            print(json.dumps(OUTCOMES.get(code, "an exception")), flush=True)
        if not plants:
            return 0
        if failure := status([cell], names, finished=False):
            return failure
    raise SystemExit(f"no cell makes {plants[0][0]}")


if __name__ == "__main__":
    raise SystemExit(main())
