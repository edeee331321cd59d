"""Files that ship with Neuroloom."""

from pathlib import Path

FOLDER = Path(__file__).parent
