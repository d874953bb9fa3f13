"""`binseq index`, and what `binseq verify` makes of the index."""

import json
from pathlib import Path

import pytest

from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.claims.statements import digest, index_text, read_index
from binseq_sym.suite.runner import index
from binseq_sym.suite.runner.catalogue import select
from binseq_sym.suite.runner.kernels import Run

REAL = "from binseq_sym import Claim"
GIVEN = '["integer(a)", "integer(b)", "integer(c)", "a > 0", "b > 0"]'
CUBES = "a^3 + b^3 != c^3"  # beyond the checker, so that only the lemma can give it
LEMMA = f'Claim("lemma", "L", {GIVEN}, states="{CUBES}").cite("Euler", "cubes", admits="{CUBES}")'
THEOREM = f'Claim("theorem", "T", {GIVEN}, states="{CUBES}", uses=["lemma"]).conclude(by="lemma")'
INDEX = Path("paper/statements.json")


def test_one_notebook_proves_from_the_statement_of_another(binseq, write):
    write("paper/first/a.ipynb", LEMMA, 'Claim("unused", "U", states="x^2 >= 0").conclude()', prelude=REAL)
    write("paper/second/b.ipynb", THEOREM, prelude=REAL)
    assert "binseq index" in binseq("verify", "paper/second/b.ipynb").err
    outcome = binseq("index", "paper")
    assert (outcome.status, list(read_index(INDEX))) == (0, ["lemma"]), outcome.err

    (alone,) = json.loads(binseq("verify", "paper/second/b.ipynb", "--json").out)["claims"]
    assert (alone["verdict"], alone["not_run"]) == ("holds", ["lemma"])
    assert binseq("verify", "paper", "--require", "argued").status == 0

    write("paper/first/a.ipynb", LEMMA.replace("^3", "^4"), prelude=REAL)
    outcome = binseq("verify", "paper")
    assert outcome.status == 1
    assert "the index is stale for lemma: run `binseq index " in outcome.err
    assert "claim theorem: it uses a statement of lemma that has since changed" in outcome.err


class Paper:
    """Notebooks whose claims are `id: (statement, uses)`. A claim fails unless the index has all that it uses."""

    def __init__(self, write):
        self.write, self.claims, self.ran = write, {}, []

    def set(self, name, **claims):
        self.claims[name] = claims
        self.write(f"paper/{name}.ipynb", *(f"Claim({id!r}, uses={uses})" for id, (_, uses) in claims.items()))

    def run(self, notebooks):
        held = read_index(INDEX)
        self.ran.append("".join(notebook.path.stem for notebook in notebooks))
        runs = [Run(notebook) for notebook in notebooks]
        for run in runs:
            for id, (line, uses) in self.claims[run.notebook.path.stem].items():
                steps = [Step(Grade.PROVED, [])] if line != "fails" and set(uses) <= set(held) else []
                recalled = {name: digest(held[name]) for name in uses if steps}
                run.records.append(Record(id, [], uses=uses, steps=steps, formal=line, recalled=recalled))
                if not steps:
                    run.stop = (1, "StepFailed")
                    break
        return runs

    def update(self, *names):
        self.ran = []
        return index.update(select([f"paper/{name}.ipynb" for name in names] or ["paper"]), self.run)[1]

    def faults(self, target="paper"):
        return [fault.message.split(": run")[0] for fault in index.faults(self.run(select([target])))]


@pytest.fixture
def paper(binseq, suite, write):
    paper = Paper(write)
    paper.set("a", one=("[1]", []), spare=("[0]", []))
    paper.set("b", two=("[2]", ["one"]))
    paper.set("c", three=("[3]", ["two"]))
    paper.set("d", apart=("[4]", []))
    return paper


def test_only_notebooks_that_lacked_a_statement_run_again(paper):
    assert (paper.update(), paper.ran) == (["one", "two"], ["abcd", "b", "c"])
    assert (paper.update(), paper.ran) == ([], ["abcd"])
    assert paper.faults() == []


def test_notebooks_may_use_each_others_claims(paper):
    paper.set("a", one=("[1]", []), last=("[5]", ["three"]))
    assert (paper.update(), paper.faults()) == (["one", "three", "two"], [])


def test_one_notebook_updates_its_own_entries_and_fetches_those_that_it_lacks(paper):
    paper.update()
    paper.set("a", one=("[10]", []), spare=("[0]", []))
    assert (paper.faults(), paper.faults("paper/a.ipynb")) == (["the index is stale for one"], [])
    assert (paper.update("a"), paper.ran) == (["one"], ["a"])
    paper.set("c", three=("[3]", ["two", "apart"]))
    assert paper.faults() == ["the index is stale for apart"]
    assert (paper.update("c"), paper.ran) == (["apart"], ["c", "d", "c"])
    assert read_index(INDEX) == {"apart": "[4]", "one": "[10]", "two": "[2]"}


def test_a_failure_loses_no_entry_and_a_clean_run_drops_those_not_used(paper):
    paper.update()
    paper.set("a", one=("fails", []))
    assert (paper.update(), paper.faults()) == ([], [])
    paper.set("a", other=("[1]", []))
    paper.set("b", two=("[2]", []))
    assert (paper.faults(), paper.update()) == (["the index is stale for one"], ["one"])


def test_a_damaged_index_is_named_and_only_a_whole_run_replaces_it(paper):
    paper.update()
    INDEX.write_text(INDEX.read_text().replace("[2]", "<<<<<<< HEAD"))
    with pytest.raises(ValueError, match=r"statements\.json is damaged"):
        paper.update("a")
    assert paper.update() == ["one", "two"]


def test_another_file_of_that_name_is_left_alone(paper, binseq):
    INDEX.write_text('{"bank": "statements"}')
    outcome = binseq("index", "paper")
    assert (outcome.status, INDEX.read_text()) == (2, '{"bank": "statements"}')


def test_the_suites_index_is_checked_and_copied(binseq, suite):
    assert binseq("index").status == 0
    assert read_index(suite / INDEX.name) == {"d.lemma": ""}
    assert binseq("notebooks", "copy").status == 0
    assert read_index(Path("copy", INDEX.name)) == {"d.lemma": ""}
    (suite / INDEX.name).write_text(index_text({"d.lemma": "[1]"}))
    assert "the index is stale for d.lemma: run `binseq index`" in binseq("verify").err
    assert binseq("verify", "correlation/lemma_1").status == 0
