"""The default test on copies of unrelated rows, whose values tie by chance too."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import perpend as pp
from harness import table

rng = np.random.default_rng(0)
N = 300
REPEATS = 1000

COPIES: dict[str, Callable[[], np.ndarray]] = {
    "A bootstrap": lambda: rng.integers(N, size=N),
    "A join": lambda: rng.integers(N, size=4 * N),
    "A sorted join": lambda: np.sort(rng.integers(N, size=4 * N)),
    "Each row thrice": lambda: rng.permutation(3 * N) % N,
}
ROWS: dict[str, Callable[[], pd.DataFrame]] = {
    "Continuous numbers": lambda: pd.DataFrame(rng.normal(size=(N, 2))),
    "Normal, to 2 decimals": lambda: pd.DataFrame(rng.normal(size=(N, 2)).round(2)),
    "Normal, to 1 decimal": lambda: pd.DataFrame(rng.normal(size=(N, 2)).round(1)),
    "Age and 4 labels": lambda: pd.DataFrame(
        {"age": rng.integers(18, 90, N), "kind": pd.Categorical(rng.integers(4, size=N))}
    ),
    "4 + 4 columns of counts": lambda: pd.DataFrame(rng.poisson(3, (N, 8))),
    "3 labels and 4 labels": lambda: pd.DataFrame(rng.integers((3, 4), size=(N, 2))).astype(
        "category"
    ),
}


def is_rejected(rows: pd.DataFrame) -> bool:
    half = rows.shape[1] // 2
    x, y = rows.iloc[:, :half], rows.iloc[:, half:]
    return pp.independence_test(x, y, n_resamples=99, rng=rng).pvalue <= 0.05


def false_alarms() -> Iterator[list[str]]:
    for name, draw in ROWS.items():
        shares = (
            np.mean([is_rejected(draw().iloc[copies()]) for _ in range(REPEATS)])
            for copies in COPIES.values()
        )
        yield [name, *(f"{share:.1%}" for share in shares)]


def main() -> None:
    warnings.simplefilter("ignore", pp.PerpendWarning)
    table(["Rows", *COPIES], false_alarms())


if __name__ == "__main__":
    main()
