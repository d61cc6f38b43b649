"""A table reads the same however it was saved, or else the message says what to do."""

import bz2
import csv
import gzip
import lzma
import re
import shlex
import sys
from io import BytesIO

import pandas as pd
import pytest
from sample_table import CSV, TABLE

from support import run


def saved(**options):
    return TABLE.to_csv(index=False, **options)


def workbook(sheets=(("Sheet1", TABLE),), title=None, **options):
    with pd.ExcelWriter(contents := BytesIO(), engine="openpyxl") as book:
        for name, table in sheets:
            table.to_excel(book, sheet_name=name, index=False, **options)
            if title:
                book.sheets[name]["A1"] = title
    return contents.getvalue()


GERMAN = saved(sep=";", decimal=",")
HEADER, *ROWS = CSV.splitlines(keepends=True)
JSON_LINES = TABLE.to_json(orient="records", lines=True, date_format="iso")
SAME = {
    "excel.csv": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "mac.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": saved(sep=";", na_rep="NA"),
    "bars.txt": saved(sep="|"),
    "tabs.tsv": saved(sep="\t"),
    "spaces.csv": CSV.replace("Bern", "Bern ", 3).replace("\n", "\r\n", 9),
    "padded.csv": saved(sep=";", na_rep="NA").replace(";", " ; "),
    "quoted.csv": saved(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "empty rows.csv": "".join(["\n", HEADER, ",,,\n", *ROWS[:9], " \n", *ROWS[9:], '"",,,\n  \n']),
    "last delimiter.csv": CSV.replace("\n", ",,\n"),
    "signs.csv": saved(float_format="{:+.9e}".format).replace(",-", ",\u2212"),
    "slashes.csv": saved(date_format="%Y/%m/%d"),
    "months.csv": saved(date_format="%B %d, %Y").replace("January", "JANUARY"),
    "zones.csv": saved(date_format="%Y-%m-%dT%H:%M+01:00"),
    "t.CSV.GZ": gzip.compress(CSV.encode()),
    "t.csv.bz2": bz2.compress(CSV.encode()),
    "t.csv.xz": lzma.compress(CSV.encode()),
    "it's [1]*.parquet": TABLE.to_parquet(),
    "texts.parquet": TABLE.astype({"day": str}).to_parquet(),
    "t.jsonl": JSON_LINES.encode("utf-8-sig"),
    "t.ndjson.gz": gzip.compress(JSON_LINES.replace('"ring":null,', "").encode()),
    "t.json": TABLE.to_json(orient="records", date_format="iso"),
    "t.xlsx": workbook(),
    "margins.xlsx": workbook([("Empty", pd.DataFrame()), ("Data", TABLE)], startrow=2, startcol=1),
}


@pytest.mark.parametrize("name", SAME)
def test_same_result(perpend, plain, name):
    assert perpend("screen", contents=SAME[name], name=name) == plain


MENDS = [
    ("t.csv", GERMAN, "--decimal=,"),
    ("t.csv", saved(float_format="{:,}".format), "--thousands=,"),
    ("t.csv", saved(float_format="{:_}".format).replace("_", "\u2019"), '--thousands="\'"'),
    ("t.csv", "Sales\n\n" + CSV, "--skip 2"),
    ("t.csv", "Sales,,,\n,,,\nFrom,2024-01-01,,\n" + CSV, "--skip 3"),
    ("t.csv", "Amounts,,Details,\n" + CSV, "--skip 1"),
    ("t.csv", saved(quoting=csv.QUOTE_ALL, quotechar="'"), '--quote "\'"'),
    ("t.csv", saved(date_format="%d/%m/%Y"), "--date-format '%d/%m/%Y'"),
    ("t.csv", saved(date_format="%d-%m-%y"), "--date-format '%d-%m-%y'"),
    ("t.csv", saved(date_format="%d/%m/%y %H:%M"), "--date-format '%d/%m/%y %H:%M'"),
    ("t.csv", saved(na_rep="?"), "--missing='?'"),
    ("t.csv", saved(na_rep="#DIV/0!"), "--missing='#DIV/0!'"),
    ("t.jsonl", re.sub(r"2024-01-(..)[^\"]*", r"\1/01/24", JSON_LINES), "--date-format '%d/%m/%y'"),
    ("t.xlsx", workbook(title="Sales", startrow=2), "--skip 2"),
]


@pytest.mark.parametrize(("name", "contents", "mend"), MENDS, ids=[each[2] for each in MENDS])
def test_the_message_gives_the_options_that_mend_it(perpend, plain, name, contents, mend):
    file = {"name": name, "contents": contents}
    assert mend in perpend("test", "-x", "ring", "day", "-y", "price, $", **file, status=1)
    assert perpend("screen", *shlex.split(mend), **file) == plain


CHOICES = [
    ("t.csv", CSV.encode("cp1252"), "--encoding", "cp1252"),
    ("t.csv", CSV.encode("utf-16"), "--encoding", "utf-16"),
    ("t.csv", CSV.replace("ü", "u").encode("utf-16-le"), "--encoding", "utf-16-le"),
    ("t.csv", saved(sep="^").replace("price, $", '"price, $"'), "--delimiter", "^"),
    ("t.csv", CSV.replace("Bern", r'"B\"ern"'), "--escape", "\\"),
    ("t.tsv", saved(sep="\t").replace("Bern", '"Old" Bern'), "--quote", ""),
    ("t.xlsx", workbook([("Notes", TABLE[:1]), ("Data", TABLE)]), "--sheet", "Data"),
]


@pytest.mark.parametrize(
    ("name", "contents", "option", "value"), CHOICES, ids=[each[2] for each in CHOICES]
)
def test_the_message_names_the_option(perpend, plain, name, contents, option, value):
    assert option in perpend("screen", contents=contents, name=name, status=1)
    assert perpend("screen", option, value, contents=contents, name=name) == plain


def test_a_partitioned_folder(perpend, tmp_path):
    table = TABLE.sort_values("town")[["day", "price, $", "ring", "town"]]
    (folder := tmp_path / "run=7").mkdir()
    table.to_parquet(folder / "t[1]", partition_cols="town", index=False)
    (folder / "t[1]/_SUCCESS").touch()
    expected = perpend("screen", contents=table.to_csv(index=False))
    assert perpend("screen", name="run=7/t[1]", contents=None) == expected
    (tmp_path / "bare").mkdir()
    assert "no .parquet file" in perpend("screen", name="bare", contents=None, status=1)


def test_a_pipe_in_another_time_zone(plain, monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Berlin")
    command = sys.executable, "-m", "perpend", "screen", "/dev/stdin"
    assert run(*command, input=SAME["zones.csv"], encoding="utf-8") == plain


def test_decimal_commas_in_every_field(perpend):
    """Split at commas, these lines would have more fields than at semicolons."""
    numbers = TABLE.dropna().iloc[:, :2]
    options = ["--no-header", "--json"]
    expected = perpend("screen", *options, contents=numbers.to_csv(index=False, header=False))
    german = numbers.to_csv(index=False, header=False, sep=";", decimal=",")
    assert "--decimal=," in perpend("screen", *options, contents=german, status=1)
    assert perpend("screen", *options, "--decimal=,", contents=german) == expected
    assert '"n": 39' in expected


@pytest.mark.parametrize(
    "rows", [ROWS, ["?,3,red\n", "1,2,blue\n", "2,5,red\n"] * 9, ["a,x\n", "b,y\n", "b,x\n"] * 9]
)
def test_no_header(perpend, rows):
    contents = "".join(rows)
    assert "--no-header" in perpend("screen", contents=contents, status=1)
    printed = perpend("screen", "--no-header", "--json", contents=contents)
    assert f'"n": {len(rows)},' in printed


def test_years_as_names(perpend):
    contents = TABLE.iloc[:, :3].to_csv(index=False, header=["2023", "2024", "town"])
    assert "--header" in perpend("screen", contents=contents, status=1)
    assert "2023" in perpend("screen", "--header", contents=contents)
    years = TABLE.iloc[:, [2, 0, 1, 0]].to_csv(index=False, header=["town", 2010, 2015, 2020])
    assert "2015" in perpend("screen", contents=years)


def test_names(perpend):
    contents = TABLE.to_csv(header=["a", "a", "a_1", " Day "])
    warning, *lines = perpend("screen", "--target", "DAY", contents=contents).splitlines()
    assert "more than one column named 'a'; column 3 is 'a_2'" in warning
    pairs = {tuple(line.split()[:2]) for line in lines if line.endswith("ok")}
    assert pairs == {(name, "Day") for name in ("column0", "a", "a_1", "a_2")}


def test_apostrophes_are_not_quotes(perpend):
    contents = "a,b\n" + "".join(
        f"{k},{note}\n" for k, note in enumerate(["'80s", *"xy" * 9, "s'"])
    )
    assert '"n": 20' in perpend("screen", "--json", contents=contents)
    ditto = re.sub(r"'80s|s'", '"', contents)
    assert "set --quote ''" in perpend("screen", contents=ditto, status=1)
    assert '"n": 20' in perpend("screen", "--json", "--quote=", contents=ditto)


@pytest.mark.parametrize("other", ["BERN", "L\u2019Abbaye VD", "L'Abbaye\xa0VD"])
def test_labels_spelled_in_two_ways(perpend, other):
    contents = CSV.replace("Zürich", "L'Abbaye VD").replace("Bern", other, 1)
    assert f"{other!r}" in perpend("screen", contents=contents).splitlines()[0]
    assert "warning" not in perpend("screen", "--labels", "town", contents=contents)


ERRORS = [
    ("t.csv", None, "t.csv: No such file"),
    ("t.xlsx", None, "t.xlsx: No such file"),
    ("t.csv", "", "is empty"),
    ("t.csv", "a,b\n", "no rows"),
    ("t.csv", CSV + "1,2,3,4,5\n", "line 42, '1,2,3,4,5', has 5 fields"),
    ("t.csv", CSV + "\nSource: me\n", "line 43, 'Source: me', has 1 field "),
    ("t.csv", 'a,b\n1,"two\nlines"\n3,4\n5\n', "line 5, '5'"),
    ("t.csv", 'a,b\n1,2\n3,"4\n5,6\n', "the quotes in line 3"),
    ("t.csv", CSV + f"{TABLE['price, $'].sum():.0f},,Total,\n", "holds the totals"),
    ("t.csv.gz", gzip.compress(CSV.encode())[:200], "does not unpack"),
    ("t.csv.gz", CSV, "does not unpack"),
    ("t.csv.bz2", CSV, "t.csv.bz2: it does not unpack"),
    ("t.zip", CSV, "unpack it first"),
    ("t.xlsx", CSV, "not a workbook"),
    ("t.parquet", CSV, "cannot read t.parquet"),
    ("t.jsonl", JSON_LINES[:-9], "cannot read t.jsonl: Malformed JSON, at"),
]


@pytest.mark.parametrize(("name", "contents", "message"), ERRORS, ids=[each[2] for each in ERRORS])
def test_bad_files(perpend, name, contents, message):
    assert message in perpend("screen", name=name, contents=contents, status=1)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--encoding=utf-9", "no text encoding is named 'utf-9'"),
        ("--thousands=.", "must differ from --decimal"),
        ("--date-format=%Q", "--date-format: "),
        ("--skip=99", "empty below the lines that --skip names"),
    ],
)
def test_bad_options(perpend, option, message):
    assert message in perpend("screen", option, status=1)
