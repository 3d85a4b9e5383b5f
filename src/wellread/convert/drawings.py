"""The data in the charts and SmartArt diagrams that Word and PowerPoint files embed."""

from datetime import date, timedelta

from wellread.convert.office.elements import Element, attribute, find, number
from wellread.convert.office.package import Package
from wellread.text import writing

_DAY_ZERO = date(1899, 12, 30)  # Excel counts days from here


def graphic_text(package: Package, part: str, frame: Element) -> list[str]:
    """The Markdown blocks for whichever of the two a frame holds."""
    if (chart := frame.find(".//{*}graphicData/{*}chart")) is not None:
        return _chart(package.xml(package.target(part, attribute(chart, "id"))))
    if (diagram := frame.find(".//{*}relIds")) is not None:
        points = package.xml(package.target(part, attribute(diagram, "dm"))).iter("{*}pt")
        return ["\n".join(f"- {writing.prose(text)}" for text in map(_text, points) if text)]
    return []


def _chart(chart: Element) -> list[str]:
    """Its title, and a table with a row for each category and a column for each series."""
    header = [_text(chart.find(".//{*}catAx/{*}title")) or "Category"]
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for column, series in enumerate(chart.iter("{*}ser")):
        header.append(" ".join(name.text or "" for name in series.iterfind("{*}tx//{*}v")) or "Value")
        categories = _points(series, "cat") or _points(series, "xVal")
        for index, amount in (_points(series, "val") or _points(series, "yVal")).items():
            rows.setdefault((index, categories.get(index, str(index + 1))), {})[column] = amount
    body = [
        [category, *(amounts.get(column, "") for column in range(len(header) - 1))]
        for (_, category), amounts in sorted(rows.items())
    ]
    title, unit = _text(find(chart, "chart/title")), _text(chart.find(".//{*}valAx/{*}title"))
    caption = " ".join(filter(None, [title, unit and f"({unit})"]))
    return [caption and f"Chart: {caption}", writing.table([header, *body]) if body else ""]


def _points(series: Element, axis: str) -> dict[int, str]:
    shown_as = series.findtext(f"{{*}}{axis}//{{*}}formatCode") or ""
    points: dict[int, str] = {}
    for point in series.iterfind(f"{{*}}{axis}//{{*}}pt"):
        index, text = number(point.get("idx", "")), point.findtext("{*}v") or ""
        points[index] = f"{_shown(text, shown_as) if shown_as else text} {points.get(index, '')}".strip()
    return points


def _shown(text: str, format_code: str) -> str:
    """A stored number as the chart shows it: without binary noise, and perhaps as a date or a percentage."""
    try:
        amount = float(text)
        if "yy" in format_code.lower():
            return (_DAY_ZERO + timedelta(days=amount)).isoformat()
    except (ValueError, OverflowError):
        return text
    return f"{amount * 100:.12g}%" if format_code.endswith("%") else f"{amount:.15g}"


def _text(element: Element) -> str:
    paragraphs = () if element is None else element.iter("{*}p")
    return " ".join(
        "".join(run.text or "" for run in paragraph.iter("{*}t")) for paragraph in paragraphs
    ).strip()
