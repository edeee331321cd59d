"""Time and peak memory of opening a large CSV file, beside pandas.read_csv.

    python benchmarks/reading.py [--rows N] [--style clean|gaps|european]

Each reader runs in a thread of a fresh process, while the main thread ticks as a window would.
Imports are not timed, but count towards memory. Needs Linux or macOS.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from neuroloom.engine.data.readers import read_table
from neuroloom.engine.data.survey import propose_target, survey


def write(path: Path, rows: int, style: str) -> None:
    """Thirty columns: an ID, a date, 20 measurements, 4 counts and 4 categories."""
    rng = np.random.default_rng(0)
    gaps = 0.02 if style == "gaps" else 0
    words = pa.array(["north", "south", "east", "west", "centre"])
    days = np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)
    columns = {"id": pa.array(np.arange(rows)), "day": pa.array(days)}
    for n in range(20):
        values = pa.array(rng.normal(50, 20, rows).round(4), mask=rng.random(rows) < gaps)
        if style == "european":
            values = pc.replace_substring(values.cast(pa.string()), ".", ",")
        columns[f"measure{n}"] = values
    columns |= {f"count{n}": pa.array(rng.integers(0, 50, rows)) for n in range(4)}
    columns |= {f"group{n}": words.take(rng.integers(0, 5, rows)) for n in range(4)}
    separator = ";" if style == "european" else ","
    options = pyarrow.csv.WriteOptions(delimiter=separator, quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), path, options)


def measure(reader: str, path: Path, style: str) -> dict[str, float]:
    small = path.with_name("small.csv")
    small.write_text("a,b\n1,x\n")
    read_table(small), pd.read_csv(small)
    dialect = {"sep": ";", "decimal": ","} if style == "european" else {}
    reports, ticks = [], [time.perf_counter()]
    with ThreadPoolExecutor(1) as thread:
        if reader == "pandas":
            job = thread.submit(pd.read_csv, path, **dialect)
        else:
            job = thread.submit(
                read_table, path, progress=lambda _: reports.append(time.perf_counter())
            )
        while not job.done():
            time.sleep(0.01)
            ticks.append(time.perf_counter())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    figures = {
        "seconds": ticks[-1] - ticks[0],
        "peak MB": peak / (1e6 if sys.platform == "darwin" else 1e3),
        "longest stall ms": 1000 * np.diff(ticks).max(),
    }
    result = job.result()
    if reader != "pandas":
        survey(result.table, [propose_target(result.table)])
        figures["longest silence ms"] = 1000 * np.diff(reports).max()
        figures["survey seconds"] = time.perf_counter() - ticks[-1]
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--style", choices=["clean", "gaps", "european"], default="clean")
    arguments = parser.parse_args()
    processes = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, processes:
        path = Path(folder, "large.csv")
        processes.submit(write, path, arguments.rows, arguments.style).result()
        print(f"{arguments.rows:,} rows, 30 columns, {path.stat().st_size / 1e6:.0f} MB")
        for reader in ("pandas", "neuroloom"):
            figures = processes.submit(measure, reader, path, arguments.style).result()
            print(f"{reader:10}", ", ".join(f"{name} {x:.2f}" for name, x in figures.items()))


if __name__ == "__main__":
    main()
