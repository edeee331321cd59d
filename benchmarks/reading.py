"""Time and peak memory of opening a large CSV file, beside pandas.read_csv.

    python benchmarks/reading.py [--rows N] [--repeats N] [--styles clean gaps na european]

To open is to read the table and to propose its target and inputs. The readers take turns, each
in a thread of a fresh process, while the main thread ticks as a window would; the best of each
figure is shown. Imports are not timed, but count towards memory. Needs Linux or macOS.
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
from neuroloom.engine.project.draft import Draft

STYLES = ["clean", "gaps", "na", "european"]
READERS = ["pandas", "neuroloom"]


def write(path: Path, rows: int, style: str) -> None:
    """Thirty columns: an ID, a date, 20 measurements, 4 counts and 4 categories."""
    rng = np.random.default_rng(0)
    gaps = 0.02 if style in ("gaps", "na") else 0
    words = pa.array(["north", "south", "east", "west", "centre"])
    days = np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)
    columns = {"id": pa.array(np.arange(rows)), "day": pa.array(days)}
    for n in range(20):
        values = pa.array(rng.normal(50, 20, rows).round(4), mask=rng.random(rows) < gaps)
        if style == "european":
            values = pc.replace_substring(values.cast(pa.string()), ".", ",")
        if style == "na":
            values = values.cast(pa.string()).fill_null("NA")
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
    reports, ticks, cpu = [], [time.perf_counter()], time.process_time()

    def open_table() -> object:
        if reader == "pandas":
            return pd.read_csv(path, **dialect)
        reading = read_table(path, progress=lambda _: reports.append(time.perf_counter()))
        return Draft.of(path.name, reading)

    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(open_table)
        while not job.done():
            time.sleep(0.01)
            ticks.append(time.perf_counter())
    job.result()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "seconds": ticks[-1] - ticks[0],
        "CPU seconds": time.process_time() - cpu,
        "peak MB": peak / (1e6 if sys.platform == "darwin" else 1e3),
        "longest stall ms": 1000 * np.diff(ticks).max(),
        "longest silence ms": 1000 * np.diff([ticks[0], *reports, ticks[-1]]).max(),
    }


def compare(path: Path, style: str, repeats: int, processes: ProcessPoolExecutor) -> pd.DataFrame:
    turns = READERS * repeats
    runs = [processes.submit(measure, reader, path, style).result() for reader in turns]
    best = pd.DataFrame(runs, turns).groupby(level=0, sort=False).min()
    best.loc["ratio"] = best.loc["neuroloom"] / best.loc["pandas"]
    return best.round(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--styles", choices=STYLES, nargs="+", default=STYLES)
    arguments = parser.parse_args()
    processes = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, processes:
        path = Path(folder, "large.csv")
        for style in arguments.styles:
            processes.submit(write, path, arguments.rows, style).result()
            print(f"{style}: {arguments.rows:,} rows, {path.stat().st_size / 1e6:.0f} MB")
            print(compare(path, style, arguments.repeats, processes).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
