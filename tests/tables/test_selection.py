"""Feature selection in scikit-learn."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse, spatial, stats
from sklearn.base import clone
from sklearn.feature_selection import SelectFdr, SelectKBest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import perpend as pp
from perpend.sklearn import FOCI, MRMR, dependence_scores


@pytest.mark.filterwarnings("ignore:No features were selected")  # Some checks fit pure noise.
@parametrize_with_checks([MRMR(2), FOCI()])
def test_is_an_estimator(estimator, check):
    check(estimator)


@pytest.fixture
def signals(rng):
    """Three nonlinear signals, two copies of the strongest, and noise."""
    a, b, c, *noise = rng.uniform(-1, 1, size=(7, 1000))
    y = 1.5 * np.sin(3 * a) + 2.5 * b**2 + np.cos(4 * c) + 0.1 * rng.normal(size=1000)
    columns = {"a": a, "a2": a + 0.02 * rng.normal(size=1000), "a3": 2 * a, "b": b, "c": c}
    return pd.DataFrame(columns | {f"noise{j}": each for j, each in enumerate(noise)}), y


@pytest.mark.parametrize(
    "measure", ["dcor", "hsic", "hoeffding", "xi", "kcca", "mutual_information", "copula_mmd"]
)
def test_picks_signals_rather_than_copies(signals, measure):
    X, y = signals
    selector = MRMR(3, measure=measure).fit(X, y)
    assert [name[0] for name in selector.get_feature_names_out()] == ["a", "b", "c"]
    assert set(selector.relevance_.argsort()[-3:]) == {0, 1, 2}


@pytest.mark.parametrize("options", [{"exponent": 0.5}, {}])
def test_follows_the_greedy_rule(rng, options):
    y = rng.normal(size=300)
    X = 3 * y[:, None] + rng.normal(size=(300, 6)) @ rng.normal(size=(6, 40))
    measure = partial(pp.dcov, **options)
    picked = []

    def gain(j):
        shares = [measure(X[:, j], X[:, i]) / measure(X[:, i], X[:, i]) for i in picked]
        return measure(X[:, j], y) * (1 - min(max(shares, default=0), 1))

    for _ in range(6):
        picked.append(max(set(range(40)) - set(picked), key=gain))
    assert MRMR(6, measure="dcov", measure_options=options).fit(X, y).selected_.tolist() == picked
    assert MRMR(6, measure=measure).fit(X, y).selected_.tolist() == picked


@pytest.mark.parametrize("measure", ["dcor", "mutual_information", "spearman"])
@pytest.mark.parametrize("copy", [np.negative, np.exp, lambda v: v.round(1)])
def test_copies_and_noise_come_after_weak_causes(rng, measure, copy):
    causes, noise = rng.normal(size=(2, 2000, 4))
    y = causes @ [6, -1.5, 1.5, -1.5] + rng.normal(size=2000)
    order = MRMR(9, measure=measure).fit(np.c_[causes, copy(causes[:, 0]), noise], y).selected_
    assert {order[0], order[-1]} == {0, 4}
    assert set(order[1:4]) == {1, 2, 3}


@pytest.mark.parametrize("error", [1, 0.3])
def test_further_readings_of_a_cause_come_before_noise(rng, error):
    cause = rng.normal(size=(1000, 1))
    X = np.c_[cause + error * rng.normal(size=(1000, 5)), rng.normal(size=(1000, 50))]
    assert set(MRMR(5).fit(X, cause[:, 0] + 2 * rng.normal(size=1000)).selected_) == set(range(5))


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array])
def test_sparse_matrices_go_block_by_block(rng, monkeypatch, form):
    X = rng.poisson(0.2, (500, 30))
    y = X[:, [3, 17, 28]].sum(axis=1) + 0.3 * rng.normal(size=500)
    dense, scores = MRMR(6).fit(X, y), dependence_scores(X, y)
    monkeypatch.setattr("perpend.sklearn._mrmr._BLOCK_VALUES", 7 * 500)
    selector = MRMR(6).fit(form(X), y)
    assert set(selector.selected_[:3]) == {3, 17, 28}
    assert selector.selected_.tolist() == dense.selected_.tolist()
    assert sparse.issparse(selector.transform(form(X)))
    np.testing.assert_allclose(dependence_scores(form(X), y), scores)


def test_foci_finds_an_interaction_and_stops(rng):
    X = rng.normal(size=(2000, 40))
    selector = FOCI().fit(X, X[:, 7] * X[:, 3] + np.sin(X[:, 7] * X[:, 20]))
    assert set(selector.selected_) == {3, 7, 20}
    assert (np.diff(selector.scores_) > 0).all()


@pytest.mark.parametrize("copy", [np.negative, np.exp, lambda v: v.round(2)])
def test_foci_passes_over_a_copy(rng, copy):
    a, b, c = rng.uniform(-1, 1, size=(3, 1000))
    selected = FOCI().fit(np.c_[a, copy(a), b, c], a * b + np.sin(3 * a * c)).selected_
    assert sorted(selected)[1:] == [2, 3]


def test_foci_seldom_selects_noise(rng):
    fits = [FOCI().fit(rng.normal(size=(100, 8)), rng.normal(size=100)) for _ in range(400)]
    assert np.mean([len(each.selected_) > 0 for each in fits]) < 0.08


@pytest.mark.parametrize("decimals", [9, 0])
def test_foci_scores_by_all_tied_neighbours(rng, decimals):
    X = rng.normal(size=(500, 2)).round(decimals)
    y = X.sum(axis=1) + 0.3 * rng.normal(size=500)
    u, v = ((stats.rankdata(each, axis=0) - 0.5) / 500 for each in (X, y))
    frequencies = np.arange(1, 7)
    features = np.cos(np.pi * np.outer(v, frequencies)) / frequencies
    features -= features.mean(axis=0)
    alike = features @ features.T / features.var(axis=0).sum()
    distances = spatial.distance.squareform(spatial.distance.pdist(u**0.14 - (1 - u) ** 0.14))
    near = distances <= np.sort(distances)[:, [4]] * (1 + 1e-10)
    np.fill_diagonal(near, False)
    expected = np.mean((alike * near).sum(axis=1) / near.sum(axis=1))
    assert FOCI(n_neighbors=4).fit(X, y).scores_[1] == pytest.approx(expected)


def test_foci_takes_labels_gaps_and_classes(rng):
    town, size, age, noise = rng.choice([*"abcd"], 900), *rng.normal(size=(3, 900))
    age[rng.random(900) < 0.3] = np.nan
    y = np.where(np.isnan(age), "unknown", np.where((size > -0.5) ^ (town < "c"), "high", "low"))
    X = pd.DataFrame({"noise": noise, "town": town, "size": np.exp(9 * size), "age": age})
    X["copy"], X["constant"] = X["town"], 1
    fits = [FOCI(n_threads=count).fit(X, y) for count in (1, 3)]
    assert fits[0].get_feature_names_out().tolist() == ["town", "size", "age"]
    assert fits[0].scores_.tolist() == fits[1].scores_.tolist()
    assert FOCI(1).fit(X, y).selected_.tolist() == fits[0].selected_[:1].tolist()


@pytest.mark.parametrize("kind", [int, float, str, partial(pd.Series, dtype="category")])
def test_classes_are_not_numbers(rng, kind):
    X = rng.normal(size=(200, 3))
    codes = np.array([5, 0, 9, 1])[np.digitize(X[:, 1], [-1, 0, 1])]
    y = codes.astype(kind) if isinstance(kind, type) else kind(codes)
    labels = np.array([f"class {code}" for code in codes])
    assert MRMR(1).fit(X, y).relevance_[1] == pytest.approx(pp.dcor(X[:, 1], labels))
    assert dependence_scores(X, y)[0][1] == pytest.approx(pp.screen(X, labels)["strength"][0])
    as_numbers = MRMR(1, discrete_target=False).fit(X, codes)
    assert as_numbers.relevance_[1] == pytest.approx(pp.dcor(X[:, 1], codes))


def test_useless_features_come_last(rng):
    x = rng.normal(size=50)
    X = np.column_stack([np.ones(50), np.full(50, np.nan), x, x, x])
    with pytest.warns(pp.PerpendWarning, match="column 0 is constant"):
        assert MRMR(9).fit(X, x**2).selected_.tolist() == [2, 3, 4, 0, 1]
    with pytest.warns(pp.PerpendWarning, match="column 0 is constant"):
        scores, pvalues = dependence_scores(X, x**2)
    assert (scores[:2].tolist(), pvalues[:2].tolist()) == ([0, 0], [1, 1])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("selector", [MRMR(3), SelectKBest(dependence_scores, k=5)])
def test_pipeline_keeps_names(signals, frame, selector):
    X, y = frame(signals[0].to_dict("list")), signals[1]
    pipeline = make_pipeline(clone(selector), KNeighborsRegressor()).fit(X[:800], y[:800])
    assert {name[0] for name in pipeline[:-1].get_feature_names_out()} == {"a", "b", "c"}
    assert pipeline.score(X[800:], y[800:]) > 0.8


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("selector", [MRMR(2), FOCI()])
def test_transform_takes_dates_beside_numbers(rng, frame, selector):
    days, (size, noise) = rng.integers(999, size=300), rng.normal(size=(2, 300))
    X = frame(
        {
            "sold": np.datetime64("2020-01-01", "ms") + days.astype("m8[D]"),
            "size": size,
            "noise": noise,
        }
    )
    kept = clone(selector).fit_transform(X, days / 300 + size)
    assert kept.shape == (300, 2)
    assert kept[:, 1].tolist() == size.tolist()


def test_scores_of_no_rows():
    with pytest.raises(ValueError, match="no rows"):
        dependence_scores(np.empty((0, 3)), np.empty(0))


def test_pvalues_serve_select_fdr(signals):
    selector = SelectFdr(dependence_scores, alpha=0.001).fit(*signals)
    assert selector.get_feature_names_out().tolist() == ["a", "a2", "a3", "b", "c"]


@pytest.mark.parametrize("library", [pd, pl])
def test_house_prices(shared, library):
    """Labels and gaps, and a target of whole numbers that are not classes."""
    table = library.read_csv(shared / "data/ames_housing.csv")
    X, y = table[list(table.columns[1:])], table["Sale_Price"]
    selector = MRMR(5).fit(X, y)
    assert selector.relevance_[0] == pytest.approx(pp.dcor(X["Gr_Liv_Area"], y))
    assert "Gr_Liv_Area" in selector.get_feature_names_out()
    assert selector.transform(X).shape == (2930, 5)


@pytest.mark.parametrize(
    ("options", "target", "message"),
    [
        ({"k": 0}, np.arange(9.0), "k must be at least 1"),
        ({"measure": "pearson"}, np.arange(9.0), "dcor"),
        ({"discrete_target": "yes"}, np.arange(9.0), "discrete_target must be"),
        ({"discrete_target": False}, list("abc") * 3, "y holds labels"),
        ({}, np.arange(8.0), "X has 9 rows, but y has 8"),
        ({}, np.ones((9, 2)), "one column"),
        ({}, pd.Series(range(9), index=range(8, -1, -1)), "different order"),
    ],
)
def test_bad_input(rng, options, target, message):
    with pytest.raises(ValueError, match=message):
        MRMR(**options).fit(pd.DataFrame(rng.normal(size=(9, 3))), target)


@pytest.mark.parametrize("measure", ["dcor", "hsic", "hoeffding"])
def test_nearly_empty_noise_is_passed_over(rng, measure):
    X = rng.normal(size=(300, 23))
    y = X[:, :3].sum(axis=1) + rng.normal(size=300)
    X[:60, 0] = np.nan
    X[:, 3:][rng.random((300, 20)).argsort(axis=0) >= 9] = np.nan
    assert set(MRMR(3, measure=measure).fit(X, y).selected_) == {0, 1, 2}
    assert set(dependence_scores(X, y)[0].argsort()[-3:]) == {0, 1, 2}
