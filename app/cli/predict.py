"""neuroloom predict"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...engine.basics import Refusal, counted, unwatched
from ...engine.export.destination import check_destination
from ...engine.export.tables.predictions import predict_file
from ...engine.export.tables.recognising import PREDICTIONS
from ...engine.project.new_data.other_subjects import check_takes_rows
from .copies import keeping_data
from .options import add_model, add_reading, add_steps, reading_options, refuse_options
from .output import loaded, note, progress_bar
from .subjects import forecasts


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    # With nargs="?", no option could stand between the model and the data.
    parser.add_argument(
        "data", metavar="DATA", type=Path, help="a table, an image or a folder of pictures"
    ).required = False
    add_steps(parser, "so many after the end of DATA or, without it, of the project's series")
    parser.add_argument(
        "--out", metavar="FILE", type=Path, help="a .csv, .tsv or .xlsx file; else CSV is printed"
    )
    add_reading(parser)


def run(arguments: Namespace) -> None:
    out, options = arguments.out, reading_options(arguments)
    if out:
        check_destination(out, [Path(arguments.model)])
    model = loaded(arguments.model)
    if model.project.data.subject == "forecast":
        with keeping_data(out, PREDICTIONS):
            forecasts.predict(model, arguments)
        return
    check_takes_rows(model.project.data)
    refuse_options(arguments, ["steps"], "a model that is no forecast")
    if not arguments.data:
        raise Refusal("Give the DATA to predict, after the model.")
    with keeping_data(out, PREDICTIONS), progress_bar("Predicting") as progress:
        # A bar would break into the rows that appear on the same terminal.
        progress = progress if out or not sys.stdout.isatty() else unwatched
        done = predict_file(model, arguments.data, out or sys.stdout.buffer, options, progress)
    sys.stdout.flush()
    note(*done.notes)
    if out:
        print(f"Wrote {counted(done.rows, 'prediction')} to “{out}”.")
