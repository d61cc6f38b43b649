from ._cli.process import run

raise SystemExit(run())
