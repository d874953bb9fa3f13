"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import binseq_sym

ROOT = Path(binseq_sym.__file__).parent
GENERAL = {"numeric", "proof"}
MAY_IMPORT = {
    "numeric": set(),
    "proof": {"numeric"},
    "distributions": GENERAL,
    "correlation": GENERAL | {"distributions"},
    "density": GENERAL,
    "plots": GENERAL | {"distributions", "correlation", "density"},
    "data": GENERAL | {"distributions", "correlation", "density", "plots"},
    "suite": GENERAL | {"plots"},
    "cli": GENERAL | {"distributions", "correlation", "density", "plots", "data", "suite"},
}
MODULES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("*/**/*.py")}


def imported(source, annotations=True):
    """The dotted names below `binseq_sym` that the source imports, inside functions too."""
    names, tree = set(), ast.parse(source)
    if not annotations:
        tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING:")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            home = "binseq_sym.(relative)" if node.level else node.module
            names |= {f"{home}.{alias.name}" for alias in node.names}
    return {name.removeprefix("binseq_sym.") for name in names if name.startswith("binseq_sym.")}


def forbidden(package, source):
    return {name.split(".")[0] for name in imported(source)} - MAY_IMPORT[package] - {package}


def test_each_package_imports_only_those_below_it():
    found = {name: forbidden(name.split(".")[0], path.read_bytes()) for name, path in MODULES.items()}
    assert {name.split(".")[0] for name in found} == set(MAY_IMPORT)
    assert {name: packages for name, packages in found.items() if packages} == {}


def test_no_modules_import_each_other_at_run_time():
    graph = {
        name: {
            other
            for target in imported(path.read_bytes(), annotations=False)
            for other in (target, target.rpartition(".")[0])
        }
        for name, path in MODULES.items()
    }
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("proof.claims.record") < order.index("proof.claims.claim")


@pytest.mark.parametrize(
    "source",
    [
        "import binseq_sym.correlation.model",
        "def f():\n    from binseq_sym import correlation",
        "from binseq_sym import Model",
        "from ..cli import main",
    ],
)
def test_an_import_the_wrong_way_is_found(source):
    assert forbidden("density", source)
