"""neuroloom import"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.export.importing import import_weights
from ...engine.project.model import load
from .output import note
from .saving import Destination, add_saving


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", help="a .nloom file, or example:NAME")
    add("weights", metavar="WEIGHTS", type=Path, help="a .safetensors or .npz file")
    add_saving(parser, required=True)


def run(arguments: Namespace) -> None:
    out = Destination.checked(arguments, arguments.weights)
    done = import_weights(load(arguments.project), arguments.weights)
    saved = out.save(done.model)
    note(*done.notes)
    print(saved)
