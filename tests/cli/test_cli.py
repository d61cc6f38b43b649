"""The commands `screen` and `test`."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from sample_table import TABLE

import perpend as pp
from perpend._cli.commands import main
from support import run


def test_screen_is_the_librarys(perpend):
    found = pd.DataFrame(json.loads(perpend("screen", "--json")))
    pd.testing.assert_frame_equal(found, pp.screen(TABLE, rng=0), check_dtype=False)
    lines = perpend("screen", "--target", "price, $", "--top", "1").splitlines()
    assert lines[0].split() == list(found)
    assert lines[1].startswith("ring  price, $")
    assert lines[3].startswith("1 of 3 pairs are dependent")


def test_test_is_the_librarys(perpend):
    command = ("test", "-x", "town,day", "-y", "ring")
    expected = pp.independence_test(TABLE[["town", "day"]], TABLE["ring"], nan_policy="omit", rng=0)
    found = json.loads(perpend(*command, "--json"))
    assert (found["pvalue"], found["n"], found["x"]) == (expected.pvalue, 39, ["town", "day"])
    assert perpend(*command) == perpend("test", "-x", "town", "day", "-y", "ring")
    assert perpend(*command) != perpend(*command, "--seed", "1")
    assert "39 (1 left out for gaps)" in perpend(*command)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [(["--given", "town"], {"given": TABLE["town"]}), (["--lags", "2"], {"lags": 2})],
)
def test_options_reach_the_test(perpend, options, keywords):
    printed = perpend("test", "-x", "price, $", "-y", "day", "--measure=dcor", "--json", *options)
    expected = pp.independence_test(
        TABLE["price, $"], TABLE["day"], measure="dcor", rng=0, **keywords
    )
    assert json.loads(printed)["pvalue"] == expected.pvalue


def test_labels_and_ignored_columns(perpend, plain, rng):
    table = TABLE.assign(code=rng.choice(["01", "02", "10", "07"], 40))
    contents = table.to_csv(index=False)
    assert "--labels" in perpend("screen", contents=contents).splitlines()[0]
    assert perpend("screen", "--ignore", "code", contents=contents) == plain
    found = json.loads(perpend("screen", "--labels", "code", "--json", contents=contents))
    expected = pp.screen(table.astype({"code": "category"}), rng=0)
    assert [row["strength"] for row in found] == pytest.approx(list(expected["strength"]))


def test_flagged_columns_and_odd_names(perpend):
    table = TABLE.assign(**{"i\x1b[2J\nd": [f"id {k}" for k in range(40)]})
    warning, *lines = perpend("screen", "--json", contents=table.to_csv(index=False)).splitlines()
    assert warning.startswith("perpend: warning: not tested")
    assert json.loads("".join(lines))[-1]["pvalue"] is None
    assert "\x1b" not in perpend("screen", contents=table.to_csv(index=False))


@pytest.mark.parametrize(
    ("arguments", "file", "message"),
    [
        (["screen", "--target", "rin"], {}, "no column 'rin'; the file has ['ring'] among its 4"),
        (["screen", "--target", "ring", "--ignore", "ring"], {}, "none that --ignore names"),
        (["screen"], {"contents": "a\n1\n2\n"}, "the one column 'a'"),
        (["screen", "--top", "0"], {}, "--top must be"),
        (["screen", "--plot", "absent/a.png"], {}, "absent/a.png: No such file"),
        (["test", "-x", "ring", "-y", "ring"], {}, "named twice"),
        (["test", "-x", "ring", "-y", "day", "--measure", "r"], {}, "must be one of"),
    ],
)
def test_errors(perpend, arguments, file, message):
    assert message in perpend(*arguments, **file, status=1)


@pytest.mark.parametrize(
    ("options", "status", "advice"),
    [
        ("-x a -y b", 0, "the rows are autocorrelated"),
        ("-x a -y text", 1, "kernel (from Python)"),
        ("-x a -y c --null spectral", 1, "add --measure hsic to use one"),
        ("-x a -y c --given b --measure dcor", 1, "if it is discrete, say so with --labels"),
        ("-x a -y c --resamples 0", 1, "--resamples must"),
        ("-x a -y c --threads 0", 1, "--threads must"),
        ("-x a -y c --lags -1", 1, "--lags must"),
        ("-x a -y c --seed -1", 1, "--seed must not be negative; got -1"),
    ],
)
def test_advice_names_options(perpend, rng, options, status, advice):
    a, b, c = rng.normal(size=(3, 200))
    columns = {"a": a.cumsum(), "b": b.cumsum(), "c": c, "text": [f"law {k}" for k in range(200)]}
    contents = pd.DataFrame(columns).to_csv(index=False)
    printed = perpend("test", *options.split(), contents=contents, status=status)
    assert advice in printed
    assert "=" not in printed


def test_the_summary_counts_the_pairs_tested(perpend, plain):
    contents = TABLE.assign(empty=None, ticket=["K/7", *range(39)]).to_csv(index=False)
    summary = perpend("screen", contents=contents).splitlines()[-1]
    assert summary == plain.splitlines()[-1] + " Another 9 could not be tested."


@pytest.mark.parametrize("target", [None, "ring"])
def test_an_unusable_column_is_set_aside_as_in_python(perpend, target):
    table = TABLE.assign(ticket=[f"{'K/' * (k % 4 == 1)}{k}" for k in range(40)])
    contents, options = table.to_csv(index=False), ["--target", target] * bool(target)
    warning, *lines = perpend("screen", "--json", *options, contents=contents).splitlines()
    assert "not tested: column 'ticket' has 'K/1' in data row 2 (and 9 more" in warning
    with pytest.warns(pp.PerpendWarning, match="ticket"):
        expected = pp.screen(table, target, rng=0)
    expected.loc[expected["status"] == "unusable", "n"] = 0
    found = pd.DataFrame(json.loads("".join(lines)))
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    assert "'K/1'" in perpend("screen", "--target", "ticket", contents=contents, status=1)
    assert "'K/1'" in perpend("test", "-x", "ticket", "-y", "ring", contents=contents, status=1)
    assert "K/1" not in perpend("test", "-x", "day", "-y", "ring", contents=contents)


def test_a_mark_in_most_columns_stops_a_screen(perpend):
    table = TABLE.mask(np.eye(40, 4, dtype=bool)).assign(size=TABLE["town"].str.upper())
    contents = table.to_csv(index=False, na_rep="?")
    assert "--missing='?'" in perpend("screen", contents=contents, status=1)


@pytest.mark.parametrize(
    ("x", "options", "verdict", "advice"),
    [
        (range(40), "--resamples 18 --null permutation", "undecided", "0.053; raise --resamples"),
        (range(40), "--resamples 19 --null permutation", "dependent", ""),
        ([1, 2, 4], "", "undecided", "0.17; it needs more rows"),
        ([0, 0, 0, 1, 1, 1], "", "undecided", "0.1; it needs more rows"),
        ([0, 0, 0, 1, 1, 1, 1], "", "dependent", ""),
        ([k**2 for k in range(15)], "--null shift", "undecided", "it needs more rows"),
    ],
)
def test_a_test_that_cannot_reject_says_so(perpend, x, options, verdict, advice):
    contents = pd.DataFrame({"x": x, "y": x}).to_csv(index=False)
    command = ("test", "-x", "x", "-y", "y", "--measure=dcov", *options.split())
    printed = perpend(*command, contents=contents)
    assert printed.endswith(f"level: {verdict}.\n")
    assert advice in perpend(*command, "--json", contents=contents)


def test_no_evidence(perpend):
    contents = "x,y\n" + "0,0\n0,1\n1,0\n1,1\n" * 10
    assert "no evidence" in perpend("test", "-x", "x", "-y", "y", contents=contents)


@pytest.mark.parametrize("words", ["test t -x a", "screen t --skip=-1", "screen t --delimiter=ab"])
def test_usage_error(capsys, words):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())
    assert capsys.readouterr().err.count("\n") == 1


def test_without_duckdb(perpend, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert 'pip install ".[cli]"' in perpend("screen", status=1)


@pytest.mark.parametrize("command", [["screen"], ["test", "-x", "ring", "-y", "day"]])
def test_plot(perpend, tmp_path, command):
    assert perpend(*command, "--plot", "a.png") == perpend(*command)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_command_does_without_pandas(perpend):
    expected = perpend("screen")
    code = "from perpend._cli.process import run, sys; run(); print('pandas' in sys.modules)"
    assert run(sys.executable, "-c", code, "screen", "t.csv") == f"{expected}False\n"


@pytest.mark.filterwarnings("ignore:most columns are strongly autocorrelated")
def test_ames_as_a_module(shared):
    houses = shared / "data/ames_housing.csv"
    printed = run(
        sys.executable, "-m", "perpend", "screen", houses, "--target=Sale_Price", "--json"
    )
    expected = pp.screen(pd.read_csv(houses), "Sale_Price", rng=0)
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(printed)), expected, check_dtype=False)
