import datetime

import openpyxl
import pytest

from grader.errors import GraderError
from grader.spreadsheet import Row, csv_text, read_rows


@pytest.mark.parametrize(
    "text",
    [
        'id,name\n007,"Sample, Zoë"\n',
        "id;name\r\n007;Sample, Zoë\r\n;\r\n",
        "id\tname\n007\tSample, Zoë",
        "sep=;\nid;name\n007;Sample, Zoë\n",
        '\ufeff"id", "name"\n\n 007 , "Sample, Zoë"\n',
    ],
)
def test_csv_from_any_locale(tmp_path, text):
    (tmp_path / "r.csv").write_bytes(text.encode())
    cells = [row.cells for row in read_rows(tmp_path / "r.csv")]
    assert cells == [("id", "name"), ("007", "Sample, Zoë")]


def test_an_open_quotation_cannot_swallow_rows(tmp_path):
    (tmp_path / "r.csv").write_text('id,name\n1,"Sample 1\n2,Sample 2\n')
    with pytest.raises(GraderError, match=r"r\.csv:2: A quotation mark opens"):
        read_rows(tmp_path / "r.csv")


def test_workbook_cells_read_as_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], ["007", 20271234567, 0.1 + 0.2, datetime.date(2027, 3, 5)]]:
        book.active.append(row)
    book.save(tmp_path / "r.xlsx")
    assert read_rows(tmp_path / "r.xlsx") == [Row(2, ("007", "20271234567", "0.3", "2027-03-05"))]


def test_a_broken_workbook_is_named(tmp_path):
    (tmp_path / "r.xlsx").write_bytes(b"PK not a zip")
    with pytest.raises(GraderError, match="workbook cannot be read"):
        read_rows(tmp_path / "r.xlsx")


def test_text_cannot_become_a_formula():
    row = ["=1+1", " @x", "＋1", "-1", -1.5, 'a "b", c', "a\r=1"]
    assert csv_text([row]) == '\'=1+1,\' @x,\'＋1,\'-1,-1.5,"a ""b"", c","a\n=1"\n'
