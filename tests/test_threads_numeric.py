"""Public calls from four threads give what they give from one, and leave the process's settings alone."""

import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import joblib
import mpmath
import numpy as np
import pytest

from binseq_sym import Derivation, Model
from binseq_sym.correlation import estimators, simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.results import derive
from binseq_sym.density import riesz


def enclosure(digits):
    ball = Model("laplace", "t(5)").certified_log_likelihood("0.1", 1000, 300, digits)
    return ball.mid().man_exp(), ball.rad().man_exp()


def swept_on_threads(digits):
    with joblib.parallel_config(backend="threading", n_jobs=2):
        return Model("1/cosh(z)").sweep("log_likelihood", a=["0.2", "0.6"], n=300, k=70, digits=digits).tolist()


CALLS = [
    enclosure,
    swept_on_threads,
    lambda digits: Model("t(5)").expansion("0.3", "0.3", 2, digits),
    lambda digits: Model().log_likelihood_table(["0.3"], 4, digits).tolist(),
    lambda digits: Model().kl("0.3", "0.7", 3, digits),
    lambda digits: distribution("exp(-z^4)").cdf(-1).evalf(digits),
    lambda digits: distribution("exp(-z^6)").spread.evalf(digits),
    lambda digits: simulation.counts("0.3", 50, [-1, 1], 3, seed=digits, noise="exp(-z^4 - z^2)").tolist(),
    lambda digits: estimators.binary(digits // 10, 40, Model()).value.tolist(),
    lambda digits: distribution("1/cosh(z)^3").sample(np.random.default_rng(digits), 3).tolist(),
    lambda digits: CASES[0].value("L_n", digits=digits // 5, a="1/2", tau=0, n=7, k=2),
    lambda digits: Derivation("logistic").curvature,
    lambda digits: repr(derive(a="0.3", mean="0.3", order=0, digits=digits // 5)),
    lambda digits: riesz().squared_norm().evalf(digits),
]


@pytest.fixture
def _frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def settings():
    return flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec, sys.getrecursionlimit()


@pytest.mark.usefixtures("_frequent_switches")
def test_four_threads_agree_with_one():
    before, jobs = settings(), [(call, digits) for digits in (15, 70) for call in CALLS]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda job: job[0](job[1]), jobs, timeout=300))
    assert settings() == before
    assert together == [call(digits) for call, digits in jobs]
