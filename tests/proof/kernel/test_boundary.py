"""Only the kernel makes theorems, and it stands on nothing that guesses."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import binseq_sym

ROOT = Path(binseq_sym.__file__).parent
KERNEL = ROOT / "proof" / "kernel"
PUBLIC = {"Theorem", "RuleMisapplied"}


def forgeries(source):
    """The places where the source could make or alter a theorem."""
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module=str(module), names=names) if ".kernel" in module:
                allowed = (
                    PUBLIC if module.endswith(".theorem") else {n.name for n in names} - {"derive", "theorem", "*"}
                )
                found += [name.name for name in names if name.name not in allowed or name.name.startswith("_KEY")]
            case ast.Import(names=names):
                found += [name.name for name in names if ".kernel" in name.name]
            case ast.Call(func=ast.Name(id="Theorem") | ast.Attribute(attr="Theorem")):
                found.append("Theorem")
            case ast.ClassDef(bases=bases) if any(ast.unparse(base).endswith("Theorem") for base in bases):
                found.append("a subclass")
            case ast.Attribute(attr="_KEY"):
                found.append("_KEY")
            case ast.Attribute(attr="derive" | "__setattr__" | "__new__") if "proof.kernel" in source:
                found.append(node.attr)
    return found


def test_nothing_outside_the_kernel_makes_a_theorem():
    outside = [path for path in ROOT.rglob("*.py") if not path.is_relative_to(KERNEL)]
    assert {path.name: found for path in outside if (found := forgeries(path.read_text("utf-8")))} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from binseq_sym.proof.kernel.theorem import derive as make",
        "from binseq_sym.proof.kernel.logic import derive",
        "from binseq_sym.proof.kernel import theorem",
        "from binseq_sym.proof.kernel import logic\nlogic.derive(goal)",
        "Theorem((), goal, methods, sources, key)",
        "class Mine(Theorem): pass",
    ],
)
def test_a_forgery_is_found(source):
    assert forgeries(source)


def test_only_a_claim_admits_a_gap_or_recalls_another():
    sources = {path: path.read_text("utf-8") for path in ROOT.rglob("*.py")}
    callers = [path for path, source in sources.items() if "axioms.admit" in source or "axioms.recall" in source]
    assert {path.parent.name for path in callers} == {"claims"}
    assert not any("kernel.axioms import" in source for source in sources.values())


def test_the_kernel_imports_no_sympy_and_no_search():
    modules = [".".join(path.relative_to(ROOT.parent).with_suffix("").parts) for path in KERNEL.rglob("[!_]*.py")]
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "binseq_sym.proof.kernel.logic" in loaded
    assert [name for name in loaded if name == "sympy" or ".tactics" in name or ".search" in name] == []
    assert not any(
        "import sympy" in (text := p.read_text("utf-8")) or "from sympy" in text for p in KERNEL.rglob("*.py")
    )
