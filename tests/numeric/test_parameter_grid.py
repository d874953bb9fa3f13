import math
import os

import flint
import joblib
import numpy as np
import pytest

from binseq_sym import Model
from binseq_sym.correlation.likelihood import full_table
from binseq_sym.numeric.sweep import sweep

MODEL = Model("logistic", "t(5)", "0.4")


def results():
    """Something of every kind that a worker sends back, in a form that == compares bit for bit."""
    arguments = {"a": ["0.2", "0.7"], "n": 30, "k": 11, "digits": [20, 60]}
    balls = MODEL.sweep("certified_log_likelihood", **arguments)
    return [
        [value._mpf_ for value in MODEL.sweep("log_likelihood", **arguments).flat],
        [(ball.mid().man_exp(), ball.rad().man_exp()) for ball in balls.flat],
        MODEL.log_likelihood_table(["0.2", "0.7"], full_table.ROWS + 1).tolist(),
        MODEL.sweep("kl", a1="0.2", a2="0.6", n=[5, full_table.ROWS + 1], digits=None).tolist(),
    ]


@pytest.fixture(scope="module")
def serial():
    return results()


def test_a_sweep_has_an_axis_for_each_list_in_the_order_given():
    values = MODEL.sweep("bayes_error", n=[3, 9, math.inf], a1="0.3", a2=np.array([0.5, 0.7]), digits=None)
    assert (values.shape, values.dtype) == ((3, 2), float)
    assert values[1, 0] == MODEL.bayes_error("0.3", "0.5", 9, None)
    assert MODEL.sweep("expansion", a=["0.3"], mean="0.4", order=1)[0] == MODEL.expansion("0.3", "0.4", 1)


def test_a_swept_ball_keeps_its_bits():
    swept, direct = (
        MODEL.sweep("certified_log_likelihood", a=["0.2"], n=9, k=3)[0],
        MODEL.certified_log_likelihood("0.2", 9, 3),
    )
    assert swept.contains(direct)
    assert swept.rad() < 1e-30


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_local_back_ends_give_the_same_bits(backend, serial):
    before = flint.ctx.prec
    with joblib.parallel_config(backend=backend, n_jobs=2):
        assert results() == serial
    assert flint.ctx.prec == before


def test_a_dask_cluster_gives_the_same_bits(serial):
    from dask.distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, scheduler_kwargs=scheduler, **loopback) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        assert os.getpid() not in sweep(os.getpid, [(), ()], "workers")
        assert results() == serial


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("sweep", {}, "choose one of"),
        ("kl", {"a1": [0.1], "n": 3}, "a2"),
        ("mle", {"n": 3, "k": 1, "digits": 5}, "digits"),
        ("likelihood", {"a": [0.1, 2], "n": 3, "k": 1}, "less than 1"),
        ("likelihood", {"a": 0.1, "n": range(10**12), "k": 1}, "limited"),
    ],
)
def test_bad_arguments(method, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        MODEL.sweep(method, **arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0, "0.3", 2), "a must"),
        (("0.3", 1, 2), "mean must"),
        (("0.3", 0, 2), "mean must"),
        (("0.3", "0.3", 13), "order"),
    ],
)
def test_bad_arguments_of_an_expansion(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        MODEL.expansion(*arguments)


def test_dask_workers_in_this_process_do_not_wait_for_the_caller():
    from dask.distributed import Client

    model, arguments = Model("1/cosh(z)"), {"a": ["0.2", "0.7"], "n": 300, "k": 110}
    cluster = {
        "processes": False,
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": None,
        "threads_per_worker": 2,
    }
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        Client(n_workers=1, worker_dashboard_address=None, scheduler_kwargs=scheduler, **cluster),
        joblib.parallel_config(backend="dask"),
    ):
        swept = model.sweep("log_likelihood", **arguments)
    assert swept.tolist() == model.sweep("log_likelihood", **arguments).tolist()
