"""Each command, from start to exit, beside the time that Python takes just to read its file."""

import compileall
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import perpend
from harness import duration, table

SMALL, LARGE = 1000, 200_000
FORMATS = ("csv", "parquet")
COMMANDS = (
    "screen {0}",
    "test {0} -x price -y visits",
    "fit {0} -o state --by day",
    "check state {1}",
    "compare {0} {1} --ignore day",
)
"""Of a file, and of a batch with a tenth of its rows."""


def orders(n: int, seed: int) -> pd.DataFrame:
    """Twelve columns, as an export has them: floats, prices, counts, labels, dates and gaps."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, 6))).add_prefix("score")
    return frame.assign(
        price=rng.lognormal(3, 1, n).round(2),
        weight=np.where(rng.random(n) < 0.05, np.nan, rng.gamma(2, size=n).round(3)),
        visits=rng.poisson(3, n),
        shop=rng.choice(["north", "south", "east", "west"], n),
        paid=rng.random(n) < 0.8,
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(n) * 25 // n, "D"),
    )


def process_seconds(arguments: list[str], folder: str, budget: float = 0.7) -> float:
    """The least time of as many runs of Python as fit the budget."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 3):  # The second is an alarm.
            raise RuntimeError(done.stderr.decode())
    return min(times)


def rows(sizes: tuple[int, ...], folder: str) -> Iterator[list[str]]:
    files = [(f"{n}.{kind}", f"{n // 10}.{kind}", kind) for n in sizes for kind in FORMATS]
    for n in {*sizes, *(n // 10 for n in sizes)}:
        frame = orders(n, seed=n)
        frame.to_csv(Path(folder, f"{n}.csv"), index=False)
        frame.to_parquet(Path(folder, f"{n}.parquet"))

    def column(file: str, batch: str, kind: str) -> Iterator[float]:
        for command in COMMANDS:
            yield process_seconds(["-m", "perpend", *command.format(file, batch).split()], folder)
        for peer in ("pandas", "polars"):
            yield process_seconds(["-c", f"import {peer}; {peer}.read_{kind}({file!r})"], folder)

    names = [f"`perpend {command.split()[0]}`" for command in COMMANDS]
    names += ["pandas, only reading", "polars, only reading"]
    for name, *times in zip(names, *(list(column(*each)) for each in files), strict=True):
        yield [name, *map(duration, times)]


def main(small: int = SMALL, large: int = LARGE) -> None:
    compileall.compile_dir(Path(perpend.__file__).parent, quiet=1)  # As pip does.
    header = [f"{n:,} rows, {kind}" for n in (small, large) for kind in ("CSV", "Parquet")]
    with TemporaryDirectory() as folder:
        table(("12 columns", *header), rows((small, large), folder))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
