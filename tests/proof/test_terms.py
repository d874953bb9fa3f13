"""Terms are made once and their walks are remembered. None of that may change a result, or what it costs."""

import gc
import weakref
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym import check, evaluate
from binseq_sym.proof.kernel.logic import replaced
from binseq_sym.proof.language import budget, memory, terms
from binseq_sym.proof.language.budget import WORK, BudgetExceeded, metered, remembered, scaled, share, spend
from binseq_sym.proof.language.formulas import bind, canonical, function, put
from binseq_sym.proof.language.terms import BINDERS, ONE, ZERO, make, num, var

NAMES = ("x", "y", "z")
variables = st.sampled_from(NAMES).map(var)


def formulas(applying):
    def larger(parts):
        sums = st.builds(lambda x, body, end: bind("sum", x, body, ONE, end), variables, parts, parts)
        calls = [parts.map(lambda part: make("app", var("f"), part))] * applying
        return st.one_of(sums, st.builds(lambda *args: make("add", *args), parts, parts), *calls)

    return st.recursive(variables | st.just(ONE), larger, max_leaves=10)


def numbered(term, values):
    """The term at the values, as a tree whose bound variables are numbered, so that no name can be captured."""
    labels = count()

    def walk(part, names):
        if part.op == "var":
            value = names.get(part.value, part.value)
            return value() if callable(value) else value
        if part.op == "guard":
            return walk(part.args[0], names)
        if part.op == "app" and "f" in values:
            return walk(values["f"].args[0], {values["f"].value: lambda: walk(part.args[1], names)})
        if part.op in BINDERS:
            body = walk(part.args[0], names | {part.value: next(labels)})
            return part.op, body, *(walk(end, names) for end in part.args[1:])
        return part.op, part.value, *(walk(arg, names) for arg in part.args)

    return walk(term, {name: lambda value=value: walk(value, {}) for name, value in values.items() if name != "f"})


@settings(max_examples=300)
@given(formulas(True), formulas(False), formulas(False))
def test_no_variable_is_captured_and_bound_ones_are_named_by_depth(term, value, body):
    for values in ({"x": value}, {"f": function([var("y")], body)}, {"x": value, "f": function([var("z")], body)}):
        result = put(term, values)
        assert numbered(result, {}) == numbered(term, values)
        assert canonical(result) is result


@given(formulas(True), formulas(False))
def test_to_replace_a_variable_is_to_put_a_value_for_it(term, value):
    assert replaced(term, {var("x"): value}) is put(term, {"x": value})


def test_a_term_in_use_outlasts_the_table_of_recent_ones(monkeypatch):
    monkeypatch.setattr(terms, "MAX_RECENT", 50)
    kept = make("add", var("kept"), ONE)
    for number in range(200):
        make("neg", var(f"passing{number}"))
    assert len(terms._RECENT) <= 50
    assert make("add", var("kept"), ONE) is kept and make("num", value=ZERO.value) is num(0) is ZERO
    assert ("var", (), "passing0") not in terms._OLDER


def test_a_result_that_cost_too_much_is_not_kept():
    calls = []
    work = remembered(lambda units: calls.append(spend(units)), dearest=10)
    for units in (10, 10, 11, 11):
        work(units)
    assert len(calls) == 3


def test_a_remembered_result_costs_what_it_did():
    calls = []
    dear = remembered(lambda: calls.append(spend(0.4 * WORK)))
    with metered(), pytest.raises(BudgetExceeded):
        for _ in range(3):
            dear()
    assert len(calls) == 1


def test_what_overdraws_a_share_leaves_the_rest_whole():
    with metered():
        with share(0.25):
            spend(10 * WORK)
            pytest.fail("the share did not end")
        spend(0.74 * WORK)
        with pytest.raises(BudgetExceeded):
            spend(0.02 * WORK)
    assert budget._METER.get() is budget._UNLIMITED


def test_a_check_leaves_the_collector_as_it_was_and_lets_it_free_the_callers_cycles():
    class Cycle:
        pass

    before, alive = gc.get_threshold(), weakref.WeakSet()
    for number in range(200):
        alive.add(cycle := Cycle())
        cycle.itself = cycle
        assert check(f"x^2 + {number} >= 0")
    assert gc.get_threshold() == before and len(alive) < 200


def test_a_failure_under_a_small_budget_is_not_remembered_under_a_whole_one():
    @remembered
    def attempt():
        with share(0.5):
            spend(0.1 * WORK)
            return True
        return False

    with scaled(0.01), metered():
        assert not attempt()
    with metered():
        assert attempt()


@pytest.mark.parametrize(
    ("formula", "at", "value"),
    [
        ("sum((p*(1 - p)^k)^a, k, 0, oo)", {"a": 2, "p": 0.25}, 1 / 7),
        ("log(c - Phi(x))", {"c": 1, "x": 60}, -1805.0135606805674),
    ],
)
def test_a_parameter_is_as_good_as_a_number_in_a_series_or_a_tail(formula, at, value):
    assert float(evaluate(formula, at)) == pytest.approx(value, rel=1e-14)


def test_a_full_collection_frees_the_cycles_of_large_checks(monkeypatch):
    class Cycle:
        pass

    monkeypatch.setattr(memory, "INTERVAL", 5 * memory.MANY)
    alive = weakref.WeakSet()
    for _ in range(12):
        with metered():
            alive.add(cycle := Cycle())
            cycle.parts = [[cycle] for _ in range(2 * memory.MANY)]
    assert len(alive) <= 4
