"""A check leaves the caller's process as it found it."""

import cProfile
import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import sympy
import z3

from binseq_sym import Claim, check, evaluate
from binseq_sym.proof.claims import registry
from binseq_sym.proof.kernel.algebra import queries


def test_threads_get_the_answers_of_one(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])
    jobs = [
        lambda: repr(check("exp(x) >= 1 + x + x^2/10^30")),
        lambda: repr(check("integral(exp(sin(x)), x, 0, 1) < 1.631")),
        lambda: evaluate("integral(exp(-x^2), x, 0, 1)", digits=40),
        lambda: repr(Claim("a", "A bound").step("pi < 22/7")),
    ] * 3
    before, alone = (flint.ctx.prec, sys.getrecursionlimit()), [job() for job in jobs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: job(), jobs)) == alone
    assert (flint.ctx.prec, sys.getrecursionlimit()) == before


def test_a_profiler_runs_through_a_check():
    def afterwards():
        return True

    with cProfile.Profile() as profile:
        assert check("integral(x^7*3, x, 0, t) = 3*t^8/8", ["t > 0"]) and afterwards()
    assert afterwards.__code__ in [entry.code for entry in profile.getstats()]


def test_sympys_cache_is_kept():
    calls = []
    cached = sympy.cacheit(lambda: calls.append(1))
    cached()
    assert check("integral(x^9*5, x, 0, t) = t^10/2", ["t > 0"])
    cached()
    assert calls == [1]


def test_z3_leaves_ctrl_c_to_python(monkeypatch):
    queries._glance.cache_clear()
    seen, set_options = [], z3.Solver.set
    monkeypatch.setattr(z3.Solver, "set", lambda self, **o: (seen.append(o.get("ctrl_c")), set_options(self, **o)))
    assert check("x^2 + y^2 + z^2 >= x*y + y*z + z*x")
    assert set(seen) == {False}
