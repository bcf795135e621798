"""``python -m uncrease``."""

from uncrease.cli.main import main

raise SystemExit(main())
