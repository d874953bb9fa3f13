"""The wheel, installed in a new environment, works far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder of the environment's programs, and that of the package."""
    home = tmp_path_factory.mktemp("install").resolve()
    tree = home / "tree"
    # A build litters its tree, so it gets a copy.
    for folder in ("binseq_sym", "notebooks"):
        shutil.copytree(ROOT / folder, tree / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, tree)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", home, tree, cwd=home)
    shutil.rmtree(tree)

    venv.create(home / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home / "env", "platbase": home / "env"})
    programs, packages = Path(paths["scripts"]), Path(paths["purelib"])
    python = shutil.which("python", path=programs)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        *home.glob("*.whl"),
        cwd=home,
    )
    # This lends the dependencies. The .pth files among them, the editable install's too, are not followed.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return programs, packages / "binseq_sym"


def test_the_wheels_copy_is_the_one_imported(installed, tmp_path):
    programs, package = installed
    code = "import binseq_sym as a, binseq_sym.notebooks as b; print(*a.__path__, *b.__path__, sep='\\n')"
    assert run(programs / "python", "-c", code, cwd=tmp_path).splitlines() == [str(package), str(package / "notebooks")]


def test_the_wheel_carries_every_module_template_and_notebook(installed):
    def shipped(folder):
        paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
        return {path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts)}

    expected = shipped(ROOT / "binseq_sym") | {"notebooks" / path for path in shipped(ROOT / "notebooks")}
    assert shipped(installed[1]) == expected


def test_verify_runs_in_an_empty_folder_and_writes_nothing(installed, tmp_path):
    programs, package = installed
    before = snapshot(package)
    ledger = json.loads(run(programs / "binseq", "verify", "lemma_1", "--json", cwd=tmp_path))
    assert ("correlation/lemma_1", "holds") in {(claim["notebook"], claim["verdict"]) for claim in ledger["claims"]}
    assert snapshot(package) == before
    assert list(tmp_path.iterdir()) == []
