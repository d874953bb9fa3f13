"""The commands, end to end with the real checker."""

import json
import pickle

import pytest

from binseq_sym import Claim, StepFailed
from binseq_sym.suite.runner.catalogue import select
from binseq_sym.suite.runner.kernels import run_all

REAL = "from binseq_sym import Claim"


def test_true_claims_and_an_erratum_are_verified(binseq, write):
    write(
        "paper.ipynb",
        'good = Claim("good", "A square")\ngood.step("x^2 >= 0", why="a square")\ngood',
        'bad = Claim("bad", "Too strict")\n'
        'bad.refute("x^2 > 0", at={"x": 0}, severity="slip", corrected_by="good", survives="The weak form.")',
        prelude=REAL,
    )
    outcome = binseq("verify", "paper.ipynb", "--json", "--require", "proved")
    assert outcome.status == 0, outcome.err
    good, bad = json.loads(outcome.out)["claims"]
    assert (good["verdict"], good["basis"], good["steps"]) == ("holds", "proved", {"proved": 1})
    assert (bad["verdict"], bad["severity"], bad["corrected_by"]) == ("refuted", "slip", "good")
    assert "x = 0" in bad["witness"]


def test_each_failure_is_named_once_at_its_own_cell(binseq, write):
    swallowed = 'try:\n    a.step("x > 0")\nexcept AssertionError:\n    pass\na.step("x^2 >= 0")'
    write("caught.ipynb", 'a = Claim("a", "Swallowed")', swallowed, 'Claim("b", "Empty");', prelude=REAL)
    write("false.ipynb", 'Claim("c", "False").step("x^2 < 0")', prelude=REAL)
    outcome = binseq("verify", ".")
    assert outcome.status == 1
    assert [line.split(": ")[:2] for line in outcome.err.splitlines() if ".ipynb" in line] == [
        ["caught.ipynb, cell 3, claim a", "refuted"],
        ["caught.ipynb, cell 4, claim b", "it has no steps"],
        ["false.ipynb, cell 2, claim c", "refuted"],
        ["false.ipynb, cell 2", "the notebook stopped here, so none of its claims is settled"],
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "grade"),
    [
        (["sqrt(x^2) = x", "--given", "x >= 0"], 0, "proved"),
        (["sqrt(x^2) = x"], 1, "refuted"),
        (["-x^2 <= 0"], 0, "proved"),
        (["(ln(x) \u2264 x \u2212 1)", "--given", "(x \u2265 1)"], 0, "proved"),
        (["if(x > 0 and x < 1, x, 0) < if(x < 0 or x > 1, 1, 2)"], 0, "proved"),
        (["Var[X] = p*(1 - p)", "--given", "X ~ Bernoulli(p)"], 0, "proved"),
        (["exists y: forall x: y > x"], 1, "refuted"),
        (["--given", "-x < 0", "--given", "h > 0", "-h*x < 0"], 0, "proved"),
    ],
)
def test_check(binseq, arguments, status, grade):
    outcome = binseq("check", *arguments)
    assert outcome.status == status
    assert grade in outcome.out


@pytest.mark.parametrize("arguments", [["x + * 2 = 1"], ["x > 0", "--givn", "x > 1"], ["x > 0", "--given", "x < x"]])
def test_a_bad_statement_gets_one_line_and_status_2(binseq, arguments):
    outcome = binseq("check", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


def test_numerical_evidence_passes_only_on_request(binseq):
    line = "integral(log(1 + x)/(1 + x^2), x, 0, 1) = pi*log(2)/8"
    strict, lenient = binseq("check", line), binseq("check", line, "--numerical")
    assert (strict.status, lenient.status) == (1, 0) and strict.out.startswith("supported")


FALSE_STEPS = {
    'Claim("a", "T", "x > 0").step("x + x = 2*x <= x^2 < x^2 + 1")': ("Step 1, link 2, refuted", "2*x <= x^2"),
    'Claim("b", "T", "random(X) and integrable(X)", states="E[X] < 9").step("E[X + X] = 2*E[X] <= E[X] < E[X] + 1")': (
        "Step 1, link 2, refuted",
        "2*E[X] <= E[X]",
    ),
    'Claim("c", "T").step("x^2 > 0")': ("Step 1, refuted", "x^2 > 0"),
}


def test_jupyter_shows_the_false_link_and_no_traceback(write, tmp_path):
    for number, source in enumerate(FALSE_STEPS):
        write(f"{number}.ipynb", f"# A comment\n{source}", prelude=REAL)
    for run, (source, (label, link)) in zip(run_all(select([str(tmp_path)])), FALSE_STEPS.items(), strict=True):
        shown, error = run.outputs[1]
        assert shown.data["text/plain"] == f"{label}: {link}"
        assert all(part in shown.data["text/markdown"] for part in (label, "False at $", "$$"))
        assert error.traceback == [f"Line 2: {source}", f"StepFailed: {error.evalue}"]


def test_a_failure_can_be_sent_to_another_process():
    with pytest.raises(StepFailed) as caught:
        Claim("sent", "T").step("x < x + 1 < x")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
