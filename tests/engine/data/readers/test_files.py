import gzip
import io
import subprocess
import sys
import threading

import numpy as np
import pytest

from neuroloom.engine.basics import Refusal
from neuroloom.engine.data.readers import blocks, files, limits, read_table


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(Refusal, match="There is no file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(Refusal, match="is a folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (bytes(range(256)) * 4, "neither text"),
        (bytes(100), "neither text"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "neither text"),
        (b'[{"a": 1}, {"a": 2}]', "JSON"),
        (b"<html><table></table></html>", "HTML"),
        (b"PAR1 and no more", "is damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "is damaged"),
    ],
)
def test_files_without_a_table(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_contents_count_for_more_than_the_suffix(read):
    assert read("a\tb / 1\t2", "export.XLS").table.names == ("a", "b")


def test_an_encoding_that_changes_late(read, monkeypatch):
    monkeypatch.setattr(files, "DETECTED_BYTES", 20)
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        read(b"a,b\n" + b"x,1\n" * 50 + b"K\xf8ge,2\n")


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MOST_ROWS", "more than 3 rows"),
        ("MOST_COLUMNS", "more than 3 columns"),
        ("MOST_CELLS", "more than 3 cells"),
        ("MOST_BYTES", "the limit is"),
    ],
)
def test_limits(read, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(Refusal, match=cause):
        read("a,b,c,d" + " / 1,2,3,4" * 4)


def test_the_unpacked_size_counts(read, monkeypatch):
    file = io.BytesIO()
    np.savez_compressed(file, X=np.zeros(100_000))
    monkeypatch.setattr(limits, "MOST_BYTES", 10 * len(file.getvalue()))
    with pytest.raises(Refusal, match="the limit is"):
        read(file.getvalue(), "packed.npz")


@pytest.fixture
def many_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 20_000)
    path = tmp_path / "long.csv"
    path.write_text("n,half\n" + "".join(f"{n},{n / 2}\n" for n in range(70_000)))
    return path


def test_progress_rises_to_the_end(many_blocks):
    shares = []
    table = read_table(many_blocks, progress=shares.append).table
    assert np.array_equal(table["half"].values, np.arange(70_000) / 2)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize("moment", [0.1, 0.7])
def test_cancelling_leaves_no_thread(many_blocks, moment):
    def cancel(share):
        if share > moment:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        read_table(many_blocks, progress=cancel)
    assert set(threading.enumerate()) == before


def test_importing_is_light():
    modules = "neuroloom.engine.data.readers, neuroloom.engine.data.survey"
    check = f"import sys, {modules}; assert not {{'pandas', 'pyarrow'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
