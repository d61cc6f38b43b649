"""Numbers from text. Where a text is not one, the result has a null."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any, NamedTuple

from ..._extras import require

pa, pc = require("pyarrow", "cli"), require("pyarrow.compute", "cli")

_TRUE, _FALSE = "true|yes", "false|no"
_FIRST_FEW = 100


def matches(texts: Any, pattern: str) -> Any:
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def all_match(texts: Any, pattern: str) -> bool:
    """Patterns are slow, and the first few texts usually settle it."""
    if pc.all(matches(texts[:_FIRST_FEW], pattern)).as_py() is False:
        return False
    return bool(pc.all(matches(texts, pattern)).as_py())


def matching(texts: Any, pattern: str) -> Any:
    """The texts, with a null for each that does not match."""
    return pc.if_else(matches(texts, pattern), texts, None)


def is_numeric(column: Any) -> bool:
    tests = pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
    return any(test(column.type) for test in tests)


def _plain_fractions(texts: Any) -> Any | None:
    """Arrow's own reading, which is far quicker, if all are finite numbers and not all whole."""
    with suppress(pa.ArrowInvalid):
        texts[:_FIRST_FEW].cast(pa.float64())  # It would go on through a whole column of words.
        values = texts.cast(pa.float64())
        has_fraction = pc.any(pc.not_equal(values, pc.floor(values))).as_py()
        if has_fraction and pc.all(pc.is_finite(values)).as_py():
            return values
    return None


class Notation(NamedTuple):
    decimal: str = "."
    thousands: str = ""

    def read(self, texts: Any) -> Any:
        """Whole numbers keep all their digits, up to 38."""
        if self == Notation() and (fractions := _plain_fractions(texts)) is not None:
            return fractions
        # Spreadsheets group digits with several kinds of space, and in India also by twos.
        group = {" ": r"\p{Zs}", "'": "['\u2019]"}.get(self.thousands, re.escape(self.thousands))
        grouped = rf"|[1-9]\d?\d?({group}\d\d\d?)*{group}\d\d\d" * bool(group)
        point = re.escape(self.decimal)
        digits = rf"((\d+{grouped})({point}\d*)?|{point}\d+)(e[-+]?\d+)?"
        plain = matching(texts, f"(?i)[-+\u2212]?({digits}|inf|infinity|nan)")
        if group:
            plain = pc.replace_substring_regex(plain, group, "")
        for old, new in [(self.decimal, "."), ("\u2212", "-")]:
            plain = pc.replace_substring(plain, old, new)
        plain = pc.utf8_ltrim(plain, "+")
        if all_match(plain, r"-?\d{1,38}"):
            with suppress(pa.ArrowInvalid):
                return plain.cast(pa.int64())
            return plain.cast(pa.decimal128(38))
        return plain.cast(pa.float64())

    def __str__(self) -> str:
        """The options that choose it."""
        mark = self.thousands if self.thousands in ",." else f'"{self.thousands}"'
        options = ["--decimal=,"] * (self.decimal == ",") + [f"--thousands={mark}"] * bool(mark)
        return " ".join(options) or "--decimal=."


NOTATIONS = [
    Notation(decimal, thousands)
    for thousands in ["", ",", ".", " ", "'"]
    for decimal in ".,"
    if decimal != thousands
]
"""Those in common use, the plainest first."""


def read_flags(texts: Any) -> Any:
    return matches(matching(texts, f"(?i){_TRUE}|{_FALSE}"), f"(?i){_TRUE}")


def dots_may_group(texts: Any) -> bool:
    """As in 987 and 1.234. Decimals would have three places always, or sometimes one or two."""
    dotted, bare, large = r"-?[1-9]\d?\d?\.\d\d\d", r"-?\d\d?\d?", r"-?\d\d\d"
    return all_match(texts, f"{dotted}|{bare}") and all(
        pc.any(matches(texts, pattern)).as_py() for pattern in (dotted, large)
    )
