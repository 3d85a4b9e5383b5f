import pytest

from tests.convert.reading import read
from wellread.core.errors import Unreadable

WEB_PAGE = """<html><body><h1>Stock</h1><table><tr><td><table>
<tr><td>Region<td>Zip<td>Units<tr><td rowspan="2">North<br>east<td>00501<td>4<tr><td>00502<td>9
</table></table><p>Counted on the first of the month.</p>"""

WORKBOOK = """<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="Stock"><Table>
<Row><Cell><Data>Region</Data></Cell><Cell><Data>Day</Data></Cell><Cell><Data>Tons</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data>North</Data></Cell>
<Cell><Data ss:Type="DateTime">2025-03-04T00:00:00.000</Data></Cell></Row>
<Row><Cell ss:Index="3"><Data ss:Type="Number">1.234</Data></Cell></Row>
</Table></Worksheet></Workbook>"""


def test_a_web_page_exported_as_a_spreadsheet_gives_a_typed_table_and_its_text():
    document = read("stock.xls", WEB_PAGE)
    assert document.tables[0].rows == (("North east", "00501", 4), ("North east", "00502", 9))
    assert "Stock" in document.markdown
    assert "Counted on the first" in document.markdown


@pytest.mark.parametrize("name", ["stock.xls", "stock.xml"])
def test_an_xml_workbook_gives_typed_tables(name):
    [table] = read(name, WORKBOOK).tables
    assert (table.name, table.rows) == ("Stock", (("North", "2025-03-04", None), ("North", None, 1.234)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><p>Please sign in.", "sign-in page"),
        (WORKBOOK[:300], "damaged"),
        ('<table><tr><td colspan="999999999">x', "max_unpacked_mb"),
    ],
)
def test_a_bad_export_is_refused_by_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        read("stock.xls", content)
