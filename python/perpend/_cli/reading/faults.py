"""Why a column cannot be read: the cell to blame, and the remedy."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._extras import require
from ..._input import accidental_forms
from . import dates
from .numbers import NOTATIONS, Notation, dots_may_group, matches

pa, pc = require("pyarrow", "cli"), require("pyarrow.compute", "cli")

_ROWS_READ = 10_000  # Enough to tell what most of a column is.
_REMEDIES = {
    "dates or times": "set --date-format to its spelling, in codes such as '%d/%m/%Y %H:%M'",
    "vectors": "give each entry a column of its own",
}
# Categories are few. More numbers than this are measurements, however many cells say "unknown".
_MOST_CODES = 20


class Fault(NamedTuple):
    message: str
    of_spelling: bool = False
    """Whether the file spells numbers or dates in a way that one option would read."""

    def __str__(self) -> str:
        return self.message


class Cells(NamedTuple):
    """A column of text."""

    name: str
    texts: Any
    """Each once, in the order of their first rows, with nulls for the gaps."""
    rows: Any
    """For each row, the number of its text."""

    def share(self, which: Any) -> float:
        """Of the rows that are not gaps."""
        filled = pc.is_valid(self.texts).take(self.rows)
        return float((pc.sum(which.take(self.rows)).as_py() or 0) / pc.sum(filled).as_py())

    def are_read_by(self, values: Any) -> bool:
        return bool(values.null_count == self.texts.null_count)

    def are_mostly(self, which: Any) -> bool:
        distinct = pc.sum(which).as_py() or 0
        return self.share(which) > 0.5 or distinct > max(_MOST_CODES, len(self.texts) / 2)

    def unread(self, values: Any) -> Any:
        return pc.and_(pc.is_valid(self.texts), pc.is_null(values))

    def first(self, which: Any) -> str:
        return str(self.texts.filter(which)[0].as_py())

    def fault(self, which: Any, cause: str, remedy: str, *, of_spelling: bool = False) -> Fault:
        row, *more = pc.indices_nonzero(which.take(self.rows)).to_numpy() + 1
        others = f" (and {len(more):,} more like it)" * bool(more)
        return Fault(
            f"column {self.name!r} has {self.first(which)[:40]!r} in data row {row:,}{others}, "
            f"{cause}: {remedy}; or name the column in --labels, or leave it out",
            of_spelling,
        )


def doubt_in_dates(cells: Cells, values: Any, date_format: str) -> Fault | None:
    """Every cell was read, but perhaps not as it was meant."""
    if not dates.century_is_lost(values, date_format):
        return None
    latest = pc.equal(values, pc.max(values))
    return cells.fault(latest, "whose century is in doubt", "write the years in full")


def doubt_in_numbers(cells: Cells, values: Any, decimal: str | None) -> Fault | None:
    """Every cell was read, but perhaps not as it was meant."""
    whole = pc.if_else(pc.ascii_is_decimal(cells.texts), cells.texts, None)
    if pc.any(padded := matches(whole, r"0\d+")).as_py():
        return cells.fault(padded, "which may be a code", "if it is not, remove the leading zeros")
    if pc.any(infinite := pc.is_inf(values.cast(pa.float64(), safe=False))).as_py():
        return cells.fault(infinite, "which is infinite", _remedy(cells.first(infinite)))
    if decimal is None and dots_may_group(cells.texts):
        dotted = pc.match_substring(cells.texts, ".")
        remedy = f"set {Notation(',', '.')} if it does, or else {Notation()}"
        return cells.fault(dotted, "whose dot may group digits", remedy, of_spelling=True)
    return None


def diagnose(
    cells: Cells, readings: Sequence[Any], kind: str | None, notation: Notation
) -> Fault | None:
    """No reading took every cell. That is no fault if the column holds labels."""
    nothing = pa.nulls(len(cells.texts))
    best = max([nothing, *readings], key=lambda values: cells.share(pc.is_valid(values)))
    if kind != "times" and (fault := _other_notation(cells, best, notation)):
        return fault
    if kind != "numbers" and (fault := _other_dates(cells, best)):
        return fault
    odd = cells.unread(best)
    if kind or (best.type != "bool" and cells.are_mostly(pc.is_valid(best))):
        is_time = kind == "times" or pa.types.is_temporal(best.type)
        cause = "which is not " + ("a date or time like the others" if is_time else "a number")
        return cells.fault(odd, cause, _remedy(cells.first(odd)))
    return _accidental_labels(cells, odd)


def _accidental_labels(cells: Cells, odd: Any) -> Fault | None:
    """The library would refuse these too, but could name neither the file's row nor an option."""
    forms = accidental_forms(
        Counter(cells.texts.take(cells.rows[:_ROWS_READ]).drop_null().to_pylist())
    )
    alike = pc.and_(pc.is_in(cells.texts, pa.array(forms, pa.string())), odd)
    if not pc.any(alike).as_py():
        return None
    form = forms[cells.first(alike)]
    remedy = _REMEDIES.get(form, "save it as plain numbers, without units or symbols")
    return cells.fault(alike, f"in text that is mostly {form}", remedy)


def _remedy(text: str) -> str:
    if any(map(str.isdigit, text)) and not text.startswith("#"):  # Not a spreadsheet's #DIV/0!
        return "correct it"
    return (
        f"if it marks a gap, add --missing={shlex.quote(text[:40])}; if its line is a title, a "
        "header or a total, remove it"
    )


def _other_notation(cells: Cells, best: Any, used: Notation) -> Fault | None:
    """One that reads every cell with a digit. In 1,234 the comma can be either mark."""
    with_digits = pc.fill_null(pc.match_substring_regex(cells.texts, r"\d"), False)
    odd = pc.and_(with_digits, cells.unread(best))
    if not pc.any(odd).as_py() or not cells.are_mostly(with_digits):
        return None
    texts = cells.texts.filter(with_digits)
    fitting = [each for each in NOTATIONS if each != used and not each.read(texts).null_count]
    distinct = {tuple(each.read(texts).to_pylist()): each for each in reversed(fitting)}
    if not distinct:
        return None
    remedy = "set " + " or ".join(map(str, sorted(distinct.values(), key=NOTATIONS.index)))
    return cells.fault(odd, "a number in another notation", remedy, of_spelling=True)


def _other_dates(cells: Cells, best: Any) -> Fault | None:
    alike = matches(cells.texts, dates.DATE_LIKE)
    odd = pc.and_(alike, cells.unread(best))
    if not pc.any(odd).as_py() or not cells.are_mostly(alike):
        return None
    if formats := dates.better_formats(cells.texts, best):
        remedy = "set --date-format " + " or ".join(map(repr, formats))
        return cells.fault(odd, "which looks like a date", remedy, of_spelling=True)
    # Without a time of day, 1.20.30 may as well be the number of a version.
    if cells.are_mostly(pc.and_(odd, pc.match_substring(cells.texts, ":"))):
        return cells.fault(odd, "which looks like a date", _REMEDIES["dates or times"])
    return None
