"""The `binseq` command: one thin module for each subcommand, which imports what it needs only when it runs."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import binseq_sym
from binseq_sym.blas import ONE_THREAD
from binseq_sym.cli import audit, check, density, derive, estimate, export, index, likelihood, notebooks, verify

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (
    verify.verify,
    audit.audit,
    index.index,
    export.export,
    notebooks.notebooks,
    likelihood.likelihood,
    derive.derive,
    estimate.estimate,
    density.density,
):
    app.command()(_command)
# What looks like an unknown option is a statement that starts with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(check.check)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"binseq {binseq_sym.__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _binseq(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Check derivations by machine: those of two papers on binary sequences, or your own.

    Exit status: 0 when all is as stated, 1 when not, 2 for bad input.
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a `binseq` command in this process.

    Parameters
    ----------
    arguments : sequence of str, optional
        What would follow `binseq` on the command line. By default, `sys.argv[1:]`.

    Returns
    -------
    int
        The exit status: 0 when all is as stated, 1 when not, 2 for bad input.
    """
    if arguments is None:  # the process is ours, and has not yet loaded numpy
        os.environ.update(ONE_THREAD | os.environ)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no Greek
    try:
        return app(args=arguments, prog_name="binseq", standalone_mode=False) or 0
    except typer.TyperException as error:
        cause = error.format_message()
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ValueError as error:
        cause = str(error)
    print("binseq:", *cause.split(), file=sys.stderr)
    return 2
