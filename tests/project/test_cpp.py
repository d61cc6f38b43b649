"""The C++ library as a consumer sees it: built by plain CMake, installed, and found again."""

import os
import sys

import numpy as np
import pandas as pd
import pytest

import perpend as pp
from builds import printed
from perpend._input import Schema, open_table
from saved_tables import BATCH, TRAIN, orders
from support import ROOT, run


def test_consumer_gets_pythons_numbers(native):
    ring = printed(native / "ring")
    angles = np.arange(500) ** 2
    x, y = np.cos(angles), np.sin(angles)
    assert float(ring["hsic"]) == pytest.approx(pp.hsic(x, y), abs=1e-11)
    assert float(ring["dcor"]) == pytest.approx(pp.dcor(x, y), abs=1e-11)
    assert float(ring["pvalue"]) == 0.001

    found = printed(native / "texts")
    texts, lengths = ["été", "étés", "hiver", "hivers", "l'été"], [3, 4, 5, 6, 5]
    pair = [pp.kernels.Spectrum(2), pp.kernels.Normalized(pp.kernels.Custom(min))]
    assert float(found["hsic"]) == pytest.approx(pp.hsic(texts, lengths, kernel=pair), abs=1e-11)
    distances = pp.Gram(pp.gram(texts, pair[0])).distances()
    assert float(found["distance"]) == pytest.approx(distances.matrix[0, 1], abs=1e-11)


def test_python_loads_a_reference_that_cpp_saved(native, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found, train = printed(native / "drift"), np.sin(np.arange(500) ** 2)
    for reference in (pp.Reference(train), pp.Reference.load("drift.perpend")):
        assert float(found["score"]) == pytest.approx(reference.score(train[:100] + 0.5), abs=1e-11)
    assert float(found["pvalue"]) == 0.001


@pytest.mark.parametrize("level", ["baseline", "avx2", "avx512"])
def test_the_fft_sorts_and_random_numbers_meet_their_definitions(native, level):
    run(native / "numeric", env=os.environ | {"PERPEND_SIMD": level})


def test_the_c_interface_from_c(native, tmp_path):
    assert printed(native / "c_ring").items() < printed(native / "ring").items()
    run(native / "c_interface", cwd=tmp_path)


def test_standard_threads_give_the_same_bits(native):
    env = os.environ | {"OMP_NUM_THREADS": "3"}
    expected = printed(native / "tour", env=env) | {"threads": "3", "openmp": "0"}
    assert printed(native / "standard_threads", env=env) == expected


def test_a_program_with_fast_math_gets_right_answers(native):
    run(native / "fast_math")


def test_the_programs_locale_changes_no_name(native):
    run(native / "locale")


def test_a_call_can_go_on_after_a_parallel_loop_fails(native):
    run(native / "parallel")


def test_the_limits_of_control_groups(native, tmp_path):
    run(native / "limits", tmp_path)


def test_both_languages_encode_a_batch_alike(native):
    sold = np.array(["2024-02-28", "2024-03-01", "2024-03-09"], "M8[D]")
    train = {
        "town": ["Rye", "Ely", "Rye"],
        "shop": pd.Categorical([10, -9, 10]),
        "sold": sold,
        "area": [1.5, 2.5, 3.5],
    }
    batch = {
        "area": [0.25, None, 7],
        "sold": "2024-02-29 00:00:01.5",
        "shop": [10, 0.5, -9],
        "town": ["Ayr", None, " Rye\u00a0"],
    }
    schema = Schema.fit(open_table(pd.DataFrame(train), "train"))
    expected = schema.encode(open_table(pd.DataFrame(batch), "batch")).ravel(order="F")
    np.testing.assert_array_equal(list(map(float, printed(native / "schema").values())), expected)


def service_days(first_day, days):
    """Those of examples/cpp/service.cpp. NumPy's first generator is `std::mt19937`."""
    day, order = np.divmod(400 * first_day + np.arange(400 * days), 400)
    draws = [np.random.RandomState(k).randint(2**32, size=(400, 3)) for k in np.unique(day)]
    shop, price, gap = np.vstack(draws).T
    amount = (5 + price % 9000 / 100) * np.where((day >= 33) & (shop % 4 == 0), 100, 1)
    return pd.DataFrame(
        {
            "day": day,
            "placed": pd.to_datetime(86400 * (20000 + day) + 120 * order, unit="s", utc=True),
            "shop": np.where(shop % 4 == 0, "harbour", "centre"),
            "amount": np.where(gap % 50 == 0, np.nan, amount),
        }
    )


def test_either_language_gives_one_report_from_either_file(native, tmp_path):
    monitor, expected = pp.Monitor(service_days(0, 30), by="day"), []
    monitor.save(tmp_path / "python")
    for day in range(30, 35):
        report = monitor.update(service_days(day, 1))
        verdict = f"{'ALARM' if report.alarm else 'quiet'}, p = {report.pvalue:.6g}"
        worst = report.findings[0]
        expected.append(f"day {day}: {verdict}, {worst.column}: {worst.change}")
    assert ["ALARM" in line for line in expected] == [False, False, False, True, True]
    for fitted_in in ("python", "cpp"):
        assert run(native / "service", tmp_path / fitted_in).splitlines() == expected
        loaded = pp.Monitor.load(tmp_path / fitted_in)
        assert (
            loaded.check(service_days(35, 1)).to_dict()
            == monitor.check(service_days(35, 1)).to_dict()
        )


def test_raw_rows_give_the_same_in_either_language(native, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fitted, batch = pp.Reference(orders(TRAIN), ignore=["number"]), orders(BATCH)
    fitted.save("python.perpend")
    found = printed(native / "raw_rows")
    for reference in (fitted, pp.Reference.load("cpp.perpend")):
        columns = reference.test_columns(batch, rng=2**52).itertuples(index=False)
        expected = {name: numbers for name, *numbers in columns}
        expected["score"] = [reference.score(batch)]
        expected["statistic"] = [reference.test(batch, rng=2**52).statistic]
        for source in ("cpp", "python"):
            for name, numbers in expected.items():
                own = list(map(float, found[f"{source}_{name}"].split(",")))
                assert own == pytest.approx(numbers, abs=1e-9)


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
@pytest.mark.usefixtures("native")
def test_wide_instructions_cannot_leak():
    """Each instruction set's object offers the linker its table alone, and runs nothing at load."""
    objects = list(ROOT.glob("build/cpp/**/loops.cpp.o"))
    assert objects
    for path in objects:
        (symbol,) = run("nm", "-gC", "--defined-only", path).splitlines()
        assert symbol.endswith("_table")
        assert "_GLOBAL__sub_I" not in run("nm", path)
