"""The value of a kernel formula in a concrete model, by floating-point brute force.

It shares nothing with the prover or the search but the terms. A value is an array with one axis for each binder that is
open. NaN is undefined, and a formula is 1, 0 or NaN. Quantifiers run over a grid, integrals are by quadrature, and
limits are read far out. Where that is too coarse to tell, it raises `Unsure`.
"""

from functools import cache, reduce
from math import pi

import numpy as np
from scipy import special, stats

from binseq_sym.proof.language.formulas import conjuncts
from binseq_sym.proof.language.terms import INFINITIES, LIMITS, RELATIONS, subterms

NAN = np.nan
GRID = np.array([*np.arange(-32, 33) / 8, -8, -6, 6, 8])
STEPS = np.arange(6) / 128  # for a one-sided derivative
FROM_STEPS = np.linalg.inv(np.vander(STEPS, increasing=True)) * special.factorial(range(6))[:, None]
HUGE = 1e30  # stands for a variable that is finite, but not integrable, on the outcomes where it has this value
LONG = 512  # terms of a simulated sequence
CALLS = {
    **{name: getattr(np, name) for name in ("exp", "sqrt", "abs", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{"min": np.minimum, "max": np.maximum, "atan": np.arctan, "asin": np.arcsin, "acos": np.arccos},
    **{"Phi": special.ndtr, "erf": special.erf, "erfc": special.erfc, "erfinv": special.erfinv},
    "phi": lambda x: np.exp(-x * x / 2) / np.sqrt(2 * pi),
    "log": lambda x: np.where(x > 0, np.log(x), NAN),
    "Gamma": lambda x: np.where(x > 0, special.gamma(x), NAN),
    "factorial": lambda x: np.where(x > -1, special.gamma(x + 1), NAN),
    "binomial": lambda n, k: np.where((k > -1) & (n - k > -1), special.binom(n, k), NAN),
}
nodes = cache(np.polynomial.legendre.leggauss)


class Unsure(Exception):
    """The numerics cannot tell."""


class Space:
    """Equally likely outcomes, and a sequence U(1), U(2), ... of independent uniform variables on them.

    The exact space has four variables of four values each, which then repeat. The simulated one is a seeded sample.
    """

    def __init__(self, exact):
        self.exact, self.work = exact, 0
        if exact:
            self.table = (np.indices((4, 4, 4, 4)).reshape(4, -1).T + 0.5) / 4
        else:
            self.table = np.random.default_rng(1).random((4096, LONG))
            self.table[:, :3] = stats.qmc.Sobol(3, seed=1).random(4096)
        self.outcomes = np.arange(len(self.table), dtype=float)

    def uniform(self, i, outcome):
        i, (_, width) = np.nan_to_num(i - 1).astype(int), self.table.shape
        return self.table.take(outcome.astype(int) * width + (i % width if self.exact else i), mode="wrap")


space = cache(Space)


def decided(error, small, large):
    """1 where the error is small, 0 where it is large, and NaN where it is NaN."""
    if np.any((error > small) & (error < large)):
        raise Unsure
    return np.where(np.isnan(error), NAN, error <= small)


def where_defined(value, *parts):
    return np.where(reduce(np.logical_or, map(np.isnan, parts), False), NAN, value)


@cache
def accuracy(term, exact):
    """The relative error of a value. A condition inside it is rounded to true or false."""
    own = {"integral": 0.004, "derivative": 0.001, "sequence limit": 0.01, **dict.fromkeys(LIMITS, 0.001)}
    own |= {
        "expectation": 0 if exact or has(term, "defined") else 0.008,
        "sum": 0.004 * any(arg in INFINITIES for arg in term.args),
    }
    own["form"] = 0.001 * (term.value in ("sup", "inf"))
    return max([own.get(term.op, 0), *(accuracy(arg, exact) for arg in term.args if arg.op not in RELATIONS)])


def integrable(values):
    return np.where(abs(values) < HUGE / 1e3, values, NAN)


def has(term, *ops):
    return any(part.op in ops for part in subterms(term))


class Point:
    """Values for the variables: arrays, and Python functions. `depth` axes are in use."""

    def __init__(self, space, values, depth=0, thin=False):
        self.space, self.values, self.depth, self.thin = space, values, depth, thin

    def given(self, values, axes=0):
        return Point(self.space, self.values | values, self.depth + axes, self.thin)

    def axis(self, points):
        return np.asarray(points, dtype=float).reshape(-1, *[1] * self.depth)

    def over(self, binder, points, body=None):
        """The body at each of the points, which vary along a new first axis."""
        value = self.given({binder.value: points}, 1)(body or binder.args[0])
        self.space.work += np.size(value)
        return np.broadcast_to(value, np.broadcast_shapes(np.shape(value), points.shape))

    def __call__(self, term):
        if term.op in RELATIONS:
            return self.relation(term)
        if term.op in PLAIN:
            return PLAIN[term.op](*map(self, term.args))
        name = term.value if term.op in ("fact", "form") else term.op
        if (method := getattr(self, "_" + name.lower().replace(" ", "_"), None)) is None:
            raise NotImplementedError(f"add a method for {name!r} to tests/proof/library/brute_force.py")
        return method(term, *term.args)

    def relation(self, term):
        left, right = map(self, term.args)
        gap, size, error = left - right, 1 + abs(left) + abs(right), accuracy(term, self.space.exact)
        level = np.where(np.isinf(gap), 0, decided(abs(gap) / size, error or 1e-12, 2.5 * error))
        if error and term.op in ("<", ">", "!=") and np.any((level == 1) & (abs(gap) > 1e-7)):
            raise Unsure
        sign = np.where(level == 1, 0, np.sign(gap))
        return where_defined(reduce(np.logical_or, (sign == allowed for allowed in RELATIONS[term.op])), gap)

    def _num(self, term):
        return np.float64(term.value)

    def _const(self, term):
        return np.float64({"pi": pi, "oo": np.inf}[term.value])

    def _var(self, term):
        return self.values[term.value]

    def _call(self, term, *args):
        return CALLS[term.value.name](*map(self, args))

    def _app(self, term, head, *args):
        values = [self(arg) for arg in args]
        return where_defined(self.values[head.value](self, *values), *values)

    _event = _app

    def _floor(self, term, x):
        return np.floor(self(x))

    def _bit(self, term, w, i):
        return np.floor(np.floor(self(w)) / 2 ** (np.floor(self(i)) - 1)) % 2

    # Quantifiers

    def reals(self, fine):
        """The grid. The innermost search also looks far out, and just beside the model's numbers."""
        anchors = [0.0, 1.0, *(value for value in self.values.values() if isinstance(value, float))]
        near = [anchor + step for anchor in anchors for step in (-1e-5, 0, 1e-5)]
        return np.unique([*GRID, *near, -1e3, 1e3] if fine else [*GRID, 1e-3, -1e-3, 20, 100, -100])

    def quantified(self, term, body, winner):
        """Kleene's: one value that is `winner` decides."""
        if any(part.op in ("app", "event") and part.args[0].value == term.value for part in subterms(body)):
            raise NotImplementedError("add quantifiers over functions to tests/proof/library/brute_force.py")
        conditions = conjuncts(body.args[0] if body.op == "implies" else body)
        if any(part.op == "integer" and part.args[0].value == term.value for part in conditions):
            points = np.arange(-6, 13)
            if not self.space.exact and not has(body, "sum", "prod"):
                points = np.arange(4) if has(body, "fact") else np.append(points, 1000)
        elif (
            has(body, "fact") and not has(body, "derivative") and has(body, "surely", "expectation") | self.random(body)
        ):
            points = np.array([-1, 0, 0.5, 2])
        else:
            points = self.reals(fine=not winner and not has(body, "forall", "exists", "expectation", "integral"))
        if has(body, "fact") and self.random(body):  # these notions take one model at a time
            values = self.axis([self.given({term.value: np.float64(x)})(body) for x in points])
        else:
            values = self.over(term, self.axis(points))
        found = np.any(values == winner, axis=0)
        if winner and not self.depth and not found and conditions[-1].op == "=":
            found = self.has_root(term, points, conditions)
        return np.where(found, winner, where_defined(1 - winner, values.sum(axis=0)))

    def random(self, term):
        return any(part.op == "lambda" and part.value[0] == "@" for part in subterms(term))

    def has_root(self, term, points, conditions):
        """Whether the last condition, an equation, has a root between two points that meet the others."""
        *others, equation = conditions
        for _ in range(4):
            left, right, *met = (self.over(term, points, part) for part in (*equation.args, *others))
            gap = np.where(np.prod([np.ones(len(points)), *met], axis=0) == 1, left - right, NAN)
            if not len(changes := np.flatnonzero(gap[:-1] * gap[1:] <= 0)):
                return False
            points = np.linspace(*points[changes[0] : changes[0] + 2], 30)
        return abs(gap[changes[0]]) < 0.05

    def _forall(self, term, body):
        return self.quantified(term, body, 0)

    def _exists(self, term, body):
        if body.op == "forall" and body.args[0].op == "implies":
            (condition, each), start = body.args[0].args, term.value
            kinds = [(part.op, *(arg.value for arg in part.args)) for part in conjuncts(condition)]
            if kinds == [("integer", body.value), ("<=", start, body.value)]:  # eventually
                values = self.over(body, self.axis(self.far(each)), each)
                return np.where(np.any(values == 0, axis=0), 0, values.min(axis=0))
        return self.quantified(term, body, 1)

    # Sums, integrals and limits

    def far(self, body):
        """Large integers, the last of them twice the others."""
        heavy = has(body, "sum", "prod")
        n = 10_000 if self.thin or not heavy else 2_000 if self.space.exact else LONG // 2 - 1
        return [n, n + 1, 2 * n]

    def terms(self, term, low, high, neutral):
        whole = (low == np.floor(low)) & (high == np.floor(high)) & (low <= high + 1)
        first, last = np.min(np.where(whole, low, np.inf)), np.max(np.where(whole, high, -np.inf))
        if last - first > 30_000:
            raise Unsure
        i = self.axis(np.arange(first, last + 1) if first <= last else [0])
        return np.where(whole, np.where((low <= i) & (i <= high), self.over(term, i), neutral), NAN)

    def _sum(self, term, _, low, high):
        if high not in INFINITIES:
            return self.terms(term, self(low), self(high), 0).sum(axis=0)
        sums = self.terms(term, self(low), np.float64(400), 0).cumsum(axis=0)
        return self.settled(sums[len(sums) // 2 :], 0.003)

    def _prod(self, term, _, low, high):
        return self.terms(term, self(low), self(high), 1).prod(axis=0)

    def _tuple(self, term, _, n):
        """Any one-to-one code will do, and this is one on the few values that the models take."""
        n = np.float64(8) if n in INFINITIES else self(n)  # two whole periods of the exact space
        terms = self.terms(term, np.float64(1), n, 0)
        return (terms / np.sqrt(self.axis(np.arange(len(terms))) * pi + 1)).sum(axis=0)

    def settled(self, values, error):
        """The last of the values, if they have stopped moving."""
        spread = np.where(np.isfinite(values).all(axis=0), np.ptp(values, axis=0) / (1 + abs(values[-1])), np.inf)
        return np.where(decided(spread, error, 8 * error) == 1, values[-1], NAN)

    def _sequence_limit(self, term, body):
        values = [self.given({term.value: np.float64(n)})(body) for n in self.far(body)]
        limit = self.settled(np.array(np.broadcast_arrays(*values)), 0.015)
        return np.where(abs(limit - np.round(limit)) < 0.002, np.round(limit), limit)  # where functions have jumps

    def _limit(self, term, _, point, sides=(-1, 1)):
        if point in INFINITIES:
            return self.settled(self.over(term, self.axis([1e4, 1e4 + 0.5, 2e4]) * INFINITIES[point]), 0.001)
        return self.settled(self.over(term, self(point) + self.axis(np.outer([1e-5, 1e-6], sides))), 0.001)

    def _limit_left(self, term, body, point):
        return self._limit(term, body, point, [-1])

    def _limit_right(self, term, body, point):
        return self._limit(term, body, point, [1])

    def _integral(self, term, body, low, high):
        """By two rules, which agree on the integral of its size only if that converges."""
        stretched = low in INFINITIES or high in INFINITIES
        a, b = (np.arctan(self(end)) if stretched else self(end) for end in (low, high))
        values, sizes = [], []
        for count in (40, 160) if self.depth > 1 or body.height else (150, 600):
            x, weights = map(self.axis, nodes(count))
            u, weights = a + (b - a) * (x + 1) / 2, weights * (b - a) / 2
            parts = self.over(term, np.tan(u)) / np.cos(u) ** 2 if stretched else self.over(term, u)
            values.append((parts * weights).sum(axis=0))
            sizes.append(abs(parts * weights).sum(axis=0))
        converges = decided(abs(sizes[0] - sizes[1]) / (1 + sizes[1]), 0.02, 0.06)
        far, farthest = ((abs(parts * weights) * (abs(u) > angle)).sum(axis=0) for angle in (1.4, 1.56))
        if stretched and np.any(((converges == 1) | (farthest == 0)) & (far > 0.3 * sizes[1] + 0.01)):
            raise Unsure  # the nodes are sparse out there
        return np.where(a == b, 0, np.where(converges == 1, values[1], NAN))

    def _derivative(self, term, body, point, order):
        """From a polynomial through points on each side. The two must agree, at each order up to this."""
        x, order = self(point), int(order.value)
        left, right = (
            np.tensordot(FROM_STEPS[: order + 1], self.over(term, x + side * self.axis(STEPS)), 1) for side in (-1, 1)
        )
        left = left * self.axis((-1) ** np.arange(order + 1))
        smooth = np.all(abs(left - right) < 0.01 * (1 + abs(right)), axis=0)
        return np.where(smooth & ~np.isnan(x), np.round((left + right)[-1] / 2, 7 - order), NAN)

    def _continuous(self, term, f, point):
        values = self.over(f, self(point) + self.axis([0, -1e-9, 1e-9]))
        return np.all(abs(values - values[0]) < 0.001 * (1 + abs(values[0])), axis=0).astype(float)

    def _convex(self, term, f, sign=1):
        slopes = np.diff(sign * self.over(f, self.axis(GRID[:-4])), axis=0)
        return np.all(np.diff(slopes, axis=0) > -1e-9, axis=0).astype(float)

    def _concave(self, term, f):
        return self._convex(term, f, -1)

    def _sup(self, term, f, condition, sign=1):
        x = self.axis(self.reals(fine=True))
        met = self.over(condition, x)
        value = where_defined(np.where(met == 1, sign * self.over(f, x), -np.inf), met).max(axis=0)
        return np.where(abs(value) < 200, sign * value, NAN)

    def _inf(self, term, f, condition):
        return self._sup(term, f, condition, -1)

    # Probability

    def sample(self, binder):
        return self.over(binder, self.axis(self.space.outcomes))

    def _surely(self, term, body):
        if self.space.exact or not has(body, "sequence limit"):
            return np.all(self.sample(term) == 1, axis=0).astype(float)
        few = Point(self.space, self.values, self.depth, thin=True)  # a few paths, each of many rows of the table
        return np.all(few.over(term, self.axis(self.space.outcomes[::251])) == 1, axis=0).astype(float)

    def _expectation(self, term, _):
        values = self.sample(term)
        if not self.space.exact:  # a sample that one value dominates has no mean
            share = abs(values).max(axis=0) / (1000 + abs(values).sum(axis=0))
            values = np.where(decided(share, 0.02, 0.9) == 1, values, NAN)
        return integrable(values).mean(axis=0)

    def _conditional(self, term, x, y, value):
        if not self.space.exact:
            raise Unsure
        values, given = integrable(self.sample(x)), self.sample(y)
        same = where_defined(abs(given - self(value)) < 1e-9, given)
        return (values * same).sum(axis=0) / same.sum(axis=0)

    def _bounded_variable(self, term, x):
        values = self.sample(x)
        if not self.space.exact:
            raise Unsure
        return np.isfinite(integrable(values)).all(axis=0).astype(float)

    def draws(self, x, n=None):
        """A random variable's values, or those of the n-th of a sequence."""
        values = self.sample(x) if n is None else self.given({x.value: np.float64(n)}).sample(x.args[0])
        if values.size != len(values):
            raise Unsure
        return values.ravel()

    def apart(self, samples):
        """Whether the joint law of their values, or else of their quartiles, is the product of its margins."""
        if np.isnan(samples).any():
            return np.float64(0)
        if len(samples) < 2:
            return np.float64(1)
        cuts = [np.unique(x) if self.space.exact else np.quantile(x, [0.25, 0.5, 0.75]) for x in samples]
        joint = np.zeros([len(cut) + 1 for cut in cuts])
        np.add.at(joint, tuple(map(np.searchsorted, cuts, samples)), 1 / len(samples[0]))
        margins = [joint.sum(axis=tuple(set(range(joint.ndim)) - {axis})) for axis in range(joint.ndim)]
        error = abs(joint - reduce(np.multiply.outer, margins)).max()
        return decided(error, 1e-9, 0) if self.space.exact else decided(error, 0.015, 0.03)

    def _independent(self, term, x, y):
        return self.apart([self.draws(x), self.draws(y)])

    def _mutually_independent(self, term, x, count):
        n = 4 if count in INFINITIES else self(count)
        if n != np.floor(n) or n < 0:
            return np.float64(0)
        if n > 4 and self.space.exact:
            raise Unsure
        return self.apart([self.draws(x, i + 1) for i in range(min(int(n), 4))])

    def _iid(self, term, x):
        samples = [self.draws(x, i) for i in (1, 2, 3)]
        return self.apart(samples) and self.alike(*samples[:2]) and self.alike(*samples[1:])

    def alike(self, first, second, error=0.03):
        """Whether two samples have the same quantiles, but for a few at a jump."""
        if np.isnan(first).mean() > 0.01 or np.isnan(second).any():
            return np.float64(0)
        gaps = abs(np.sort(np.nan_to_num(first)) - np.sort(second))
        if self.space.exact:
            return decided(gaps.max(), 1e-9, 0)
        spread = np.ptp(np.quantile(second, [0.15, 0.85])) / 2
        return decided(np.quantile(gaps, 0.85) / (spread or 1), error, 2 * error)

    def masses(self, x, law):
        values, k = self.draws(x), np.arange(40)
        error = abs((values == k[:, None]).mean(axis=1) - law(k)).sum()
        return np.nan_to_num(decided(error, *((1e-9, 0) if self.space.exact else (0.02, 0.05))))

    def _binomial(self, term, x, n, p):
        return self.masses(x, lambda k: stats.binom.pmf(k, self(n), self(p)))

    def _bernoulli(self, term, x, p):
        return self.masses(x, lambda k: stats.binom.pmf(k, 1, self(p)))

    def _poisson(self, term, x, mean):
        return self.masses(x, lambda k: stats.poisson.pmf(k, self(mean) or NAN))

    def normal(self, mean, variance):
        levels = (self.space.outcomes + 0.5) / len(self.space.outcomes)
        return self(mean) + np.sqrt(self(variance) or NAN) * special.ndtri(levels)

    def _normal(self, term, x, mean, variance):
        return self.alike(self.draws(x), self.normal(mean, variance))

    def _density(self, term, x, f):
        edges, values = np.linspace(-10, 10, 2001), np.sort(self.draws(x))
        masses = self.over(f, self.axis(edges[1:] - 0.005)).ravel() * 0.01
        below = where_defined(np.searchsorted(values, edges[1:]) / len(values), values.sum())
        return np.nan_to_num(decided(abs(below - masses.cumsum()).max(), 0.01, 0.03)) * np.all(masses >= 0)

    def late(self, x):
        return [self.draws(x, n) for n in self.far(x)[1:]]

    def _asymptotically_normal(self, term, x, mean, variance):
        return np.min([self.alike(late, self.normal(mean, variance), 0.13) for late in self.late(x)])

    def _in_law(self, term, x, limit):
        return np.min([self.alike(late, self.draws(limit), 0.13) for late in self.late(x)])

    def _in_probability(self, term, x, limit):
        margin, value = 5 / np.sqrt(self.far(x)[0]), self.draws(limit)
        strays = max((~(abs(late - value) < margin * (1 + abs(value)))).mean() for late in self.late(x))
        return decided(strays, 0.02, 0.3) * ~np.isnan(value).any()

    def _bounded_in_probability(self, term, x):
        """Whether a high quantile has stopped growing."""
        early, late = (
            max(np.quantile(np.nan_to_num(abs(self.draws(x, n + odd)), nan=1e300), 0.9) for odd in (0, 1))
            for n in (self.far(x)[0] // 16, self.far(x)[0])
        )
        return decided(late / max(early, 0.5), 1.4, 2.5) * (late < 1e299)


def _then(first, rest, otherwise):
    return np.where(first == 1, rest, where_defined(otherwise, first))


PLAIN = {
    "add": lambda *terms: sum(terms),
    "mul": lambda *factors: reduce(np.multiply, factors),
    "neg": np.negative,
    "inv": lambda x: np.where(x == 0, NAN, 1 / x),
    "pow": lambda x, y: np.where((x == 0) & (y < 0), NAN, where_defined(x**y, x, y)),
    "guard": lambda value, *parts: where_defined(value, *parts),
    "if": _then,
    "and": lambda *parts: reduce(lambda first, rest: _then(first, rest, 0), parts),
    "implies": lambda first, rest: _then(first, rest, 1),
    "not": lambda x: 1 - x,
    "integer": lambda x: where_defined(abs(x - np.round(x)) < 1e-9, x),
    "defined": lambda x: 1.0 - np.isnan(x),
}
