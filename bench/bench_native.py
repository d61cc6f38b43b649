"""Calls through C++ and C, beside the same calls through Python. It needs a C++ compiler."""

import os
import subprocess
import sys
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import perpend as pp
from harness import duration, seconds, table

SMALL, LARGE = 200, 5000
INTERFACES = ("C++", "C", "Python")
HERE = Path(__file__).resolve().parent


def compiled(folder: Path) -> Path:
    """native_calls.cpp, linked to the library that the package uses."""
    program, library = folder / "native_calls", pp.get_library_dir()
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-O1", HERE / "native_calls.cpp"]
    command += [f"-I{HERE.parent}/cpp/include", f"-L{library}", f"-Wl,-rpath,{library}"]
    subprocess.run([*command, "-lperpend", "-o", program], check=True)
    return program


def timings(program: Path, n: int) -> dict[str, dict[str, float]]:
    """By call and interface. The program names each call by the Python that does the same."""
    a, b = both = np.random.default_rng(0).normal(size=(2, n, 5))
    both.tofile(file := program.with_name("values"))
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for line in subprocess.check_output([program, file, str(n)], text=True).splitlines():
        call, interface, elapsed = line.split("\t")
        found[call][interface] = float(elapsed)
    names = vars(pp) | {"a": a, "b": b, "x": a[:, 0], "y": b[:, 0]}
    names |= {"reference": pp.Reference(a), "monitor": pp.Monitor(a)}
    for call, times in found.items():
        times["Python"] = seconds(partial(eval, compile(call, call, "eval"), names), 0.05)
    return found


def main(small: int = SMALL, large: int = LARGE) -> None:
    warnings.simplefilter("ignore", pp.PerpendWarning)
    with TemporaryDirectory() as folder:
        program = compiled(Path(folder))
        by_size = [timings(program, n) for n in (small, large)]

    def row(call: str) -> list[str]:
        times = (found[call].get(name) for found in by_size for name in INTERFACES)
        return [f"`{call}`", *(duration(each) if each else "" for each in times)]

    header = [f"{n:,} rows, {name}" for n in (small, large) for name in INTERFACES]
    table(("x, y: 1 column; a, b: 5", *header), map(row, by_size[0]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
