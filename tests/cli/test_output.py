"""`-o`, `--plot` and progress, which `estimate` and `density` share."""

import errno
import os
import shutil
import threading
from pathlib import Path

import pytest

from binseq_sym.cli.output import Job
from binseq_sym.data import EXAMPLE_PRICES, SEATTLE

POSIX = pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes, and links need a privilege there")


@pytest.fixture(params=[("estimate", EXAMPLE_PRICES), ("density", SEATTLE)], ids=["estimate", "density"])
def run(binseq, request):
    command, example = request.param
    shutil.copy(example, "in.csv")
    yield lambda *arguments: binseq(command, "in.csv", *arguments)
    assert Path("in.csv").read_bytes() == example.read_bytes()
    assert not list(Path().glob(".*"))


def test_an_input_is_not_overwritten(run):
    outcome = run("-o", Path("in.csv").absolute())
    assert (outcome.status, "would overwrite the input" in outcome.err) == (2, True)


@POSIX
def test_no_link_to_an_input_is_written(run):
    Path("soft.csv").symlink_to("in.csv")
    Path("hard.png").hardlink_to("in.csv")
    Path("here").symlink_to(".")
    for arguments in (["-o", "soft.csv"], ["--plot", "hard.png"], ["-o", "here/here/in.csv"]):
        outcome = run(*arguments)
        assert (outcome.status, "would overwrite the input" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "no/out.csv"], "there is no folder"),
        (["-o", "."], "is a folder"),
        (["-o", "out.xlsx"], "writes a CSV"),
        (["-o", "out.csv", "--plot", "out.jpg"], ".png, .pdf or .svg"),
    ],
)
def test_a_bad_place_is_refused(run, arguments, cause):
    assert cause in run(*arguments).err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


@POSIX
def test_an_old_result_is_replaced_through_its_link_and_keeps_its_mode(run):
    (old := Path("old.csv")).write_text("old")
    old.chmod(0o600)
    Path("out.csv").symlink_to(old)
    assert "Wrote out.png and out.csv." in run("-o", "out.csv", "--plot", "out.png").out
    assert old.read_text() == run("-o", "-").out
    assert old.stat().st_mode & 0o777 == 0o600
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_a_full_disk_leaves_all_as_it_was(run, monkeypatch):
    def fail(*_):
        yield b"half"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    Path("out.csv").write_text("old")
    monkeypatch.setattr("binseq_sym.cli.output.Job._csv", fail)
    outcome = run("-o", "out.csv", "--plot", "out.svg")
    assert (outcome.status, outcome.out, outcome.err) == (2, "", f"binseq: out.csv: {os.strerror(errno.ENOSPC)}\n")
    assert (Path("out.csv").read_text(), Path("out.svg").exists()) == ("old", False)


def test_a_stage_that_cannot_report_is_still_named(monkeypatch):
    told = threading.Event()
    monkeypatch.setattr("binseq_sym.progress.QUIET_SECONDS", 0.05)
    monkeypatch.setattr("builtins.print", lambda text, **_: text.endswith("Counting: 0%") and told.set())
    with Job([], None, None).progress("Counting"):
        assert told.wait(60)


def test_long_work_shows_progress(run, monkeypatch):
    monkeypatch.setattr("binseq_sym.progress.QUIET_SECONDS", 0)
    outcome = run("-o", "out.csv")
    assert {"Reading: 0%", "Reading: 100%", "Writing: 100%"} < set(outcome.err.splitlines())
    assert "0%" not in outcome.out
