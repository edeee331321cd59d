"""neuroloom export"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.export import FORMATS, export
from ...engine.export.destination import check_destination
from ...engine.export.tables.recognising import EXPORTS
from .copies import keeping_data
from .options import add_model
from .output import loaded, note, progress_bar


def add_arguments(parser: ArgumentParser) -> None:
    formats = "; ".join(f"{format.name}: {format.purpose}" for format in FORMATS)
    add_model(parser)
    parser.add_argument("file", metavar="FILE", type=Path, help="its suffix chooses the format")
    parser.add_argument("--format", metavar="NAME", help=formats)
    parser.add_argument(
        "--with-rows", action="store_true", help="include the data's rows, where a format can"
    )


def run(arguments: Namespace) -> None:
    check_destination(path := arguments.file, [Path(arguments.model)])
    model = loaded(arguments.model)
    # “predict” takes the same two arguments, but its second is the data.
    copy = keeping_data(path, EXPORTS, "To use the model on it, run “neuroloom predict”.")
    with copy, progress_bar("Exporting") as progress:
        done = export(model, path, arguments.format, progress, arguments.with_rows)
    if arguments.with_rows and not (done.format.rows and model.project.data.table.rows):
        note("No rows were included: the model has none, or this format takes none.")
    print(done.report())
