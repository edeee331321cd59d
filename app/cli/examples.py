"""neuroloom examples"""

from argparse import ArgumentParser, Namespace

from ...engine.project.examples import EXAMPLES
from ...engine.project.model import EXAMPLE_PREFIX
from .options import add_json
from .output import print_json, print_table


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(arguments: Namespace) -> None:
    titles = {name: title for name, (title, _) in EXAMPLES.items()}
    if arguments.json:
        print_json([{"name": name, "title": title} for name, title in titles.items()])
    else:
        print_table([(EXAMPLE_PREFIX + name, title) for name, title in titles.items()], "<")
