"""Time and peak memory of each feature, at a usual size and at ten times that.

    python benchmarks/features.py [--jobs JOB ...] [--interfaces NAME ...] [--only WORD] [--cpu]

Each job, interface and size has a fresh process, whose peak is reset before each feature. Python's
figures leave out imports, and the window's those of its start. Needs Linux, but no display.

In the window a timer ticks every 5 ms, and input events are taken to arrive evenly in time.
Hovering, pausing and Escape are answered at the next tick. A click or a key that the window holds
back for a job counts as unanswered until it is carried out or a progress dialog shows.
"""

import argparse
import os
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
from feature_inputs import write

USUAL = {"rows": 1000, "hidden": (64, 32), "epochs": 2, "cut": 0}
WIDE = {"hidden": (128, 128)}, {"hidden": (440, 440)}  # 21,000 and 209,000 weights.
ON_ANY = "open project|save|undo|rewind"
# What grows, its two sizes, and the features that depend on it.
JOBS = {
    "rows": ([{"rows": 10_000}, {"rows": 100_000}], "^(?!export)|with rows"),
    "weights": (WIDE, f"{ON_ANY}|maps|explain|predict csv|export(?!.*(rows|history))"),
    "pruned": ([size | {"cut": 0.8} for size in WIDE], f"{ON_ANY}|maps|export (onnx|npz)"),
    "layers": ([{"hidden": (16,) * n} for n in (5, 50)], f"{ON_ANY}|maps|export (onnx|numpy)"),
    "epochs": ([{"rows": 40, "epochs": n} for n in (1000, 10_000)], f"{ON_ANY}|history"),
}
PROMPT, WORST_SHOWN = 0.05, 8


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    clicks: np.ndarray  # The stretches of time in which no click is answered,
    hovers: np.ndarray  # and those in which nothing is.


def clock(children=False):
    """With --cpu other programs do not count, but a wait includes all that other threads do."""
    cpu = time.process_time() + children * sum(os.times()[2:4])
    return cpu if os.environ.get("BY_CPU") else time.perf_counter()


def features(interface, ticked):
    if interface == "window":
        from feature_window import in_window

        return in_window(ticked)
    from feature_scripts import in_python, on_command_line

    return in_python() if interface == "python" else on_command_line()


def measure(folder, interface, patterns):
    os.chdir(folder)
    ticks, found = [], {}
    for title, feature in features(interface, lambda held: ticks.append((clock(), held))):
        if all(re.search(pattern, title) for pattern in patterns):
            Path("/proc/self/clear_refs").write_text("5")
            ticks[:], began = [(clock(), False)], clock(children=True)
            result = feature()
            seconds = clock(children=True) - began
            times, held = np.array([*ticks, (clock(), False)]).T
            status = result if interface == "command" else Path("/proc/self/status").read_text()
            peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
            found[title] = Cost(seconds, peak, np.diff(times[held == 0]), np.diff(times))
    return found


def prepare(folders, sizes):
    for folder, size in zip(folders, sizes, strict=True):
        os.chdir(folder)
        write(**USUAL | size)


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def late(gaps):
    """For how many seconds an event would wait over 50 ms: early in each longer gap."""
    return np.maximum(gaps - PROMPT, 0).sum()


def in_time(*stretches):
    return 1 - sum(map(late, stretches)) / sum(map(np.sum, stretches))


def line(job, title, interface, small, large):
    both = small, large
    cells = [f"{each.seconds:.3f}" for each in both] + [f"{large.seconds / small.seconds:.1f}"]
    cells += [f"{each.megabytes:.0f}" for each in both]
    cells += [f"{large.megabytes / small.megabytes:.1f}"]
    waits = [f"{1000 * each.clicks.max():.0f}" for each in both]
    waits += [f"{in_time(each.clicks):.1%}" for each in both]
    cells += [wait * (interface == "window") for wait in waits]
    return f"| {job} | {title} | {interface} | {' | '.join(cells)} |"


def summary(size, costs):
    """Long and smooth work lifts a share of all the time, so the features are counted too."""
    clicks = {name: cost.clicks for name, cost in costs.items()}
    shares = {name: in_time(gaps) for name, gaps in clicks.items()}
    hovers = in_time(*(cost.hovers for cost in costs.values()))
    print(f"\nAt {size}, answered within 50 ms:")
    print(f"  {in_time(*clicks.values()):.1%} of clicks and keys over all the time")
    print(f"  {np.mean([*shares.values()]):.1%} of them if each feature counts the same")
    print(f"  {hovers:.1%} of hovering, pausing and Escape over all the time")
    met = sum(share >= 0.99 for share in shares.values())
    print(f"  99% of clicks and keys in {met} of {len(shares)} features. The worst:")
    for name in sorted(shares, key=shares.get)[: min(WORST_SHOWN, len(shares) - met)]:
        longest, frozen = 1000 * clicks[name].max(), 1000 * costs[name].hovers.max()
        print(f"    {shares[name]:6.1%}  {name}: up to {longest:.0f} ms, hover {frozen:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    interfaces = ["python", "command", "window"]
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--interfaces", nargs="+", choices=interfaces, default=interfaces)
    parser.add_argument("--only", default="", help="features whose names match this pattern")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments, in_window = parser.parse_args(), ({}, {})
    heading = "Grows | Feature | Interface | s | s at 10× | Growth | MB | MB at 10× | Growth"
    print(f"| {heading} | Longest wait, ms | At 10× | Within 50 ms | At 10× |")
    print("|---" * 13 + "|")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(NEUROLOOM_HOME=home, QT_QPA_PLATFORM="offscreen")
        os.environ.update(BY_CPU="1" * arguments.cpu)
        for job in arguments.jobs:
            sizes, pattern = JOBS[job]
            folders = [tempfile.mkdtemp(dir=home) for _ in sizes]
            apart(prepare, folders, sizes)
            for interface in arguments.interfaces:
                work = partial(measure, interface=interface, patterns=(pattern, arguments.only))
                small, large = (apart(work, folder) for folder in folders)
                for title in (title for title in small if title in large):
                    print(line(job, title, interface, small[title], large[title]), flush=True)
                    if interface == "window":
                        for costs, found in zip(in_window, (small, large), strict=True):
                            costs[f"{title} ({job})"] = found[title]
    for size, costs in zip(("the usual size", "ten times that"), in_window, strict=True):
        if costs:
            summary(size, costs)


if __name__ == "__main__":
    main()
