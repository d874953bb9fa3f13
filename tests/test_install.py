"""Installed in a new environment, from a wheel or from a git URL, the package works far from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if "__pycache__" not in path.parts}


def install(source, home, *options):
    """The folders of a new environment's programs, and of its packages."""
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python = shutil.which("python", path=paths["scripts"])
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *options, source, cwd=home)
    return Path(paths["scripts"]), Path(paths["purelib"])


@pytest.fixture(scope="module")
def environments(tmp_path_factory):
    home = tmp_path_factory.mktemp("install").resolve()
    # A build litters its tree, so it gets a copy.
    tree = home / "tree"
    for folder in ("binseq_sym", "notebooks", "docs"):
        shutil.copytree(ROOT / folder, tree / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "CLAIMS.md", ".gitignore"):
        shutil.copy(ROOT / file, tree)
    git = ("git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *command, cwd=tree)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", home, tree, cwd=home)

    # The wheel brings only the dependencies that it declares, and lends them to the other environment.
    wheel = install(next(home.glob("*.whl")), home / "wheel", "--constraint", ROOT / "requirements.txt")
    cloned = install(f"git+{tree.as_uri()}", home / "git", "--no-deps")
    (cloned[1] / "dependencies.pth").write_text(str(wheel[1]))
    return {"wheel": wheel, "git": cloned}


@pytest.fixture(params=["wheel", "git"])
def installed(environments, request):
    """The folder of the environment's programs, and that of the package."""
    programs, packages = environments[request.param]
    return programs, packages / "binseq_sym"


def test_the_installed_copy_is_the_one_imported(installed, tmp_path):
    programs, package = installed
    code = "import binseq_sym as a, binseq_sym.notebooks as b; print(*a.__path__, *b.__path__, sep='\\n')"
    assert run(programs / "python", "-c", code, cwd=tmp_path).splitlines() == [str(package), str(package / "notebooks")]


def test_it_carries_every_module_template_and_notebook(installed):
    def shipped(folder):
        paths = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
        return {path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts)}

    expected = shipped(ROOT / "binseq_sym") | {
        name / path for name in ("notebooks", "docs") for path in shipped(ROOT / name)
    }
    assert shipped(installed[1]) == expected | {Path("CLAIMS.md")}


def test_verify_runs_in_an_empty_folder_and_writes_nothing(installed, tmp_path):
    programs, package = installed
    before = snapshot(package)
    ledger = json.loads(run(programs / "binseq", "verify", "correlation/lemma_1", "--json", cwd=tmp_path))
    assert ("correlation/lemma_1", "holds") in {(claim["notebook"], claim["verdict"]) for claim in ledger["claims"]}
    assert snapshot(package) == before
    assert list(tmp_path.iterdir()) == []


def test_every_module_imports_with_the_declared_dependencies(environments, tmp_path):
    code = """
import binseq_sym, importlib, pkgutil
for module in pkgutil.walk_packages(binseq_sym.__path__, "binseq_sym."):
    print(importlib.import_module(module.name).__name__)
"""
    assert (
        "binseq_sym.suite.runner.kernels" in run(environments["wheel"][0] / "python", "-c", code, cwd=tmp_path).split()
    )


def test_a_copied_notebook_exports(installed, tmp_path):
    binseq = installed[0] / "binseq"
    assert run(binseq, "--version", cwd=tmp_path).split() == ["binseq", version("binseq_sym")]
    run(binseq, "notebooks", "mine", cwd=tmp_path)
    run(binseq, "export", "mine/guides/02_your_derivation.ipynb", "-o", "book", "--html", cwd=tmp_path)
    assert "guide.pinsker" in (tmp_path / "book" / "main.tex").read_text(encoding="utf-8")
    assert list((tmp_path / "book").rglob("index.html"))
