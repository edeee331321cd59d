"""`python -m neuroloom.app` does what the `neuroloom` command does."""

from .cli import main

raise SystemExit(main())
