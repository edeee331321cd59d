"""The command line. Only the chosen command is imported, so that `--help` comes up at once."""

import io
import os
import sys
from argparse import ArgumentError, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

# Each is a module of this package, with `add_arguments(parser)` and `run(arguments)`.
COMMANDS = {
    "describe": "Show how a data file, or a folder of pictures, is read",
    "train": "Train a project, or a network proposed for a data file",
    "tune": "Search for the best settings and layers",
    "predict": "Predict each row of a data file, or the future of a series",
    "generate": "Write what a generator makes, or complete a sentence",
    "evaluate": "Score a model on a data file that has the targets",
    "export": "Write a model, or its weights, for other programs",
    "import": "Load weights from npz or safetensors into a project's network",
    "examples": "List the example projects",
    "lessons": "List the lessons",
    "mark": "Check students' projects against a lesson's goals",
}
# The last two are what a shell reports for a program that the signal has ended.
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ArgumentError(None, message)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    command = words[0] if words and words[0] in COMMANDS else ""
    try:
        return _run(command, words[1:]) if command else _open_designer(words)
    except ArgumentError as error:
        return _fail(f"{error}; see “neuroloom {command + ' ' if command else ''}--help”.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except OSError as error:
        _drop_output()
        return _fail(f"Reading or writing failed: {error.strerror or error}.")


def _run(command: str, words: list[str]) -> int:
    from ...engine import Refusal
    from .options import explained

    module = import_module(".importing" if command == "import" else f".{command}", __name__)
    parser = Parser(f"neuroloom {command}", description=f"{COMMANDS[command]}.", allow_abbrev=False)
    module.add_arguments(parser)
    try:
        module.run(parser.parse_args(words))
        sys.stdout.flush()
    except Refusal as refusal:
        return _fail(explained(refusal))
    except MemoryError:
        return _fail("There is not enough memory for this. Use fewer rows, or a smaller network.")
    return 0


def _open_designer(words: list[str]) -> int:
    listing = "".join(f"\n  {name:10}{text}" for name, text in COMMANDS.items())
    parser = Parser(
        "neuroloom",
        usage="neuroloom [PROJECT or DATA]\n       neuroloom COMMAND ...",
        description="Draw a neural network, watch it learn, export its weights.",
        epilog=f"commands, each with its own --help:{listing}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file",
        nargs="?",
        help="a project, a lesson, example:NAME, lesson:NAME, a table or pictures",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    arguments, others = parser.parse_known_args(words)
    if arguments.version:
        from importlib.metadata import version

        print("Neuroloom", version("neuroloom"))
        return 0
    file: str | None = arguments.file
    if file and not file.startswith(("example:", "lesson:")) and not Path(file).exists():
        parser.error(f"“{file}” is neither a command nor a file")
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    from ..launch import launch

    return launch(file)


def _fail(message: str) -> int:
    with suppress(OSError):  # The status must tell it, if standard error is on the full disk too.
        print("neuroloom:", *message.splitlines(), file=sys.stderr)
    return BAD_INPUT


def _drop_output() -> None:
    """Otherwise Python would try again on its way out, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
