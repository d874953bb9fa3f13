import pytest

from binseq_sym.numeric.arithmetic import PrecisionError, multiprecision
from binseq_sym.numeric.quadrature.regions import HalfLine, LongWindow, Segment, Window
from binseq_sym.numeric.quadrature.shared_nodes import Part, integrate
from binseq_sym.numeric.quadrature.survey import Bump, Survey

M = multiprecision(192)
N, CUTOFF = M.number, 100


def integral(function, *pieces):
    return integrate(function, pieces, CUTOFF, M)


@pytest.mark.parametrize(
    ("function", "piece", "truth"),
    [
        (lambda w: M.exp(-w * w), Window(N(-11), N(12)), M.context.sqrt(M.context.pi)),
        (lambda w: 1 / (1 + w * w) ** 2, LongWindow(N(-(10**16)), N(10**15), N(0.5), N(4)), M.context.pi / 2),
        (lambda w: M.exp(w), HalfLine(N(0), N(-110), N(8), None, -110), 1),
        (lambda w: w**-3, HalfLine(N(1), N(10) ** 25, N(1), N(1), -110), 0.5),
        (lambda w: 1 / w, Segment(N(1), N(1000), -110), M.log(N(1000))),
    ],
)
def test_each_piece_reaches_its_cutoff(function, piece, truth):
    assert abs(integral(function, Part(0, piece)) / truth - 1) < 1e-43


def test_a_ray_has_no_node_past_its_end():
    ray = HalfLine(N(5), N(-25), N(1), N(100), -110)
    assert -25 <= min(w for level in range(3) for w in ray.rule(level, CUTOFF, M)[0]) < -23


def test_a_kink_inside_a_piece_raises():
    with pytest.raises(PrecisionError, match="did not settle"):
        integrate(lambda w: M.exp(-abs(w)), [Part(0, Window(N(-50), N(51)))], 40, M)


def test_a_small_kink_is_not_hidden_by_a_rule_that_converges_fast_at_first():
    with pytest.raises(PrecisionError):
        integral(lambda w: M.exp(-w * w) * (1 + abs(w) / 10**30), Part(0, Window(N(-11), N(12))))


def surveyed(terms, bumps):
    survey = Survey(terms, [[bump] for bump in bumps], CUTOFF, M)
    return survey, survey.top + M.log(
        integral(lambda w: M.exp(sum(terms(w)) - survey.top), *survey.parts_with_mass([]))
    )


def test_the_survey_finds_a_peak_a_million_widths_from_either_centre():
    far = N(2 * 10**6 + 1)
    _, value = surveyed(lambda w: (-w * w, -((w - far) ** 2)), [Bump(N(0), N(1)), Bump(far, N(1))])
    assert abs(value - (M.log(M.context.pi / 2) - far**2) / 2) < 1e-40


def test_the_survey_finds_both_peaks_of_two_cauchy_bumps():
    far, thin = N(10**9), N(10) ** -6
    survey, value = surveyed(
        lambda w: (-M.log(1 + w * w), -M.log(thin**2 + (w - far) ** 2)), [Bump(N(0), N(1)), Bump(far, thin)]
    )
    assert len(survey.peaks) == 2
    assert abs(value - M.log(M.context.pi * (1 + thin) / thin / ((1 + thin) ** 2 + far**2))) < 1e-40


def test_a_survey_in_doubles_gives_parts_that_meet_exactly():
    def terms(w):
        return -abs(w - N(1) / 3), M.log(1 + M.exp(-((w - N(9.1)) ** 2) * 10**4))

    survey = Survey(lambda w: tuple(map(float, terms(N(w)))), [[Bump(0.3, 1.0)], [Bump(9.1, 0.01)]], CUTOFF, M)
    truth = 2 + M.sqrt(M.context.pi) / 100 * M.exp(N(1) / 3 - N(9.1) + N(1) / 40_000)
    assert abs(integral(lambda w: M.exp(sum(terms(w))), *survey.parts_with_mass([N(1) / 3])) - truth) < 1e-42
