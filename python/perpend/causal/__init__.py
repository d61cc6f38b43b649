"""perpend's test of conditional independence, in the forms that causal-discovery packages take.

| Package | Adapter |
| --- | --- |
| causal-learn | `causal_learn` |
| pgmpy | `PgmpyTest` |
| DoWhy's gcm | `dowhy_test` |
| tigramite | `TigramiteTest` |

Each reports `TestResult.tail_pvalue`, so any significance level works. Each takes the keywords of
`independence_test`, with a fixed ``rng`` by default. A ``regressor`` and the measures ``"kci"`` and
``"rcot"`` apply only to the tests in which something is given. Where the test raises
`ConfoundedError`, they warn and report a p-value of 0: the edge stays, since nothing has shown that
it can go.
"""

from ._adapters import PgmpyTest, TigramiteTest, causal_learn, dowhy_test

__all__ = ["PgmpyTest", "TigramiteTest", "causal_learn", "dowhy_test"]
