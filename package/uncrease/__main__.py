"""``python -m uncrease``."""

from uncrease.cli.main import run_program

raise SystemExit(run_program())
