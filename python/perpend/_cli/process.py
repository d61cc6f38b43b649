"""The command line as a process of its own, which is free to start and end quickly."""

from __future__ import annotations

import gc
import sys

from .commands import main


class _WithoutPandas:
    """PyArrow imports pandas wherever it can. No command needs it, and it doubles a short run."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the command line does without pandas", name=name)


def run() -> int:
    sys.meta_path.insert(0, _WithoutPandas())
    status = main()
    gc.freeze()  # Or the exit would search every module's objects for cycles.
    return status
