"""The values that cells are read as."""

import csv
import datetime as dt
import shlex
from argparse import ArgumentParser
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perpend as pp
from perpend._cli import files
from perpend._cli.options import add_file_options


def parsed(words=""):
    add_file_options(parser := ArgumentParser())
    return parser.parse_args(shlex.split(words))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """The values of a column with the given cells."""
    path = tmp_path_factory.mktemp("columns") / "t.csv"

    def call(cells, options="", like=None):
        with path.open("w", encoding="utf-8") as file:
            csv.writer(file).writerows([["k", "v"], *((f"r{k}", v) for k, v in enumerate(cells))])
        file = files.read(path, parsed(f"--header {options}"), like=like and {"v": like})
        return file.select(["v"])["v"].to_pylist()

    return call


def at(*parts, **zone):
    return dt.datetime(*parts, **zone)


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["+24", "-3", "NA"], "", [24, -3, None]),
        ([".5", "5.", "1E3"], "", [0.5, 5, 1000]),
        ([*range(150), "+2.5e-1", "NA"], "", [*range(150), 0.25, None]),
        ([*["1.5"] * 150, "\u22122.5"], "", [*[1.5] * 150, -2.5]),
        ([2**53 + 1, ""], "", [2**53 + 1, None]),
        ([10**20 + 1, 10**20], "", [Decimal(10**20 + 1), Decimal(10**20)]),
        (["12,34,567", "1"], "--thousands=,", [1234567, 1]),
        (["1\u202f234,5", "1\xa0234"], "--decimal=, --thousands=' '", [1234.5, 1234]),
        (["1.234", "987"], "--decimal=.", [1.234, 987]),
        (["TRUE", "false", "Yes"], "", [True, False, True]),
        (["3.1", "3.10", "NA", 10**20, ""], "--labels v", ["3.1", "3.10", "NA", f"{10**20}", None]),
        (["NA", "?"], "--labels v --missing ?", ["NA", None]),
        (["-200", "-200,0", "-2e2", "1,5"], "--decimal=, --missing=-200", [None] * 3 + [1.5]),
        (["-200", "-200.00", "1.5"], "--missing=-200,0", [None, None, 1.5]),
        (["-1.0", "2024-01-31"], "--missing=-1", [None, at(2024, 1, 31)]),
        (["0001-01-01", "2024-1-5T9:30"], "", [at(1, 1, 1), at(2024, 1, 5, 9, 30)]),
        (["2024-03-31 02:30 +0200"], "", [at(2024, 3, 31, 0, 30, tzinfo=dt.UTC)]),
        (["2024-03", "2023-12"], "", [at(2024, 3, 1), at(2023, 12, 1)]),
        (["9:05", "23:10:01"], "", [dt.time(9, 5), dt.time(23, 10, 1)]),
        (["11:10 PM"], "", [at(1900, 1, 1, 23, 10)]),
        (["26/12/22 10:11:12"], "--date-format '%d/%m/%y %T'", [at(2022, 12, 26, 10, 11, 12)]),
        (["12/26/22 10:11:12"], "--date-format '%D %X'", [at(2022, 12, 26, 10, 11, 12)]),
        (["20240131"], "--date-format %H:%M --date-format %Y%m%d", [at(2024, 1, 31)]),
    ],
)
def test_values(read, cells, options, expected):
    assert read(cells, options) == expected


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        (["+24", "3", "4", "x"], "", "'x' in data row 4, which is not a number: if it marks a gap"),
        (["1", "2", "ca. 3"], "", "'ca. 3' in data row 3, which is not a number: correct it"),
        (["?"] * 90 + [k / 7 for k in range(30)], "", "add --missing='?'"),
        (["1", "-Inf"], "", "'-Inf' in data row 2, which is infinite: if it marks a gap"),
        (["70.1 kg", "65 kg"], "", "without units"),
        (["Mon 1 Jan 2024"], "", "mostly dates or times: set --date-format to its spelling"),
        (["12", "007"], "", "'007' in data row 2, which may be a code"),
        (["1,234", "5"], "", "set --decimal=, or --thousands=,;"),
        (["1.234", "987"], "", "set --decimal=, --thousands=. if it does"),
        (["1.5", "2.25"], "--decimal=,", "set --decimal=.;"),
        (
            ["2023-02-28", "2023-02-30", "2023-03-01"],
            "",
            "'2023-02-30' in data row 2, which is not",
        ),
        (["20230228", "20230230", "20230301"], "--date-format %Y%m%d", "'20230230' in data row 2"),
        (["2024-01-01 10:00", "2024-01-01 11:00", "2024-01-01 10:00Z"], "", "in data row 3"),
        (["26/12/22", "31/01/23"], "", "set --date-format '%d/%m/%y' or '%y/%m/%d';"),
        (["26-12-22 10:00"], "", "'%d-%m-%y %H:%M' or '%y-%m-%d %H:%M';"),
        (["26/12/22"], "--date-format %d/%m/%Y", "set --date-format '%d/%m/%y'"),
        (["1/2/2024", "1/3/2024", "1/13/2024"], "--date-format %d/%m/%Y", "format '%m/%d/%Y';"),
        (["1/2/55", "1/2/85"], "--date-format %d/%m/%y", "'1/2/55' in data row 1, whose century"),
        (["Mar-24", "Apr-24"], "", "'%b-%y' or '%b-%d'"),
    ],
)
def test_the_cell_to_blame_and_the_remedy(read, cells, options, message):
    with pytest.raises(ValueError, match="column 'v' has") as caught:
        read(cells, options)
    assert message in str(caught.value)


@given(
    st.lists(st.floats(-1e12, 1e12).map(lambda v: round(v, 2)), min_size=1, max_size=4),
    st.sampled_from([(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", "'")]),
)
def test_numbers_in_any_notation(read, numbers, marks):
    cells = [f"{v:,.2f}".translate({ord("."): marks[0], ord(","): marks[1]}) for v in numbers]
    assert read(cells, shlex.join(["--decimal", marks[0], "--thousands", marks[1]])) == numbers


@given(
    st.lists(st.datetimes(at(1970, 1, 1), at(2049, 1, 1)), min_size=1, max_size=4),
    st.permutations(["%d", "%m", "%y"]) | st.permutations(["%d", "%m", "%Y"]),
    st.sampled_from("-/."),
)
def test_a_date_is_read_right_or_not_at_all(read, times, order, mark):
    times, spelling = [time.replace(microsecond=0) for time in times], mark.join(order) + " %T"
    cells = [time.strftime(spelling) for time in times]
    assert read(cells, f"--date-format '{spelling}'") == times
    if order == ["%Y", "%m", "%d"] and mark != ".":
        assert read(cells) == times
    elif "%Y" not in order[:2]:
        with pytest.raises(ValueError, match="set --date-format"):
            read(cells)


def test_a_mark_that_matches_nothing(read):
    with pytest.warns(pp.PerpendWarning, match="--missing '-99' matches nothing"):
        assert read(["-999", "1"], "--missing=-99 --missing=1") == [-999, None]


def test_long_codes_in_json(tmp_path):
    (path := tmp_path / "t.jsonl").write_text(f'{{"id": {5 * 10**19 + 1}, "a": 0.5, "b": "1,5"}}')
    assert files.read(path, parsed("--labels id")).columns["id"][0].as_py() == f"{5 * 10**19 + 1}"
    table = files.read(path, parsed("--decimal=,")).select(["a", "b"])
    assert table.to_pylist() == [{"a": 0.5, "b": 1.5}]


def test_options_apply_to_columns_that_have_types(tmp_path):
    table = pd.DataFrame({"a": [-999.9, 1], "b": [7, -1], "c": ["NA", "EU"], "d": [1, 2]})
    table.astype({"a": "float32"}).to_parquet(path := tmp_path / "t.parquet")
    file = files.read(path, parsed("--missing=-999.9 --missing=-1.0 --labels d"))
    expected = {"a": [None, 1], "b": [7, None], "c": ["NA", "EU"], "d": ["1", "2"]}
    assert file.select(file.names).to_pydict() == expected


@pytest.mark.parametrize(
    ("cells", "like", "expected"),
    [
        (["7", "3.10", "NA"], ["7", "7b"], ["7", "3.10", None]),
        (["NA", "null"], ["NA", "EU"], ["NA", None]),
        (["07", "8"], "numbers", [7, 8]),
        (["", "NA"], "times", [None, None]),
    ],
)
def test_later_rows_have_the_types_of_earlier_ones(read, cells, like, expected):
    assert read(cells, like=like) == expected


@pytest.mark.parametrize(("like", "cause"), [("numbers", "not a number"), ("times", "not a date")])
def test_later_rows_of_another_type(read, like, cause):
    with pytest.raises(ValueError, match=cause):
        read(["2024-01-31", "red"] if like == "numbers" else ["45322"], like=like)


def test_files_read_alike(tmp_path):
    paths = tmp_path / "a.csv", tmp_path / "b.csv"
    paths[0].write_text("Size,day\nS,2024-01-31\nM,\n7,\n")
    paths[1].write_text("day,SIZE\n,7\n")
    a, b = (file.select(["Size", "day"]) for file in files.read_alike(paths, parsed("--header")))
    assert (b["Size"].to_pylist(), b["day"].type) == (["7"], a["day"].type)
