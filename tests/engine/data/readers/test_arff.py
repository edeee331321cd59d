from importlib.resources import files

import pytest

from neuroloom.engine.basics import Refusal, unwatched
from neuroloom.engine.data.readers import ReadOptions, read_table
from neuroloom.engine.data.readers.files import file_cells

HEAD = "@relation r / @attribute n numeric / @attribute c {b, a} / @data / "


def test_all_kinds_of_attribute(read, shown):
    reading = read(
        r"""% a comment
        @RELATION 'all kinds'
        @ATTRIBUTE 'size in cm' integer [1,10]
        @attribute kind{ z, 'a, b', "it's",
            NA, Z, '?' }  % the list goes on
        @attribute remark string
        @attribute seen date "dd/MM/yyyy 'at' HH:mm"
        @attribute born DATE
        @data
        1.234, 'a, b', 'say \'hi\' 100%', '02/01/2024 at 10:30', 2001-04-03T12:12:12
        ?,NA,?,?,?  % nothing known
        3 Z null ? ?
        4,'?',"",?,?,{2}
        """,
        "kinds.arff",
    )
    assert shown(reading) == {
        "size in cm": [1.234, None, 3, 4],
        "kind": ["a, b", "NA", "Z", "?"],
        "remark": ["say 'hi' 100%", None, "null", None],
        "seen": ["2024-01-02 10:30:00", None, None, None],
        "born": ["2001-04-03 12:12:12", None, None, None],
    }
    assert reading.table["kind"].labels == ("z", "a, b", "it's", "NA", "Z", "?")
    assert reading.notes == ("The weights given to 1 row are not used.",)
    assert (reading.options.types, reading.options.literal) == ({}, ())


def test_sparse_rows_leave_out_zeros_and_first_labels(read, shown):
    reading = read(HEAD + "{0 2.5, 1 a} / {} / {1 ?} / {0 1}, {3}")
    assert shown(reading) == {"n": [2.5, 0, 0, 1], "c": ["a", "b", None, "b"]}


def test_an_undeclared_label_is_named(read):
    assert "declared category counts as missing: “q” (row 6)" in read(HEAD + "1,a / 2,q").notes[0]


def test_declared_types_can_be_overruled(read):
    assert read(HEAD + "1,a / 2,b", types={"n": "category"}).table["n"].labels == ("1", "2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "1,a,3", "Line 5 has 3 values, but the file declares 2 attributes"),
        (HEAD + "{2 1}", "Line 5 is not a sparse row"),
        (HEAD, "no rows of data"),
        ("@relation r / @attribute a real", "no @data line"),
        ("@relation r / @attribute bag relational", "the type “relational”"),
        ("a,b / 1,2", "Line 1 should declare an ARFF attribute"),
    ],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text, "faulty.arff")


def test_iris():
    table = read_table(files("neuroloom.resources") / "data" / "iris.arff").table
    assert [column.values[0] for column in table] == [5.1, 3.5, 1.4, 0.2, 0]
    assert (table.rows, len(table["class"].labels)) == (150, 3)


@pytest.mark.parametrize("types", [{}, {"n": "category", "c": "text", "s": "category"}])
@pytest.mark.parametrize("dense_rows", [(), (0, 1), (2,), (0, 3)])
def test_sparse_rows_read_as_their_dense_form(read, shown, tmp_path, dense_rows, types):
    head = HEAD.replace("@data", "@attribute s string / @attribute d date / @data")
    sparse = ["{0 2.50, 1 a}", "{1 b, 0 0, 3 2020-01-02}", "{2 w, 1 ?}", "{0 x, 1 q}"]
    day = "1970-01-01"
    dense = [f"2.50,a,?,{day}", "0,b,?,2020-01-02", f"0,?,w,{day}", f"x,q,?,{day}"]
    mixed = [(dense if row in dense_rows else sparse)[row] for row in range(4)]
    found = []
    for rows in dense, mixed:
        reading = read(head + " / ".join(rows), "t.arff", types=types)
        cells = file_cells(tmp_path / "t.arff", ReadOptions(), unwatched).columns
        texts = [column.to_pylist() for column in cells.values()]
        found.append((shown(reading), reading.notes, [c.spellings for c in reading.table], texts))
    assert found[0] == found[1]
