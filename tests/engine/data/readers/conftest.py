import pytest

from neuroloom.engine.data.readers import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes from a file. In text, " / " is a line break."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        is_text = isinstance(content, str)
        path.write_bytes(content.replace(" / ", "\n").encode() if is_text else content)
        return read_table(path, ReadOptions(**options))

    return read


@pytest.fixture
def shown():
    """A reading's columns with numbers as numbers, all else as text, and None where missing."""

    def cell(column, value):
        if value != value:
            return None
        return value if column.type == "number" else column.text(value)

    return lambda reading: {
        column.name: [cell(column, value) for value in column.values.tolist()]
        for column in reading.table
    }
