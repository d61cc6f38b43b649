"""Delimited text, split into cells by DuckDB, which is told the whole dialect."""

from __future__ import annotations

import csv
import glob
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..._extras import require
from .database import QueryError, scan
from .header import Record, check_header

pa, pc = require("pyarrow", "cli"), require("pyarrow.compute", "cli")

STANDARD = {"delimiter": ",", "quote": '"', "escape": None}
"""The options for what Python's `csv` writes."""

# Where two split the lines alike, the earlier wins: in "1,5;2,5" the commas are decimal marks.
_DELIMITERS = "\t;|,"
_BLANK = re.compile(rf"[\s\x00\x1a{_DELIMITERS}]*")
_HEAD = 200  # The lines that show the delimiter and the header: far more than any title has.
_LONGEST_LINE = 2**24  # In bytes. DuckDB's buffers grow with it.


class _Dialect(NamedTuple):
    delim: str
    quote: str
    escape: str


def table_lines(lines: Iterable[str], skip: int) -> Iterator[str]:
    """Lines that are no part of the table are emptied, so that the rest keep their numbers."""
    for number, line in enumerate(lines):
        yield "\n" if number < skip or _BLANK.fullmatch(line) else line


def split(copy: Path, options: Namespace) -> Any:
    """A table of text, without its empty rows. A column with no name has the name ""."""
    dialect = _dialect(copy, options)
    head = list(islice(_records(copy, dialect), _HEAD))
    if not head:
        raise ValueError("it is empty" + " below the lines that --skip names" * (options.skip > 0))
    if options.quote is None and head[0].fields[0][:1] == head[0].fields[-1][-1:] == "'":
        raise ValueError('its first line is in single quotes; set --quote "\'"')
    if options.header is None:
        check_header(head, options.missing or [])
    table = _cells(copy, dialect, len(head[0].fields))
    if options.quote is None and table.num_columns > 1:
        _check_stray_quotes(table, dialect)
    if all(column.null_count for column in table.columns):
        table = table.filter(reduce(pc.or_, map(pc.is_valid, table.columns)))
    if options.header is False:
        return table.rename_columns([""] * table.num_columns)
    return table.slice(1).rename_columns([column[0].as_py() or "" for column in table.columns])


def _dialect(copy: Path, options: Namespace) -> _Dialect:
    """DuckDB's own choice would take apostrophes for quotes, and the most fields for the best."""

    def lines_split_alike(dialect: _Dialect) -> int:
        widths = Counter(len(each.fields) for each in islice(_records(copy, dialect), _HEAD))
        return max((count for width, count in widths.items() if width > 1), default=0)

    quote = '"' if options.quote is None else options.quote
    marks = options.delimiter or _DELIMITERS
    dialects = [_Dialect(mark, quote, options.escape or quote) for mark in marks]
    return max(dialects, key=lines_split_alike)


def _records(copy: Path, dialect: _Dialect, *, strict: bool = False) -> Iterator[Record]:
    """Python's reading of the lines. It is slower than DuckDB's, but it knows their numbers."""
    csv.field_size_limit(_LONGEST_LINE)
    with copy.open(encoding="utf-8") as file:
        reader = csv.reader(
            file,
            delimiter=dialect.delim,
            quotechar=dialect.quote or None,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            escapechar=None if dialect.escape == dialect.quote else dialect.escape,
            skipinitialspace=dialect.delim != " ",
            strict=strict,
        )
        line = 1
        try:
            for fields in reader:
                if any(fields):
                    yield Record(line, [field.strip() for field in fields])
                line = reader.line_num + 1
        except csv.Error:
            raise ValueError(
                f"the quotes in line {line} do not enclose a whole field; mend that line, or set "
                "--delimiter, or --quote '' if quotes are plain text, or --escape to their escape"
            ) from None


def _cells(copy: Path, dialect: _Dialect, width: int) -> Any:
    try:
        return scan(
            "read_csv",
            glob.escape(str(copy)),
            auto_detect=False,
            header=False,
            columns={f"column{j}": "VARCHAR" for j in range(width)},
            max_line_size=_LONGEST_LINE,
            **dialect._asdict(),
        )
    except QueryError:
        _check_widths(_records(copy, dialect, strict=True), dialect)
        raise


def _check_widths(records: Iterator[Record], dialect: _Dialect) -> None:
    first = next(records)
    width = len(first.fields)
    for line, fields in records:
        if len(fields) < width or any(fields[width:]):
            raise ValueError(
                f"line {line}, {dialect.delim.join(fields)[:40]!r}, has {len(fields)} "
                f"field{'s' * (len(fields) > 1)} and line {first.line} has {width}; mend or "
                "remove it, or set --delimiter, or --skip for lines above the header"
            )


def _check_stray_quotes(table: Any, dialect: _Dialect) -> None:
    """Two ditto marks in a column, say, make one cell of all the lines between them."""
    for column in table.columns:
        texts = column.filter(pc.match_substring(column, "\n")).to_pylist()
        if texts and all(
            text.count(dialect.delim) == (table.num_columns - 1) * len(re.findall("\n+", text))
            for text in texts
        ):
            raise ValueError(
                f"a quote before {texts[0][:40]!r} makes one cell of several lines; set --quote '' "
                "if quotes are plain text, or --quote '\"' if that is meant"
            )
