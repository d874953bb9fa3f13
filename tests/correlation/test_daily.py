import math
import statistics

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.correlation.daily import daily_estimates, estimates, standardised_returns
from binseq_sym.data.sets.made_up import made_up_prices

PRICES = made_up_prices(days=20, stocks=5)


@given(
    st.integers(2, 18),
    st.sets(st.tuples(st.integers(0, 19), st.integers(0, 3)), max_size=4),
    st.permutations(range(20)),
)
def test_returns_are_those_of_the_definition(window, gaps, order):
    prices = PRICES.copy()
    for gap in gaps:
        prices.iloc[gap] = np.nan
    found = standardised_returns(prices.iloc[order], window)
    assert list(found.index) == list(prices.index[window + 1 :])
    for stock in prices:
        for day, x in enumerate(found[stock]):
            needed = prices[stock].to_numpy()[day : day + window + 2]
            *past, today = np.log(needed[1:] / needed[:-1]).tolist()
            expected = math.nan if np.isnan(needed).any() else (today - statistics.mean(past)) / statistics.stdev(past)
            assert x == pytest.approx(expected, rel=1e-8, nan_ok=True)


def test_neither_a_date_nor_another_field_passes_for_a_stock():
    fields = pd.concat({"Close": PRICES + 1, "Adj Close": PRICES, "Volume": PRICES + 2}, axis=1)
    partly = pd.concat({"Adj Close": PRICES.assign(S2=np.nan), "Close": (PRICES + 1).assign(S2=PRICES.S2)}, axis=1)
    numbered = PRICES.assign(Date=PRICES.index.strftime("%Y%m%d").astype(int)).reset_index(drop=True)
    for table in (
        fields,
        fields.swaplevel(axis=1),
        fields.reset_index(),
        partly,
        numbered[::-1],
        PRICES.astype(object),
    ):
        np.testing.assert_allclose(daily_estimates(table, 5), daily_estimates(PRICES, 5))
    pd.testing.assert_frame_equal(
        daily_estimates(PRICES.reset_index(), 5), daily_estimates(PRICES, 5), check_freq=False
    )


def test_blocks_change_nothing(monkeypatch):
    whole = daily_estimates(PRICES, 5)
    monkeypatch.setattr("binseq_sym.correlation.daily.CELLS", 7)
    pd.testing.assert_frame_equal(daily_estimates(PRICES, 5), whole)


def test_returns_that_do_not_vary_cannot_be_standardised():
    prices = pd.DataFrame({"halted": [1, 900, 3, 7, 7, 7, 7, 7, 8], "bond": 1.01 ** np.arange(9)})
    found = standardised_returns(prices, 3, keep_jumps=True)
    assert found["halted"].isna().tolist() == [False, False, False, True, True]
    assert found["bond"].isna().all()


def test_rounding_decides_no_sign():
    assert standardised_returns(pd.DataFrame({"A": [10.1, 10.7, 9.3, 10.1, 10.1]}), 3).iloc[0, 0] == 0


def test_a_value_on_a_threshold_is_below_it_and_an_undefined_estimate_is_nan():
    found = estimates(pd.DataFrame([[-0.5, 0, 0.5], [1, 2, 3], [1, np.nan, np.nan], [np.nan] * 3]))
    assert found.loc[0, ["positive", "low", "middle", "high"]].tolist() == [1, 1, 2, 0]
    assert found["n"].tolist() == [3, 3, 1, 0]
    assert found.loc[1, "full"] == 0
    assert found.loc[1:, ["trinary", "binary"]].isna().all(axis=None)
    assert found.loc[2:, "full"].isna().all()


@pytest.mark.parametrize(
    ("prices", "window", "cause"),
    [
        (PRICES, 1, "2 or more"),
        (PRICES, 2.5, "whole number"),
        (PRICES, 19, "21 days, and there are 20"),
        (PRICES.to_numpy(), 5, "DataFrame"),
        (PRICES.assign(Sector="banks"), 5, "'Sector' does not hold numbers"),
        (PRICES.rename(columns={"S2": "Close"}), 5, "'Close' is not a stock"),
        (pd.concat({"Open": PRICES, "Volume": PRICES}, axis=1), 5, "'Volume' is not a stock"),
        (PRICES.set_axis(PRICES.index.strftime("%d/%m/%Y")), 5, "to_datetime"),
        (pd.concat([PRICES, PRICES[3:4]]), 5, "2024-01-04 00:00:00 occurs twice"),
        (PRICES.assign(S2=0), 5, "S2 on 2024-01-01"),
        (PRICES.assign(S2=np.inf), 5, "not a positive number"),
    ],
)
def test_bad_input(prices, window, cause):
    with pytest.raises(ValueError, match=cause):
        daily_estimates(prices, window)


def test_log_returns_give_what_their_prices_give():
    found = daily_estimates(window=5, log_returns=np.log(PRICES).diff())
    pd.testing.assert_frame_equal(found, daily_estimates(PRICES, 5))


def test_a_smaller_split_is_a_gap_or_is_pointed_out_but_a_crash_of_the_market_is_neither():
    prices = pd.DataFrame(np.exp(np.random.default_rng(0).normal(0, 0.01, (60, 6)).cumsum(axis=0)))

    def fallen(ratio, stocks):
        changed = prices.copy()
        changed.iloc[30:, :stocks] /= ratio
        return (daily_estimates(changed, 5)["n"] < 6).sum()

    with pytest.warns(UserWarning, match="0 on 30 .* Each is a gap"):
        assert fallen(3 / 2, 1) == 6
    with pytest.warns(UserWarning, match="0 on 30 .* Each is kept"):
        assert fallen(5 / 4, 1) == 0
    assert fallen(3 / 2, 6) == fallen(1.65, 1) == 0


def test_a_split_is_a_gap_in_one_return_unless_it_is_kept():
    split, returns = PRICES.copy(), np.log(PRICES).diff()
    split.iloc[10:, 0] /= 2
    returns.iloc[10, 0] = np.nan
    with pytest.warns(UserWarning, match=f"{PRICES.columns[0]!r} on {PRICES.index[10]:%Y-%m-%d}"):
        found = daily_estimates(split, 5)
    pd.testing.assert_frame_equal(found, daily_estimates(window=5, log_returns=returns))
    assert (found["n"] < PRICES.shape[1]).sum() == 6
    assert daily_estimates(split, 5, keep_jumps=True)["full"].min() < -10


def test_the_two_halves_treat_a_split_as_the_whole_does():
    split = PRICES.copy()
    split.iloc[10:, 0] /= 2
    with pytest.warns(UserWarning, match="Each is a gap") as warned:
        halves, whole = estimates(standardised_returns(split, 5)), daily_estimates(split, 5)
    pd.testing.assert_frame_equal(halves, whole)
    assert [warning.filename for warning in warned] == [__file__] * 2
    assert standardised_returns(split, 5, keep_jumps=True).min(axis=None) < -10


def test_a_column_of_dates_is_no_standardised_return():
    returns = standardised_returns(PRICES, 5)
    pd.testing.assert_frame_equal(estimates(returns.reset_index()), estimates(returns), check_freq=False)
    with pytest.raises(ValueError, match="DataFrame"):
        estimates(returns.to_numpy())


def test_prices_do_not_pass_for_returns():
    with pytest.raises(ValueError, match="as prices are"):
        daily_estimates(log_returns=PRICES, window=5)
    assert daily_estimates(log_returns=PRICES / 10**6, window=5)["n"].min() == 5
