import io
import sys

import pytest

from binseq_sym.progress import show_progress


def test_a_log_gets_a_line_for_each_tenth(capsys):
    with show_progress("Adding", 1000) as update:
        for done in range(1000):
            update(done)
    lines = [f"Adding: {100 * tenth:,} of 1,000 ({10 * tenth}%)\n" for tenth in range(11)]
    assert capsys.readouterr() == ("", "".join(lines))


def test_quick_work_shows_nothing(capsys):
    with show_progress("Adding", delay=600) as update:
        update(0.5)
    assert capsys.readouterr() == ("", "")


def test_a_terminal_gets_one_line_and_its_cursor_back_after_a_failure(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with pytest.raises(ZeroDivisionError), show_progress("[red]Adding") as update:
        update(0.5)
        update(1 / 0)
    shown = terminal.getvalue()
    assert ("[red]Adding: 50%" in shown, "100%" in shown, shown.count("\n")) == (True, False, 1)
    assert shown.count("\x1b[?25l") == shown.count("\x1b[?25h")
