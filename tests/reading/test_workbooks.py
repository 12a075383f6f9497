"""libreoffice.xlsx and .ods were written by LibreOffice, from a sheet with merged labels, a total
by formula, formatting far from the table, a hidden sheet and a sheet with a division by zero."""

import io
import zipfile

import openpyxl
import pytest

import clusterlab as cl
from tests.reference import ROOT

KINDS = ROOT / "tests/data/inputs/real-kinds"
SITES = ["North", "North", "North", "South", "South"]


def saved(*rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_merged_label_holds_for_each_of_its_rows():
    assert list(cl.read_table(KINDS / "merged_sites.xlsx").site) == SITES


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_workbook_from_libreoffice(ending):
    table = cl.read_table(KINDS / f"libreoffice.{ending}", sheet="shells")
    assert (list(table.site), list(table.length)) == (SITES, [10, 12, 30, 31, 55])
    with pytest.raises(cl.InputError, match=r"'B'.*'length' holds '#DIV/0!'"):
        cl.read_table(KINDS / f"libreoffice.{ending}", sheet="faulty")
    with pytest.raises(cl.InputError, match="has 'shells' and 'faulty'"):
        cl.read_table(KINDS / f"libreoffice.{ending}")


@pytest.mark.parametrize(("cell", "cause"), [("#REF!", "#REF!"), ("=1+1", "no saved result")])
def test_a_column_with_no_numbers_left_is_refused(cell, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.read_table(saved(["name", "x", "y"], ["A", 1, cell], ["B", 5, cell], ["C", 2, cell]))


def test_a_far_cell_is_refused_before_room_is_set_aside_for_it():
    with pytest.raises(cl.InputError, match="spans 17,179,869,184 cells"):
        cl.read_table(saved(["name", "x"], ["A", 1], ["B", 2], XFD1048576="x"))


def with_far_cell(rows, columns):
    far = (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="{columns}"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row></table:table>'
    )
    with (
        zipfile.ZipFile(KINDS / "libreoffice.ods") as old,
        zipfile.ZipFile(packed := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</table:table>", far.encode(), 1))
    return packed.getvalue()


def test_a_far_cell_in_ods():
    with pytest.raises(cl.InputError, match="the limit is 3,000,000"):
        cl.read_table(with_far_cell(50_000, 1023), sheet="shells")
