"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import binseq_sym

ROOT = Path(binseq_sym.__file__).parent
BASE = {"blas", "progress", "staging"}
GENERAL = BASE | {"numeric", "proof"}
PAPERS = GENERAL | {"distributions", "correlation", "density"}

# A module obeys the rule of each folder that it is in. It may always import from the folder that the rule is for.
MAY_IMPORT = {
    "blas": set(),
    "progress": set(),
    "staging": set(),
    "numeric": BASE,
    "proof": BASE | {"numeric"},
    "proof.language": {"numeric"},
    "proof.latex": {"numeric", "proof.language", "proof.claims", "proof.tidying"},
    "proof.tidying": {"proof.language", "proof.kernel"},
    "proof.library": {"proof.language"},
    "proof.kernel": {"numeric", "proof.language", "proof.library"},
    "proof.tactics": {"numeric", "proof.language", "proof.library", "proof.kernel", "proof.search"},
    "distributions": GENERAL,
    "correlation": GENERAL | {"distributions"},
    "correlation.groups": GENERAL
    | {"distributions", "correlation.counts", "correlation.densities", "correlation.likelihood", "correlation.model"},
    "correlation.likelihood": GENERAL | {"distributions", "correlation.densities"},
    "correlation.symbolic": GENERAL | {"distributions", "correlation.densities", "correlation.likelihood"},
    "density": GENERAL,
    "plots": PAPERS,
    "data": PAPERS | {"plots"},
    "data.reading": GENERAL | {"correlation.returns"},
    "suite": GENERAL | {"plots"},
    "suite.runner": GENERAL | {"plots"},
    "suite.latex": GENERAL | {"suite.runner", "suite.figures", "suite.outline", "suite.export_folder"},
    "suite.site": GENERAL | {"suite.runner", "suite.figures", "suite.outline", "suite.latex"},
    "audit": GENERAL,
    "cli": PAPERS | {"audit", "plots", "data", "suite"},
}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in ROOT.rglob("*.py")
    if path != ROOT / "__init__.py"
}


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


def within(name, folder):
    return f"{name}.".startswith(f"{folder}.")


def forbidden(module, source):
    rules = [{folder, *allowed} for folder, allowed in MAY_IMPORT.items() if within(module, folder)]
    return {name for name in imported(source) for rule in rules if not any(within(name, folder) for folder in rule)}


def test_each_package_has_a_rule_and_each_rule_a_module():
    assert {name.split(".")[0] for name in MODULES} <= set(MAY_IMPORT)
    assert [folder for folder in MAY_IMPORT if not any(within(name, folder) for name in MODULES)] == []


def test_each_folder_imports_only_what_it_may():
    found = {name: forbidden(name, path.read_bytes()) for name, path in MODULES.items()}
    assert {name: imports for name, imports in found.items() if imports} == {}


def test_an_import_the_wrong_way_within_a_package_is_found():
    source = "from binseq_sym.suite.latex import book"
    assert forbidden("suite.runner.report", source)
    assert not forbidden("suite.site.build", source)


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
