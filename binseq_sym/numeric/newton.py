"""A local maximum of a smooth function of one or two variables, by Newton's method on finite differences.

It is for a function that costs little more at six close points than at one. scipy's optimisers ask for a point at a
time, and take five times as many calls.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from binseq_sym.numeric.arithmetic import PrecisionError

DIFFERENCE = 2e-4
"""The step of a finite difference, in units. It moves the maximum by about 1e-8."""
LAST_STEP = 1e-4
"""After a Newton step as short as this, the error is about its square."""
LONGEST, SHORTEST, MAX_STEPS = 1.5, 1e-6, 80
BLUNT, SHARPEST = 0.02, 1e-5
"""A corner as wide as BLUNT is smooth to those steps. Below SHARPEST, rounding would swamp the steps that it needs."""
NEAREST = 5e-5
"""How near to 0 a variable that must not be negative is evaluated. The parabola is trusted from there on."""
_STENCILS = {1: np.array([[0.0], [1], [-1]]), 2: np.array([[0.0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1]])}

Function = Callable[[Any], Any]


def maximise(
    f: Function, start: Any, units: Function, bounded: bool, corner: Function = lambda x: 1
) -> tuple[Any, float]:
    """The place and height of a maximum of `f`, which takes an array [point][variable] to the points' values.

    `units(x)` are the distances over which `f` is roughly a parabola. If `bounded`, the last variable is at least 0,
    and has a unit of 1. Near x, `f` may have corners that are rounded off over just `corner(x)` units. Where those are
    too sharp for a finite difference, or Newton's method stalls, Nelder and Mead's finishes the search.

    >>> f = lambda x: -np.cosh(x[:, 0] - 2) - (x[:, 1] + 1) ** 2
    >>> place, height = maximise(f, [0, 3], np.ones_like, bounded=True)
    >>> place.round(6).tolist(), round(height, 6)
    ([2.0, 0.0], -2.0)
    """
    floor = np.full(len(start), -np.inf)
    floor[-1] = NEAREST if bounded else -np.inf
    x = trial = np.maximum(start, floor)
    height, radius = -np.inf, LONGEST
    for _ in range(MAX_STEPS):
        # A difference errs by its square over the corner's width, so it need not shrink quite as fast as that width.
        smooth = (width := corner(trial)) > SHARPEST
        shrink = min(1, width / BLUNT) ** 0.7 if smooth else 1
        try:
            local = _parabola(f, trial, units(trial), bounded, DIFFERENCE * shrink)
        except PrecisionError:
            if height == -np.inf:
                raise
            local = -np.inf, None, None
        if local[0] > height:
            x, (height, slope, bend), unit, radius = trial, local, units(trial), min(2 * radius, LONGEST)
        elif (radius := abs((trial - x) / unit).max() / 4) < SHORTEST * shrink:
            break
        step, concave = _step(slope, bend, radius, x[-1] if bounded else np.inf)
        trial = np.maximum(x + step * unit, floor)
        if abs((trial - x) / unit).max() < min(LAST_STEP * shrink, radius / 2):
            if concave and smooth:
                return x + step * unit, float(height + step @ (slope + bend @ step / 2))
            break
    return _simplex(f, x, unit, floor)


def _parabola(f: Function, x: Any, unit: Any, bounded: bool, difference: float) -> tuple[float, Any, Any]:
    """The value, the gradient and the Hessian, in units."""
    size, h = len(x), np.full(len(x), difference)
    if bounded:
        h[-1] = min(difference, x[-1] / 8)
    values = f(x + _STENCILS[size] * (h * unit))
    rises = values[1:] - values[0]
    ahead, behind = rises[:size], rises[size : 2 * size]
    bend = np.diag((ahead + behind) / h**2)
    if size == 2:
        bend[0, 1] = bend[1, 0] = (rises[-1] - ahead.sum()) / h.prod()
    return values[0], (ahead - behind) / (2 * h), bend


def _step(slope: Any, bend: Any, radius: float, room: float) -> tuple[Any, bool]:
    """A step uphill, of at most `radius`, that lowers the last variable by at most `room`.

    With it, whether the parabola has a maximum in the directions that are left free.
    """
    values, axes = np.linalg.eigh(bend)
    pull = slope @ axes
    step = axes @ (pull / np.maximum(np.maximum(-values, abs(pull) / radius), 1e-300))
    if step[-1] >= -room:
        return step, bool(values[-1] < 0)
    if len(step) == 1:
        return np.array([-room]), True
    rest, concave = _step(slope[:1] - bend[0, 1] * room, bend[:1, :1], radius, np.inf)
    return np.array([rest[0], -room]), concave


def _simplex(f: Function, x: Any, unit: Any, floor: Any) -> tuple[Any, float]:
    from scipy.optimize import minimize

    def depth(step: Any) -> float:
        # Reflected, since a simplex that is clipped to a bound collapses on it.
        return float(-f(place(step)[None])[0])

    def place(step: Any) -> Any:
        point = x + step * unit
        return np.where(point < floor, 2 * floor - point, point)

    corners = np.vstack([np.zeros(len(x)), np.eye(len(x)) / 100])
    options = {"initial_simplex": corners, "xatol": SHORTEST, "fatol": np.inf, "maxfev": 1000}
    if not (found := minimize(depth, corners[0], method="Nelder-Mead", options=options)).success:
        raise PrecisionError("the maximum was not located")
    if len(x) == 1:
        return place(found.x), -found.fun
    # Along a sharp ridge, rounding that differs from call to call stops the simplex short. One call's points share it.
    line = np.array([place(found.x + np.array([0, step])) for step in np.arange(-32, 33) * SHORTEST])
    return line[(heights := f(line)).argmax()], float(heights.max())
