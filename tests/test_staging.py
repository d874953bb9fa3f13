import errno
from itertools import count
from pathlib import Path

import pytest

from binseq_sym.staging import write_files


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def change(tmp_path):
    for name in ("first", "last", "stale", "remade"):
        (tmp_path / name).write_bytes(b"old")
    files = {tmp_path / name: [b"n", b"ew"] for name in ("first", "a/b/c", "remade", "last")}
    return lambda: write_files(files, remove=[tmp_path / "stale", tmp_path / "remade"])


def test_files_are_written_replaced_and_removed(tmp_path, change):
    change()
    assert snapshot(tmp_path) == dict.fromkeys(("first", "a/b/c", "remade", "last"), b"new") | {"a": 0, "a/b": 0}


@pytest.mark.parametrize("failure", [PermissionError(errno.EACCES, "locked"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", range(7))
def test_a_failure_at_any_rename_is_undone(tmp_path, monkeypatch, change, step, failure):
    before, calls, replace = snapshot(tmp_path), count(), Path.replace

    def failing(source, target):
        if next(calls) == step:
            raise failure
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(type(failure)) as caught:
        change()
    assert snapshot(tmp_path) == before
    assert ".binseq-" not in str(caught.value)
