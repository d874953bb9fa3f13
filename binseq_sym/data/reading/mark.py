"""Capture histories in the format of the program MARK: `/* a comment */ 0010 17;`."""

import io
import re
from functools import partial

from binseq_sym.data.reading.table import Table

_STATEMENT = re.compile(r"^[ \t]*(/\*.*\*/[ \t]*)?[01]{2,}([ \t]+-?[\d.]+)+[ \t]*;[ \t]*(/\*.*)?$", re.MULTILINE)
_COMMENT = re.compile(r"/\*.*?(\*/|\Z)|^[ \t]*(glabel|proc|title)\b[^;]*", re.DOTALL | re.MULTILINE | re.IGNORECASE)


def from_mark(table: Table) -> Table | None:
    """The histories and their numbers as a plain table, line for line, or None if the file is not MARK's."""
    with table.open() as file:
        if not _STATEMENT.search(text := file.read(2**16)):
            return None
        text += file.read()
    text = _COMMENT.sub(lambda match: " " + "\n" * match[0].count("\n"), text)
    if several := re.search(r";.*\d", text):
        raise table.fault(text.count("\n", 0, several.start()), "give each history a line of its own")
    # A negative count is of animals that were not released again. Their history stands.
    lines = (",".join(line.replace(";", " ").replace("-", "").split()) for line in text.split("\n"))
    return Table(table.path, table.sheet, partial(io.StringIO, "\n".join(lines)))
