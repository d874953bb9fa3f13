import pytest

from binseq_sym.proof.language.parser import parse_term
from binseq_sym.proof.language.terms import OutOfReach
from binseq_sym.proof.tactics import proposals


@pytest.mark.parametrize("budget", range(20_000, 20_008))
def test_sympy_is_stopped_wherever_its_budget_ends(monkeypatch, budget):
    def discards_generators(expression, x):
        for _ in range(10**5):
            next(item for item in (1, 2))
        return x

    monkeypatch.setattr(proposals, "MAX_CALLS", budget)
    monkeypatch.setattr(proposals, "manualintegrate", discards_generators)
    with pytest.raises(OutOfReach):
        proposals.propose("integral", parse_term(f"x + {budget}"), ())
