import json

import pytest

from binseq_sym import Claim, StepFailed, agree
from binseq_sym.proof.claims import ledger, registry
from binseq_sym.proof.claims.ledger import join
from binseq_sym.proof.claims.record import Record

ERRATUM = {"severity": "slip", "corrected_by": "right", "survives": "the weak inequality"}


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])


def proved(name, **options):
    claim = Claim(name, "A square", **options)
    claim.step("x^2 >= 0")
    return claim


def outcomes(elsewhere=()):
    return {
        e.record.id: (e.verdict, e.basis, " ".join(c for _, c in e.faults)) for e in join(registry.RECORDS, elsewhere)
    }


@pytest.mark.parametrize(
    ("add", "basis"),
    [
        (lambda claim: claim.step("1 < 2"), "proved"),
        (lambda claim: claim.confirm("a third", agree(1 / 3, "1/3", 12)), "proved"),
        (lambda claim: claim.argue("so it follows"), "argued"),
        (lambda claim: claim.cite("A theorem", "it applies"), "argued"),
        (lambda claim: claim.step("x^2 >= x", at=[{"x": 2}]), "instances"),
        (lambda claim: claim.support("a third", agree(1 / 3, "1/3", 12)), "instances"),
    ],
)
def test_the_basis_is_the_weakest_step(add, basis):
    add(claim := proved("a"))
    assert (claim.verdict, claim.basis) == ("holds", basis)


@pytest.mark.parametrize(
    "fail",
    [
        lambda claim: claim.step("x > 0"),
        lambda claim: claim.step("x/x = 1"),
        lambda claim: claim.step("x >"),
        lambda claim: claim.step("1 = 2", given=["x > 1", "x < 0"]),
        lambda claim: claim.confirm("a third", agree(0.33, "1/3", 12)),
        lambda claim: claim.confirm("a bare boolean", True),
        lambda claim: claim.refute("x^2 >= 0", **ERRATUM),
        lambda claim: claim.refute("x/x = 1", **ERRATUM),
        lambda claim: claim.refute("x > 0", **ERRATUM | {"severity": "grave"}),
    ],
)
def test_a_failure_raises_and_stays_on_the_claim(fail):
    claim = proved("a")
    with pytest.raises((StepFailed, ValueError)):
        fail(claim)
    claim.step("1 < 2")
    assert claim.verdict == "undecided"
    assert "Not settled" in claim._repr_markdown_()


def test_a_claim_holds_only_by_a_machine_check():
    Claim("empty", "Nothing")
    Claim("words", "Prose").argue("clearly")
    Claim("quoted", "A citation").cite("Pythagoras", "the squares add up")
    assert [verdict for verdict, _, _ in outcomes().values()] == ["undecided", "undecided", "cited"]


def test_a_conclusion_shows_the_hypotheses_of_its_own_step():
    claim = Claim("a", "A cube")
    claim.step("x^3 > 0", given=["x > 0"])
    assert repr(claim) == "a: holds, basis proved: x^3 > 0, for x > 0"


def test_an_erratum_needs_a_witness_in_the_domain_and_a_correction_of_its_own():
    wrong = Claim("wrong", "A strict square", given=["x < 1"])
    wrong.refute("x^2 > 0", at={"x": 0}, **ERRATUM)
    assert "missing" in outcomes()["wrong"][2]
    proved("right")
    assert outcomes()["wrong"] == ("refuted", "proved", "")
    Claim("twin", "Another").refute("x > 0", **ERRATUM)
    assert "shares its correction" in outcomes()["wrong"][2]
    with pytest.raises(ValueError, match="not met"):
        Claim("outside", "Unfair", given=["x > 0"]).refute("x^2 > 0", at={"x": 0}, **ERRATUM)
    with pytest.raises(StepFailed, match="last step"):
        wrong.step("1 < 2")


def test_uses_pass_on_their_basis_and_their_failure_in_any_order():
    proved("top", uses=["middle"])
    proved("middle", uses=["bottom"])
    assert "missing" in outcomes()["middle"][2]
    assert outcomes()["top"][0] == "undecided"
    assert join(registry.RECORDS, elsewhere=["bottom"])[0].not_run == ["bottom"]
    proved("bottom").argue("and so on")
    assert outcomes()["top"] == ("holds", "argued", "")


def test_cycles_repeats_and_refuted_dependencies_fail():
    proved("a", uses=["b"]), proved("b", uses=["a"]), proved("self", uses=["self"])
    proved("twice"), proved("twice"), proved("right"), proved("leans", uses=["wrong"])
    Claim("wrong", "False").refute("x > 0", **ERRATUM)
    found = outcomes()
    for name, cause in [("a", "circular"), ("b", "circular"), ("self", "circular"), ("twice", "repeated")]:
        assert found[name][0] == "undecided" and cause in found[name][2]
    assert "which is refuted" in found["leans"][2]


def test_the_page_typesets_formulas_and_keeps_words_inert():
    claim = Claim("a", "<b>5$ & 6$</b> *bold*", given=["x > 0"], let={"r": "sqrt(x)", "unused": "1"})
    with pytest.warns(UserWarning, match="evil.* is not a formula"):
        claim.step("r^2 = x", why=r"since `r >= 0`, and not `\evil{}`")
    page = claim._repr_markdown_()
    for expected in ["$$r^{2} = x.$$", r"$r = \sqrt{x}$", r"$r \ge 0$", "$x > 0$", "Verdict: holds. Basis: proved."]:
        assert expected in page
    for absent in ["<b>", "5$", "*bold*", r"\evil", "unused"]:
        assert absent not in page


def test_a_record_survives_json():
    claim = Claim("a", "All its parts", given=["x < 1"], let={"y": "x^2"}, uses=["b"], place="(1)")
    claim.step("y >= 0", why="a square", given=["x < 0"])
    claim.refute("y > 0", at={"x": 0}, **ERRATUM)
    claim.confirm("a third", agree(1 / 3, "1/3", 12))
    claim.note("A misprint")
    assert Record.from_json(json.loads(json.dumps(claim.record.to_json()))) == claim.record


def test_a_supported_step_fails_unless_numerical_evidence_is_asked_for():
    line = "Gamma(2*x) = 2^(2*x - 1)*Gamma(x)*Gamma(x + 1/2)/sqrt(pi)"
    strict, lenient = (Claim(name, "Duplication", given=["x > 0"]) for name in "ab")
    with pytest.raises(StepFailed, match="numerical=True"):
        strict.step(line)
    lenient.step(line, numerical=True)
    assert (strict.verdict, lenient.verdict, lenient.basis) == ("undecided", "holds", "instances")


@pytest.mark.parametrize(
    "add",
    [
        lambda claim: claim.cite("A theorem", "it applies"),
        lambda claim: claim.argue("so it follows"),
        lambda claim: claim.support("a third", agree(1 / 3, "1/3", 12)),
    ],
)
@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["sin(x) > x", "x > 3"]])
def test_impossible_hypotheses_fail_a_claim_with_no_checked_step(add, given):
    claim = Claim("a", "Vacuous", given)
    with pytest.raises((ValueError, StepFailed), match="contradict"):
        add(claim)
    assert claim.verdict == "undecided"


def test_a_confirmation_is_no_proof():
    claim = Claim("a", "Prose")
    claim.argue("clearly")
    claim.confirm("a third", agree(1 / 3, "1/3", 12))
    assert claim.verdict == "undecided"


def test_a_claim_is_shown_as_conditional_until_what_it_uses_is_made():
    proved("middle", uses=["bottom"])
    top = proved("top", uses=["middle"])
    assert repr(top) == "top: holds if what it uses holds, basis at best proved: x^2 >= 0. Not run here: bottom"
    assert top.verdict == "undecided" and "Verdict: holds." not in top._repr_markdown_()
    bottom = proved("bottom")
    assert (top.verdict, top.basis) == ("holds", "proved")
    bottom.argue("and so on")
    assert (top.verdict, top.basis) == ("holds", "argued")
    with pytest.raises(StepFailed):
        bottom.step("1 = 2")
    assert top.verdict == "undecided"
    proved("bottom")
    assert (top.verdict, bottom.verdict) == ("holds", "undecided")


def test_an_erratum_on_show_follows_its_correction_and_its_rivals():
    wrong = Claim("wrong", "False")
    wrong.refute("x > 0", **ERRATUM)
    assert wrong.verdict == "refuted"
    right = Claim("right", "True")
    assert wrong.verdict == "undecided"
    right.step("1 < 2")
    assert wrong.verdict == "refuted"
    Claim("twin", "Another").refute("x > 0", **ERRATUM)
    assert wrong.verdict == "undecided"


def test_showing_a_chain_of_claims_weighs_each_once(monkeypatch):
    weighed = []
    monkeypatch.setattr(ledger, "join", lambda records, *rest: weighed.extend(records) or join(records, *rest))
    for index in range(60):
        claim = Claim(f"c{index}", "A link", uses=[f"c{index - 1}"] if index else [])
        claim.step("1 < 2")
        assert "holds, basis proved" in repr(claim) and "Verdict: holds." in claim._repr_markdown_()
    assert len(weighed) <= 2 * 60


def test_assumptions_may_be_listed():
    claim = proved("a", assume=["the draws are independent", "`n > 1`"])
    assert "**Assume** the draws are independent and $n > 1$." in claim._repr_markdown_()
