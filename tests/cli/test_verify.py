"""`binseq verify`, with real kernels."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

TRUE = 'Claim("true", "proved")'


def test_the_table_fits_80_columns_and_shows_text_as_it_is(binseq, write):
    long = " + ".join(f"term{k}" for k in range(30))
    path = write(
        "paper.ipynb",
        f'Claim("correlation.thm1.final.corrected", "proved", text="{long}")',
        'Claim("markup", "supported", text="[/b] [red]:cat: \\x1b[2J")',
        'Claim("false", "proved", erratum=Erratum([Span("[i]x = 0")], Severity.SLIP, "markup", [Span("the rest")]))',
    )
    before = path.read_bytes()
    outcome = binseq("verify", "paper.ipynb")
    assert outcome.status == 0
    lines = outcome.out.splitlines()
    assert max(map(len, lines)) <= 80
    assert ["correlation.thm1.final.corrected", "holds", "proved", "term0"] in [line.split()[:4] for line in lines]
    for part in (
        "term29",
        "[/b] [red]:cat:",
        "instances",
        "Errata",
        "[i]x = 0",
        "slip",
        "the rest",
        "holds 2, refuted 1",
    ):
        assert part in outcome.out
    assert "\x1b" not in outcome.out
    assert "Running cells: 4 of 4 (100%)" in outcome.err
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_the_ledger_is_all_that_reaches_standard_output(binseq, write):
    write("a.ipynb", 'Claim("a", "proved", "proved", uses=["b"])', 'import os; print("hi"); os.system("echo hi")')
    write("b.ipynb", 'Claim("b", "proved", "argued")', "%reset -f")
    outcome = binseq("verify", "a.ipynb", "b.ipynb", "./a.ipynb", "--json")
    ledger = json.loads(outcome.out)
    assert (outcome.status, ledger["format"], ledger["faults"], len(ledger["claims"])) == (0, 1, [], 2)
    assert ledger["claims"][0] == {
        "id": "a",
        "title": "A title",
        "notebook": "a.ipynb",
        "conclusion": "x^2 >= 0",
        "verdict": "holds",
        "basis": "argued",
        "steps": {"proved": 2},
        "confirmations": 0,
        "uses": ["b"],
        "witness": None,
        "severity": None,
        "corrected_by": None,
        "same_fault_as": None,
        "statement": "x^2 >= 0",
        "gaps": [{"claim": "b", "text": "x^2 >= 0 ()"}],
        "rests_on": [],
        "not_run": [],
        "faults": [],
    }


def tagged(tag):
    return new_code_cell("1 / 0", metadata={"tags": [tag]})


STORED = new_code_cell("pass", execution_count=2, outputs=[new_output("stream", text="holds, proved")])
BAD_DISPLAY = "class A:\n    def _repr_latex_(self): 1 / 0\nA()"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (['Claim("c", "refuted", "proved")'], "n.ipynb, cell 2, claim c: refuted: x^2 >= 0"),
        (['Claim("c")'], "n.ipynb, cell 2, claim c: it has no steps"),
        ([STORED], "n.ipynb: no cell makes a claim"),
        ([TRUE, new_markdown_cell("prose"), " ", "1 / 0"], "n.ipynb, cell 3: ZeroDivisionError"),
        ([TRUE, tagged("skip-execution")], "n.ipynb, cell 3: ZeroDivisionError"),
        ([TRUE, tagged("raises-exception")], "n.ipynb, cell 3: ZeroDivisionError"),
        ([TRUE, "%%capture\n1 / 0"], "n.ipynb, cell 3: ZeroDivisionError"),
        ([TRUE, BAD_DISPLAY], "n.ipynb, cell 3: a value could not be displayed"),
        ([TRUE, "raise SystemExit(0)"], "n.ipynb, cell 3: SystemExit"),
        ([TRUE, "import os; os._exit(0)"], "n.ipynb, cell 3: the kernel died"),
        ([TRUE, "RECORDS.append(None)"], "n.ipynb: its claims could not be collected"),
    ],
)
def test_a_fault_gives_status_1_and_names_its_cell(binseq, write, cells, message):
    write("n.ipynb", *cells)
    outcome = binseq("verify", "n.ipynb")
    assert outcome.status == 1
    assert message in outcome.err
    assert "holds" not in outcome.out


def test_claims_of_a_notebook_that_stopped_are_collected_but_bear_nothing(binseq, write):
    write("own/a.ipynb", TRUE, "1 / 0")
    write("own/deep/b.ipynb", 'Claim("b", "proved", uses=["true"])')
    write("own/.ipynb_checkpoints/a-checkpoint.ipynb", TRUE)
    ledger = json.loads(binseq("verify", "own", "--json").out)
    assert {claim["id"]: claim["verdict"] for claim in ledger["claims"]} == {"true": "undecided", "b": "undecided"}
    assert [(fault["notebook"], fault["cell"]) for fault in ledger["faults"]] == [
        ("own/a.ipynb", 3),
        ("own/deep/b.ipynb", 2),
    ]


def test_a_claim_next_door_is_not_run_and_a_mistyped_one_is_missing(binseq, write):
    write("a.ipynb", 'Claim("a", "proved", uses=["true"]); Claim("b", "proved", uses=["ture"])')
    write("next.ipynb", TRUE)
    outcome = binseq("verify", "a.ipynb")
    assert outcome.status == 1
    assert "not run: true" in outcome.out
    assert "claim b: it needs ture, which is missing" in outcome.err
    assert "claim a" not in outcome.err


def test_the_suite_runs_outside_its_package_and_its_guides_need_no_claim(binseq, suite, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    outcome = binseq("verify", "--json", "--require", "argued")
    assert outcome.status == 0
    assert [claim["notebook"] for claim in json.loads(outcome.out)["claims"]] == [
        "correlation/lemma_1",
        "density/lemma_1",
    ]
    assert sorted(tmp_path.rglob("*")) == before


def test_require_fails_on_a_dependency_that_was_not_run(binseq, suite):
    outcome = binseq("verify", "correlation/lemma_1", "--require", "instances")
    assert outcome.status == 1
    assert "it needs d.lemma, which was not run" in outcome.err


def test_the_kernel_is_this_python_in_the_notebooks_folder(binseq, write, monkeypatch, tmp_path):
    for home, name, text in [
        ("JUPYTER_PATH", "kernels/python3/kernel.json", json.dumps({"argv": ["no-such-python"], "display_name": "x"})),
        ("IPYTHONDIR", "profile_default/startup/a.py", "started = True"),
    ]:
        (tmp_path / home / name).parent.mkdir(parents=True)
        (tmp_path / home / name).write_text(text)
        monkeypatch.setenv(home, str(tmp_path / home))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    checks = f"assert (sys.prefix, os.environ['OPENBLAS_NUM_THREADS']) == ({sys.prefix!r}, '1')"
    path = write("own/n.ipynb", TRUE, "import os, sys, helper", checks, "assert 'started' not in dir()")
    path.with_name("helper.py").touch()
    outcome = binseq("verify", path)
    assert outcome.status == 0, outcome.err


@pytest.mark.skipif(os.name == "nt", reason="Jupyter has no IPC on Windows")
@pytest.mark.parametrize("temporary", ["short", "long" * 40], ids=["short", "long"])
def test_a_kernel_talks_through_private_sockets(binseq, write, monkeypatch, tmp_path, temporary):
    (tmp_path / temporary).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / temporary))
    checks = """
import os, ipykernel
connection = ipykernel.get_connection_info(unpack=True)
assert connection["transport"] == "ipc"
folder = os.path.dirname(connection["ip"])
assert os.stat(folder).st_mode & 0o077 == 0
open("sockets", "w").write(folder)
"""
    outcome = binseq("verify", write("n.ipynb", TRUE, checks))
    assert outcome.status == 0, outcome.err
    assert not Path(Path("sockets").read_text()).exists()


def test_outputs_that_never_arrive_fail_the_notebook(binseq, write, monkeypatch):
    monkeypatch.setattr("binseq_sym.suite.runner.kernels.OUTPUT_SECONDS", 2)
    # The kernel's last message for a cell says that it is idle.
    write("n.ipynb", TRUE, "get_ipython().kernel._publish_status = lambda *arguments, **options: None")
    outcome = binseq("verify", "n.ipynb")
    assert (outcome.status, "holds" in outcome.out) == (1, False)
    assert "n.ipynb, cell 3: its outputs had not all arrived" in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_leaves_no_kernel(write, tmp_path):
    for name in "abc":
        write(f"{name}.ipynb", "open('started', 'w').close()\nimport time; time.sleep(600)")
    # A job in the background, as in some CI, inherits a deaf ear to Ctrl-C.
    code = (
        "import signal as s; s.signal(s.SIGINT, s.default_int_handler); from binseq_sym.cli import main; exit(main())"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code, "verify", tmp_path], stderr=subprocess.PIPE, text=True
    ) as command:
        while not (tmp_path / "started").exists():
            assert command.poll() is None
            time.sleep(0.05)
        kernels = psutil.Process(command.pid).children()
        command.send_signal(signal.SIGINT)
        _, errors = command.communicate()
    assert kernels
    assert not any(kernel.is_running() for kernel in kernels)
    assert command.returncode == 130
    assert "Traceback" not in errors


def test_markdown_links_each_claim_to_its_notebook(binseq, write):
    write("paper.ipynb", 'Claim("mine", "proved", place="Lemma 2")')
    outcome = binseq("verify", "paper.ipynb", "--markdown")
    assert outcome.status == 0
    assert "| Lemma 2 | [`mine`](paper.ipynb) | A title | holds | proved |" in outcome.out
    assert binseq("verify", "paper.ipynb", "--markdown", "--json").status == 2


def test_a_copy_of_the_suite_verifies_until_its_overview_is_changed(binseq, suite, write):
    assert binseq("notebooks", "copy").status == 0
    assert binseq("verify", "copy").status == 0
    write("copy/00_overview.ipynb", "1 + 1")
    assert "no cell makes a claim" in binseq("verify", "copy/00_overview.ipynb").err
