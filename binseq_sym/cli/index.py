"""`binseq index`."""

from binseq_sym.cli.verify import Targets


def index(targets: Targets = None) -> None:
    """Write the statements that notebooks take from each other.

    They go to statements.json, in the notebooks' folder or in the nearest above it that has one. Naming only some of
    the notebooks updates their entries, and adds those that they lack.
    """
    from binseq_sym.cli import terminal
    from binseq_sym.suite.runner.catalogue import declared_elsewhere, select
    from binseq_sym.suite.runner.index import update
    from binseq_sym.suite.runner.report import build_report

    path, changed, runs = update(select(targets or []), terminal.run_with_progress)
    print(f"{path}: changed {', '.join(changed)}" if changed else f"{path}: no change")
    report = build_report(runs, declared_elsewhere([run.notebook for run in runs]))
    terminal.stop_on_faults(report, "Not verified. The entries of claims that failed were left as they were.")
