"""The type of each column: the first that reads all of its cells, or else what is wrong."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Collection, Iterator
from typing import Any, TypeAlias

from ..._extras import require
from ..options import GAP_MARKS
from . import dates
from .faults import Cells, Fault, diagnose, doubt_in_dates, doubt_in_numbers
from .numbers import Notation, is_numeric, read_flags

pa, pc = require("pyarrow", "cli"), require("pyarrow.compute", "cli")

Kind: TypeAlias = str | Collection[str]
"""What a column is known to hold: "numbers", "times", "durations", or these labels."""


class ColumnReader:
    """Reads the columns of one file, and notes which marks of ``--missing`` it met."""

    def __init__(self, options: Namespace, *, has_types: bool) -> None:
        self.options = options
        self.notation = Notation(options.decimal or ".", options.thousands or "")
        if self.notation.decimal == self.notation.thousands:
            raise ValueError(
                f"--thousands must differ from --decimal; both are {self.notation.decimal!r}"
            )
        self.stated: list[str] = options.missing or []
        self.usual = [] if self.stated or has_types else GAP_MARKS
        self.sentinels = {mark: n for mark in self.stated if (n := self._number(mark)) is not None}
        self.unmatched = set(self.stated)

    def read(self, name: str, column: Any, kind: Kind | None) -> Any | Fault:
        if not isinstance(kind, str | None):
            return self.labels(column, [mark for mark in self.usual if mark not in kind])
        if column.type != pa.string():
            return self._without_sentinels(column, column)
        encoded = _trimmed(column).dictionary_encode()
        texts = self._without_gaps(encoded.dictionary, self.usual)
        if self.sentinels:
            texts = self._without_sentinels(texts, self.notation.read(texts))
        values = self._values(Cells(name, texts, encoded.indices), kind)
        return values if isinstance(values, Fault) else values.take(encoded.indices)

    def labels(self, column: Any, marks: Collection[str] = ()) -> Any:
        """As they are written."""
        if pa.types.is_nested(column.type):
            raise ValueError("--labels names a column that holds several values in each row")
        return self._without_gaps(_trimmed(column.cast(pa.string())), marks).dictionary_encode()

    def _values(self, cells: Cells, kind: str | None) -> Any | Fault:
        if cells.texts.null_count == len(cells.texts):
            return pa.nulls(len(cells.texts), pa.timestamp("us") if kind == "times" else "float64")
        partial = []
        for date_format in self.options.date_format if kind != "numbers" else []:
            partial.append(values := dates.read_as(cells.texts, date_format))
            if cells.are_read_by(values):
                return doubt_in_dates(cells, values, date_format) or values
            if cells.are_mostly(pc.is_valid(values)):
                kind = (
                    "times"  # Or one impossible date would make numbers of 20240131 and the rest.
                )
        for values in self._plain_readings(cells.texts, kind):
            if cells.are_read_by(values):
                is_new = kind is None and is_numeric(values)
                return (is_new and doubt_in_numbers(cells, values, self.options.decimal)) or values
            partial.append(values)
        return diagnose(cells, partial, kind, self.notation) or cells.texts

    def _plain_readings(self, texts: Any, kind: str | None) -> Iterator[Any]:
        if kind != "times":
            yield self.notation.read(texts)
            yield read_flags(texts)
        if kind != "numbers":
            yield from dates.read_plain(texts)

    def _number(self, mark: str) -> float | None:
        """As the file spells numbers, or with either decimal mark."""
        for notation in (self.notation, Notation("."), Notation(",")):
            if (number := notation.read(pa.array([mark.strip()]))[0].as_py()) is not None:
                return float(number)
        return None

    def _without_gaps(self, texts: Any, marks: Collection[str]) -> Any:
        self.unmatched -= {m for m in self.unmatched if pc.index(texts, m.strip()).as_py() >= 0}
        gaps = pa.array(["", *marks, *map(str.strip, self.stated)])
        return pc.if_else(pc.is_in(texts, gaps), None, texts)

    def _without_sentinels(self, column: Any, numbers: Any) -> Any:
        """With a gap wherever the numbers have one that ``--missing`` names."""
        for mark, number in self.sentinels.items() if is_numeric(numbers) else []:
            # In single precision, -999.9 equals its mark only if that is rounded too.
            kind = numbers.type if numbers.type == pa.float32() else pa.float64()
            equal = pc.equal(numbers.cast(kind, safe=False), pa.scalar(number, kind))
            if pc.any(equal).as_py():
                self.unmatched.discard(mark)
                column = pc.if_else(equal.fill_null(False), None, column)
        return column


def _trimmed(column: Any) -> Any:
    """Exports of fixed width pad with spaces, or with zero bytes."""
    return pc.utf8_trim_whitespace(pc.utf8_rtrim(column.combine_chunks(), "\0"))
