"""A file of any format, as an Arrow table. What the format gives no type stays text."""

from __future__ import annotations

import bz2
import csv
import glob
import gzip
import lzma
import re
import zlib
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..._extras import require
from . import delimited
from .database import scan

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ARCHIVES = (".zip", ".zst", ".7z", ".tar", ".tgz")
_PARQUET = (".parquet", ".pq")
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _suffix(path: Path) -> str:
    return (Path(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()


def has_types(path: Path) -> bool:
    """Whether its format names the columns and tells a gap from a text."""
    return path.is_dir() or _suffix(path) in _PARQUET + _JSON


def load(path: Path, options: Namespace) -> Any:
    """A `ValueError` gives the cause, but not the path."""
    path.stat()  # Each library has words of its own for a file that is not there.
    suffix = _suffix(path)
    if path.is_dir():
        return _partitions(path)
    if suffix in _PARQUET:
        return scan("read_parquet", glob.escape(str(path.resolve())))
    if suffix in _ARCHIVES:
        raise ValueError("it is an archive; unpack it first")
    if suffix in _WORKBOOKS:
        lines, options = _sheet(path, options), Namespace(**vars(options) | delimited.STANDARD)
    else:
        lines = _decoded(path, options.encoding)
    if suffix in _JSON:
        with _copied(lines) as copy:
            return _json(copy, options)
    with _copied(delimited.table_lines(lines, options.skip)) as copy:
        return delimited.split(copy, options)


def _decoded(path: Path, encoding: str) -> Iterator[str]:
    """Python decodes it: DuckDB lacks cp1252, and misses a quote after a byte-order mark."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding=encoding) as file:
            first = file.readline()
            if re.match(r"(.\0){2}|(\0.){2}", first):  # UTF-16 without its byte-order mark.
                raise UnicodeError
            yield first.removeprefix("\ufeff")
            yield from file
    except LookupError:
        raise ValueError(f"no text encoding is named {encoding!r}; check --encoding") from None
    except UnicodeError:
        raise ValueError(
            f"it is not {encoding} text; set --encoding, such as cp1252 or utf-16, or, if it is "
            "compressed or a workbook, end its name in .gz or .xlsx"
        ) from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        if getattr(
            error, "errno", None
        ):  # The system's fault; those of gzip and bz2 have no number.
            raise
        raise ValueError(f"it does not unpack: {error}") from None


@contextmanager
def _copied(lines: Iterable[str]) -> Iterator[Path]:
    """A file in UTF-8 that can be read twice, as a pipe cannot."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        with copy.open(
            "w", encoding="utf-8"
        ) as file:  # Windows lets nobody else in until it closes.
            file.writelines(lines)
        yield copy


def _partitions(folder: Path) -> Any:
    """Names are relative, or DuckDB would take columns from the folders above this one too."""
    with chdir(folder):
        parts = [
            glob.escape(f"./{name}")
            for name in sorted(glob.glob("**/*", recursive=True))
            if name.lower().endswith(_PARQUET) and "/_" not in f"/{name}" and Path(name).is_file()
        ]
        if not parts:
            raise ValueError("it is a folder with no .parquet file")
        return scan(
            "read_parquet",
            parts,
            hive_partitioning=True,
            hive_types_autocast=False,
            union_by_name=True,
        )


def _json(copy: Path, options: Namespace) -> Any:
    """DuckDB only finds the keys and the nested values: it would guess what 26/12/22 means."""
    source = glob.escape(str(copy))
    every_key = {"sample_size": -1, "field_appearance_threshold": 0, "map_inference_threshold": -1}
    types = {}
    for column in scan("read_json", source, "DESCRIBE FROM", **every_key).to_pylist():
        kind = column["column_type"]
        # JSON's own numbers have a decimal point, whatever its texts have.
        is_kept = kind.endswith(("]", ")")) or (kind, options.decimal) == ("DOUBLE", ",")
        types[column["column_name"]] = kind if is_kept else "VARCHAR"
    return scan("read_json", source, columns=types, records="true")


def _sheet(path: Path, options: Namespace) -> Iterator[str]:
    """A workbook's sheet as CSV, since people lay tables out alike in both."""
    calamine = require("python_calamine", "cli")
    try:
        with calamine.CalamineWorkbook.from_path(path) as book:
            rows = _rows(book, options.sheet)
    except calamine.CalamineError as error:
        raise ValueError(f"it is not a workbook that can be opened: {error}") from None
    for row in rows:
        line = StringIO()
        csv.writer(line, lineterminator="\n").writerow(_written(cell, options) for cell in row)
        yield line.getvalue()


def _rows(book: Any, chosen: str | None) -> Any:
    """Those of the chosen sheet, or else of the only one that is not empty."""
    if chosen not in (None, *book.sheet_names):
        raise ValueError(f"it has no sheet {chosen!r}; --sheet can be {book.sheet_names}")
    names = [chosen] if chosen else book.sheet_names
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    filled = {sheet.name: sheet for sheet in sheets if sheet.height}
    if len(filled) > 1:
        raise ValueError(f"it has the sheets {list(filled)}; choose one with --sheet")
    return filled.popitem()[1].to_python(skip_empty_area=False) if filled else []


def _written(cell: Any, options: Namespace) -> str:
    """A workbook has only floats, so 7.0 is written as the 7 that was typed."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", options.decimal or ".")
    if hasattr(cell, "total_seconds"):
        return _written(cell.total_seconds(), options)
    return str(cell)
