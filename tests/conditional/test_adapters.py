"""`perpend.causal`, each adapter inside the package that it is for."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from confounding import chequerboard

import perpend as pp
from perpend import causal
from support import run_python

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
ALPHA = 0.0005
"""Below the least p-value of the resamples."""
EDGES = {("a", "c"), ("kind", "c"), ("c", "d")}


@pytest.fixture
def frame(rng):
    """The effect of ``kind`` is rough in its number, and that of ``a`` is no correlation."""
    a, e, f = rng.normal(size=(3, 500))
    kind = rng.integers(12, size=500)
    c = np.abs(a) + (kind % 2) + e / 3
    return pd.DataFrame({"a": a, "kind": kind, "c": c, "d": c + f})


@pytest.mark.parametrize("as_text", [False, True])
def test_causal_learn(frame, as_text):
    from causallearn.search.ConstraintBased.PC import pc

    data = frame.assign(kind="k" + frame["kind"].astype(str)) if as_text else frame
    options = {"node_names": list(frame), "categorical": [] if as_text else [1]}
    graph = pc(data.to_numpy(), ALPHA, causal.causal_learn(), show_progress=False, **options).G
    assert set(map(str, graph.get_graph_edges())) == {f"{a} --> {b}" for a, b in EDGES}


def test_causal_learn_gets_our_pvalues(frame):
    from causallearn.utils.cit import CIT

    test = CIT(frame.to_numpy(), causal.causal_learn(), categorical=[1], rng=3)
    kind = frame["kind"].astype("category")
    expected = pp.independence_test(frame["a"], frame["c"], given=kind, rng=3)
    assert test(2, 0, [1]) == expected.tail_pvalue < expected.pvalue


@pytest.mark.parametrize("option", ["measure", "regressor"])
def test_options_of_a_regression_wait_until_something_is_given(frame, option):
    from sklearn.linear_model import LinearRegression

    options = {option: "rcot" if option == "measure" else LinearRegression()}
    a, c, d = frame["a"], frame["c"], frame["d"]
    plain = pp.independence_test(a, d, n_resamples=499, rng=0)
    assert causal.dowhy_test(a, d, **options) == plain.tail_pvalue
    expected = pp.independence_test(a, d, given=c, rng=0, **options).tail_pvalue
    assert causal.dowhy_test(a, d, c, **options) == expected != causal.dowhy_test(a, d, c)


def test_a_named_measure_has_an_effect_size(frame):
    test = causal.PgmpyTest(frame, measure="dcor")
    test("c", "d")
    assert test.effect_size_ == pp.strength(frame["c"], frame["d"]) > 0.4


@pytest.mark.parametrize("orient_rule", [None, "pvalue"])
def test_pgmpy(frame, orient_rule):
    from pgmpy.causal_discovery import PC

    data = frame.astype({"kind": "category"})
    options = {"significance_level": ALPHA, "orient_rule": orient_rule, "show_progress": False}
    search = PC(variant="stable", ci_test=causal.PgmpyTest(data), **options).fit(data)
    assert set(search.causal_graph_.edges) == EDGES


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_dowhy(frame):
    """DoWhy holds SciPy back, so it needs an environment of its own."""
    gcm = pytest.importorskip("dowhy.gcm")
    import networkx as nx

    data = frame.assign(kind=("k" + frame["kind"].astype(str)).astype(object))
    test = partial(causal.dowhy_test, rng=1)
    refute = partial(
        gcm.refute_causal_structure, independence_test=test, conditional_independence_test=test
    )
    assert refute(nx.DiGraph(EDGES), data)[0] == gcm.RejectionResult.NOT_REJECTED
    assert (
        refute(nx.DiGraph(EDGES - {("a", "c")} | {("a", "d")}), data)[0]
        == gcm.RejectionResult.REJECTED
    )


@pytest.mark.parametrize("method", ["run_pcmci", "run_pcmciplus"])
def test_tigramite(rng, method):
    from tigramite.data_processing import DataFrame
    from tigramite.pcmci import PCMCI

    state, (e, f) = rng.integers(12, size=400), rng.normal(size=(2, 400))
    y = 2 * (np.roll(state, 1) % 2) + e
    values = np.c_[state, y, (np.roll(y, 1) - 1) ** 2 + f]
    series = DataFrame(values, data_type=np.tile([1, 0, 0], (400, 1)))
    level = {"alpha_level": ALPHA} if method == "run_pcmci" else {}
    found = getattr(PCMCI(series, causal.TigramiteTest()), method)(
        tau_max=1, pc_alpha=ALPHA, **level
    )
    assert np.argwhere(found["graph"] != "").tolist() == [[0, 1, 1], [1, 2, 1]]
    assert found["val_matrix"][0, 1, 1] == pytest.approx(0.7, abs=0.1)


def test_a_refusal_keeps_the_edge(rng):
    with pytest.warns(pp.PerpendWarning, match="an edge is kept untested"):
        assert causal.dowhy_test(*chequerboard(rng, 2000)) == 0


def test_an_unknown_column_is_named(frame):
    with pytest.raises(ValueError, match="'knd' is not a column of data"):
        causal.PgmpyTest(frame, categorical=["knd"])


def test_the_packages_stay_optional():
    loaded = run_python("import sys, perpend.causal; print(*sys.modules)").split()
    assert not {"causallearn", "pgmpy", "dowhy", "tigramite"} & set(loaded)
