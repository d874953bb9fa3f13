"""Running notebooks, each in a fresh kernel of this Python, as many at once as there are cores."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from binseq_sym.blas import ONE_THREAD
from binseq_sym.proof.claims.record import Record
from binseq_sym.suite.runner import catalogue, collect
from binseq_sym.suite.runner.notebook import Notebook

OUTPUT_SECONDS = 120
"""How long a cell's outputs may take to arrive once it has finished. An error could be among any that are lost."""
_LONGEST_SOCKET_FOLDER = 90  # bytes. macOS allows 103 for a socket's whole path
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass
class Run:
    """What running one notebook gave: the records of its claims, and its outputs."""

    notebook: Notebook
    records: list[Record] = field(default_factory=list)
    stop: tuple[int | None, str] | None = None  # the cell at which it stopped short, and why
    outputs: list[list[NotebookNode]] = field(default_factory=list)  # of each of `notebook.cells`, if all ran


def run_all(
    notebooks: Sequence[Notebook], advance: Callable[[int], None] = lambda cells: None, for_print: bool = False
) -> list[Run]:
    """Run notebooks, each in a fresh kernel.

    Parameters
    ----------
    notebooks : sequence of Notebook
        What to run.
    advance : callable
        Called with the number of cells that have just finished, or been skipped after an error.
    for_print : bool
        Whether each figure among the outputs should come as a PDF and a sharp PNG.

    Returns
    -------
    list of Run
        In the order given. A notebook's error is recorded in its run, and not raised.
    """

    async def gather() -> list[Run]:
        cores = asyncio.Semaphore(
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )

        async def in_turn(notebook: Notebook) -> Run:
            async with cores:
                with TemporaryDirectory(prefix="binseq-", ignore_cleanup_errors=True) as scratch:
                    return await _run(notebook, Path(scratch), advance, for_print)

        # On Ctrl-C the group cancels each task and waits for it, so each gets to kill its kernel.
        async with asyncio.TaskGroup() as group:
            # The longest go first, so that no core is left idle at the end.
            turns = sorted(range(len(notebooks)), key=lambda place: -sum(map(len, notebooks[place].cells)))
            tasks = {place: group.create_task(in_turn(notebooks[place])) for place in turns}
        return [tasks[place].result() for place in range(len(notebooks))]

    return asyncio.run(gather())


async def _run(notebook: Notebook, scratch: Path, advance: Callable[[int], None], for_print: bool) -> Run:
    run = Run(notebook)
    saved = scratch / "records.json"
    number = None
    try:
        if notebook.in_suite and (index := catalogue.suite_index()).exists():
            shutil.copyfile(index, scratch / index.name)  # so that no index above the scratch folder is nearer
        async with _kernel(scratch if notebook.in_suite else notebook.path.parent, scratch) as client:
            if for_print:
                await _execute(client, collect.PRINT_FIGURES, numbered=False)
                client.nb.cells.clear()
            for number, source in enumerate(notebook.cells, 1):
                if error := await _execute(client, source):
                    run.stop = (number, error)
                    break
                advance(1)
            run.outputs = [cell.outputs for cell in client.nb.cells]
            error = await _execute(client, collect.request(saved))
            if error or not saved.exists():
                run.stop = run.stop or (None, f"its claims could not be collected: {error}")
            else:
                run.records = collect.load(saved)
    except DeadKernelError:
        run.stop = run.stop or (number, "the kernel died")
    except CellTimeoutError:
        run.stop = run.stop or (number, f"its outputs had not all arrived after {OUTPUT_SECONDS} seconds")
    except (RuntimeError, OSError) as error:
        run.stop = run.stop or (number, f"the kernel failed: {error}")
    if run.stop:
        advance(len(notebook.cells) - (number or 1) + 1)
    return run


@asynccontextmanager
async def _kernel(folder: Path, scratch: Path) -> AsyncIterator[NotebookClient]:
    """Start a kernel, and kill it at the end. nbclient's `setup_kernel` would take over Ctrl-C for this one alone."""
    # An empty IPYTHONDIR keeps the user's start-up files out, and the inline back end opens no window.
    own = {"IPYTHONDIR": str(scratch / ".ipython"), "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    own["PYTHONHASHSEED"] = os.environ.get("PYTHONHASHSEED", "0")  # so that each run finds the same proofs
    with _transport(scratch) as transport:
        # With no folder to search, the native name can only mean ipykernel in sys.executable.
        specs = KernelSpecManager(kernel_dirs=[])
        manager = AsyncKernelManager(kernel_name=NATIVE_KERNEL_NAME, kernel_spec_manager=specs, **transport)
        client = NotebookClient(
            new_notebook(), km=manager, record_timing=False, iopub_timeout=OUTPUT_SECONDS, raise_on_iopub_timeout=True
        )
        try:
            environment = os.environ | ONE_THREAD | own
            await client.async_start_new_kernel(cwd=str(folder), env=environment, stdout=DEVNULL, stderr=DEVNULL)
            await client.async_start_new_kernel_client()
            yield client
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


@contextmanager
def _transport(scratch: Path) -> Iterator[dict[str, str]]:
    """The manager's options for sockets in a folder that only this user can open. Jupyter has none on Windows."""
    if sys.platform == "win32":
        yield {"transport": "tcp", "ip": "127.0.0.1"}
        return
    # A cluster's scheduler often sets a TMPDIR that is too long for a socket.
    parent = scratch.parent if len(bytes(scratch)) <= _LONGEST_SOCKET_FOLDER else "/tmp"
    with TemporaryDirectory(prefix="binseq-", dir=parent) as folder:
        yield {"transport": "ipc", "ip": str(Path(folder, "kernel"))}


async def _execute(client: NotebookClient, source: str, numbered: bool = True) -> str | None:
    """Run the source as a new cell with no tags. The error that it ends in, if any."""
    cell = new_code_cell(source)
    client.nb.cells.append(cell)
    try:
        await client.async_execute_cell(cell, len(client.nb.cells) - 1, store_history=numbered)
    except CellExecutionError as error:
        return _described(error.ename, error.evalue)
    except DeadKernelError:
        task = asyncio.current_task()
        if task and task.cancelling():  # nbclient reports a cancellation as a death
            raise asyncio.CancelledError from None
        raise
    # An error under %%capture is shown, but does not fail its cell.
    return next((_described(out.ename, out.evalue) for out in cell.outputs if out.output_type == "error"), None)


def _described(kind: str, message: str) -> str:
    if kind == "NoneType":  # IPython loses the name of an error in a `_repr_*_` method
        return "a value could not be displayed"
    return f"{kind}: {_COLOUR.sub('', message)}" if message else kind
