"""An export never harms a file that it did not write."""

import errno
from pathlib import Path

import pytest

from binseq_sym.suite.export_folder import MANIFEST, publish, write_tree

OLD = {"main.tex": b"old", "main.pdf": b"old", "claims/a.tex": b"old", "claims/gone.tex": b"old"}
NEW = {"main.tex": b"new", "claims/a.tex": b"new", "claims/b.tex": b"new"}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("mine", [{"paper.tex": b"mine", "claims/mine.tex": b"mine"}, {"main.pdf": b"rebuilt"}])
def test_stale_files_go_and_the_users_stay(tmp_path, mine):
    publish(OLD, tmp_path)
    write_tree(mine, tmp_path)
    publish(NEW, tmp_path)
    found = contents(tmp_path)
    del found[MANIFEST]
    assert found == NEW | mine


@pytest.mark.parametrize("name", ["claims/b.tex", "claims/a.tex", "claims/gone.tex", "main.tex"])
def test_a_file_that_the_user_wrote_or_edited_stops_it(tmp_path, name):
    publish(OLD, tmp_path)
    write_tree({name: b"mine"}, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=Path(name).name):
        publish(NEW, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("manifest", [b"<<<<<<< HEAD", b"[]", b'{"../paper.tex": ""}'])
def test_a_broken_manifest_stops_it(tmp_path, manifest):
    write_tree({MANIFEST: manifest}, tmp_path)
    with pytest.raises(ValueError, match="not the manifest"):
        publish(NEW, tmp_path)


def test_a_failure_halfway_is_undone(tmp_path, monkeypatch):
    publish(OLD, tmp_path)
    before, rename = contents(tmp_path), Path.replace

    def locked(source, target):
        if target == tmp_path / "claims/b.tex":
            raise PermissionError(errno.EACCES, "locked")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(PermissionError):
        publish(NEW, tmp_path)
    assert contents(tmp_path) == before
