"""The public names, which docs/reference/library.md lists: each is documented, and the API reference builds."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import api_reference
import docstring_parser
import pytest

import binseq_sym

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = {
    f"{module}.{name}": getattr(import_module(module), name)
    for module, names in api_reference.public_names().items()
    for name in names
}


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("binseq_sym")


def documented(name, thing):
    """A function; or a class, with its public methods and properties."""
    if inspect.isroutine(thing) or inspect.isclass(thing):
        yield name, thing
    for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else []:
        if isinstance(value, property | cached_property):
            value = value.fget if isinstance(value, property) else value.func
        if not member.startswith("_") and inspect.isroutine(value) and is_ours(value):
            yield f"{name}.{member}", value


def faults(thing):
    text = inspect.getdoc(thing) or ""
    if not text or text.startswith(f"{thing.__name__}("):  # a dataclass makes one up from its signature
        return ["no docstring"]
    described = {
        name.strip(" *"): entry
        for entry in docstring_parser.parse(text, docstring_parser.Style.NUMPYDOC).params
        for name in entry.arg_name.split(",")
    }
    builtin = inspect.isclass(thing) and issubclass(thing, Exception) and not is_ours(thing.__init__)
    signature = inspect.Signature() if builtin else inspect.signature(thing)
    parameters = {name: p for name, p in signature.parameters.items() if name != "self" and name[0] != "_"}
    complete = {name for name, entry in described.items() if entry.description}
    annotations = {name: p.annotation for name, p in parameters.items()} | {"the result": signature.return_annotation}
    return [
        *(f"{name} is not described" for name in parameters if name not in complete),
        *(
            f"{name} is no parameter"
            for name, e in described.items()
            if e.args[0] == "param" and name not in parameters
        ),
        *(f"{name} is Any" for name, annotation in annotations.items() if annotation in (Any, "Any")),
    ]


CHECKED = {name: member for public, thing in PUBLIC.items() for name, member in documented(public, thing)}


@pytest.mark.parametrize("name", CHECKED)
def test_a_public_name_has_a_docstring_that_covers_its_parameters(name):
    assert faults(CHECKED[name]) == []


def test_each_kind_of_gap_in_a_docstring_is_found():
    def example(good: int, vague: Any, forgotten: int):
        """Do nothing.

        Parameters
        ----------
        good, vague, gone : int
            Described.
        """

    assert faults(example) == ["forgotten is not described", "gone is no parameter", "vague is Any"]
    assert faults(lambda: None) == ["no docstring"]


def examples():
    yield from (path.read_text(encoding="utf-8") for path in ROOT.glob("notebooks/.text/**/*.py"))
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        yield from (found.source for found in doctest.DocTestParser().get_examples(page.read_text(encoding="utf-8")))


def test_what_the_notebooks_and_the_docs_import_is_listed():
    imports = [node for source in examples() for node in ast.walk(ast.parse(source)) if type(node) is ast.ImportFrom]
    used = {(node.module, name.name) for node in imports for name in node.names if "binseq_sym" in node.module}
    listed = {id(thing) for thing in PUBLIC.values()} | {id(sys.modules[name.rpartition(".")[0]]) for name in PUBLIC}
    assert len(used) > 50
    assert [(module, name) for module, name in used if id(getattr(import_module(module), name)) not in listed] == []


@pytest.mark.parametrize("package", ["binseq_sym", "binseq_sym.density", "binseq_sym.plots"])
def test_what_a_package_exports_is_listed(package):
    assert {f"{package}.{name}" for name in import_module(package).__all__} <= set(PUBLIC)


def test_the_api_reference_builds_and_has_every_name(tmp_path):
    subprocess.run([sys.executable, api_reference.__file__, tmp_path], check=True, capture_output=True)
    pages = {".".join(path.relative_to(tmp_path).with_suffix("").parts): path for path in tmp_path.rglob("*.html")}
    anchors = {
        f"{module}.{anchor}"
        for module, path in pages.items()
        for anchor in re.findall(r'<section id="(\w+)"', path.read_text(encoding="utf-8"))
    }
    assert anchors == set(PUBLIC)
    assert inspect.getdoc(binseq_sym.StepFailed).split(".")[0] in pages["binseq_sym"].read_text(encoding="utf-8")
