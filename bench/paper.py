"""Repeat Figure 2 and Table 1 of Gretton et al. (2008), A Kernel Statistical Test of Independence.

It takes about 25 minutes of one core.
"""

import argparse
import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import perpend as pp
from baselines import functional_correlation, power_divergence
from harness import FIGURES, table
from perpend.datasets import rotated_sources

LEVEL = 0.05
REPETITIONS = 500  # Of Figure 2, as in the paper.
SIZES, DIMENSIONS = (128, 512, 1024, 2048), (1, 2, 4)
PICTURED = [(128, 1), (128, 2), (1024, 4), (512, 1), (512, 2), (2048, 4)]
ANGLES = {"0": 0, "π/16": np.pi / 16, "π/8": np.pi / 8, "π/4": np.pi / 4}
MOST_ROWS_FOR_UNIFORM_PERMUTATIONS = 512
TESTS = ("HSIC, gamma", "HSIC, permutation", "PD", "fCorr", "default")

KERNELS = {"words": pp.kernels.BagOfWords(), "spectrum": pp.kernels.Spectrum(10)}
# Acceptance under H0 and H1 by gamma, then by permutation, on the Canadian Hansard.
PUBLISHED = {
    ("words", 10): {
        "agriculture": (1, 0.99, 0.94, 0.18),
        "fisheries": (1, 1, 0.94, 0.2),
        "immigration": (1, 1, 0.96, 0.09),
    },
    ("spectrum", 10): {
        "agriculture": (1, 1, 0.95, 0),
        "fisheries": (1, 1, 0.94, 0),
        "immigration": (1, 1, 0.91, 0),
    },
    ("words", 50): {
        "agriculture": (1, 0, 0.93, 0),
        "fisheries": (1, 0, 0.93, 0),
        "immigration": (0.99, 0, 0.94, 0),
    },
    ("spectrum", 50): {
        "agriculture": (1, 0, 0.95, 0),
        "fisheries": (1, 0, 0.95, 0),
        "immigration": (1, 0, 0.95, 0),
    },
}


def pvalue(test: str, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> float:
    if test == "PD":
        return power_divergence(x, y)
    if test == "fCorr":
        return functional_correlation(x, y)
    null = "permutation" if len(x) <= MOST_ROWS_FOR_UNIFORM_PERMUTATIONS else "cyclic"
    options = {
        "HSIC, gamma": {"measure": "hsic", "null": "gamma"},
        "HSIC, permutation": {"measure": "hsic", "null": null, "n_resamples": 200},
        "default": {"n_resamples": 199},
    }
    return pp.independence_test(x, y, **options[test], rng=rng, n_threads=1).pvalue


def acceptance(test: str, n: int, d: int, repetitions: int) -> np.ndarray:
    """How often the test accepts independence, at each angle. All tests see the same samples."""
    accepted = np.zeros(len(ANGLES))
    for (k, angle), repetition in itertools.product(enumerate(ANGLES.values()), range(repetitions)):
        rng = np.random.default_rng([n, d, k, repetition])
        accepted[k] += pvalue(test, *rotated_sources(n, angle, d, rng=rng), rng) > LEVEL
    return accepted / repetitions


def figure_2(repetitions: int) -> Iterator[list[str]]:
    """Yield the rows of a table, and then save the manual's picture if this is a whole run."""
    results = {}
    for d, n in itertools.product(DIMENSIONS, SIZES):
        tests = [test for test in TESTS if test != "fCorr" or d == 1]
        rates = results[n, d] = {test: acceptance(test, n, d, repetitions) for test in tests}
        yield [f"{n:,}", str(d), *(" ".join(f"{r:.2f}" for r in rates.get(t, ())) for t in TESTS)]
    if repetitions >= REPETITIONS:
        draw(results)


def draw(results: dict[tuple[int, int], dict[str, np.ndarray]]) -> None:
    figure, panels = plt.subplots(2, 3, figsize=(9, 5.5), sharey=True, layout="constrained")
    for (n, d), panel in zip(PICTURED, panels.flat, strict=True):
        panel.axhline(1 - LEVEL, color="0.8", linewidth=1)
        for test, rate in results[n, d].items():
            k = TESTS.index(test)
            style = {"color": f"C{k}", "marker": "oxs^D"[k], "markersize": 4, "linewidth": 1}
            panel.plot(list(ANGLES.values()), rate, label=test, **style)
        panel.set_title(f"n = {n:,}, d = {d}", fontsize="medium")
        panel.set_xticks(list(ANGLES.values()), list(ANGLES))
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    figure.supxlabel("angle of rotation", fontsize="medium")
    figure.supylabel("acceptance of independence", fontsize="medium")
    figure.savefig(FIGURES / "paper.png", dpi=80)


def text_acceptance(
    texts: list[dict[str, str]], kernel: pp.kernels.Kernel, n: int, repetitions: int
) -> np.ndarray:
    """Acceptance under H0 and H1, a row each for the gamma, permutation and Pearson III nulls."""
    english, french = (
        pp.gram([text[language].lower() for text in texts], kernel=kernel, n_threads=1)
        for language in ("en", "fr")
    )
    rng, accepted = np.random.default_rng(0), np.zeros((3, 2))
    for _ in range(repetitions):
        chosen, others = rng.choice(len(texts), (2, n), replace=False)
        x = pp.Gram(english[np.ix_(chosen, chosen)])
        for h, partners in enumerate([others, chosen]):
            y = pp.Gram(french[np.ix_(partners, partners)])
            for k, null in enumerate(["gamma", "permutation", "pearson"]):
                result = pp.independence_test(
                    x, y, measure="hsic", null=null, n_resamples=200, rng=rng, n_threads=1
                )
                accepted[k, h] += result.pvalue > LEVEL
    return accepted / repetitions


def table_1(statutes: Path, repetitions: int) -> Iterator[list[str]]:
    with statutes.open(encoding="utf-8", newline="") as file:
        provisions = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for (kernel, n), topics in PUBLISHED.items():
        for topic, published in topics.items():
            texts = [row for row in provisions if row["topic"] == topic]
            gamma, permutation, pearson = text_acceptance(texts, KERNELS[kernel], n, repetitions)
            pairs = gamma, published[:2], permutation, published[2:], pearson
            yield [kernel, str(n), topic, *(f"{h0:.2f} / {h1:.2f}" for h0, h1 in pairs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "statutes", nargs="?", type=Path, help="a tab-separated file with columns topic, en and fr"
    )
    parser.add_argument("--repetitions", type=int, help="instead of the paper's 500 and 300")
    arguments = parser.parse_args()

    if arguments.statutes:
        print("\nTable 1: acceptance of independence for unrelated texts / for translations")
        header = ["Kernel", "n", "Topic", "Gamma", "Published", "Permutation", "Published"]
        table([*header, "Pearson III"], table_1(arguments.statutes, arguments.repetitions or 300))
    else:
        print("Skipping Table 1: give the path of the statutes file, as docs/paper.md describes.")
    print(f"\nFigure 2: acceptance of independence at the angles {', '.join(ANGLES)}")
    table(["n", "d", *TESTS], figure_2(arguments.repetitions or REPETITIONS))


if __name__ == "__main__":
    main()
