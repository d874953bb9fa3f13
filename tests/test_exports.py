"""What `import binseq_sym` offers."""

import tomllib
from pathlib import Path

import pytest

import binseq_sym


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert binseq_sym.__version__ == project["version"]


def test_a_failed_step_can_be_caught_by_name():
    with pytest.raises(binseq_sym.StepFailed):
        binseq_sym.Claim("exports.false", "A false line").step("1 + 1 = 3")


def test_a_lack_of_digits_can_be_caught_by_name():
    with pytest.raises(binseq_sym.PrecisionError):
        binseq_sym.Model(tau=10**18).mle(n=10, k=3)
