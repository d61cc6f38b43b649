"""Estimators and score functions for scikit-learn."""

from .._extras import require

require("sklearn", "sklearn")

from ._amari import amari_index  # noqa: E402
from ._isa import ISA  # noqa: E402
from ._selection import FOCI, MRMR, dependence_scores  # noqa: E402

__all__ = [
    "FOCI",
    "ISA",
    "MRMR",
    "amari_index",
    "dependence_scores",
]
