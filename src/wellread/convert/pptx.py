"""PowerPoint presentations to Markdown, one page a slide."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from wellread.convert import ocr
from wellread.convert.drawings import graphic_text
from wellread.convert.office.elements import Element, attribute, find, name_of, number
from wellread.convert.office.markdown import equation_text, link, nested_list, picture_text
from wellread.convert.office.package import Package, open_package
from wellread.convert.titles import choose_title
from wellread.core.documents import Document
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_TITLES = {"title", "ctrTitle"}
_FURNITURE = {"sldNum", "ftr", "hdr", "dt", "sldImg"}
_SHAPES = {"sp", "pic", "graphicFrame", "grpSp"}
_OVERLAP = 50_000  # EMU, about 1.4 mm: boxes placed by hand often overlap by this much


@dataclass(frozen=True, slots=True)
class _Shape:
    element: Element
    across: tuple[int, int]
    down: tuple[int, int]


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    with open_package(resource.content, settings, "PPTX") as package:
        main = package.related("", "officeDocument")
        presentation = package.xml(main)
        if name_of(presentation) != "presentation":
            raise Unreadable("it is named as PPTX but holds no presentation; give it its real suffix")
        pictures_read: set[str] = set()
        slides = [
            _Slide(package, package.target(main, _relation_id(entry)), settings, pictures_read)
            for entry in presentation.iterfind("{*}sldIdLst/{*}sldId")
        ]
        pages = {page: text for page, slide in enumerate(slides, start=1) if (text := slide.markdown())}
        properties = package.properties()
    if not pages:
        if pictures_read and not ocr.available(settings):
            raise Unreadable(f"it holds only pictures, perhaps a scan; to read them, {ocr.remedy(settings)}")
        raise Unsupported("the presentation holds no text")
    languages = Counter(language for slide in slides for language in slide.languages())
    yield Document(
        uri=resource.uri,
        # Decks are made from other decks, whose stated title they keep.
        title=choose_title(slides[0].title, choose_title(properties.title, "", ""), resource.name),
        markdown="\n\n".join(f"{writing.page_start(page)}\n\n{text}" for page, text in pages.items()),
        format="pptx",
        language=properties.language or max(languages, key=languages.__getitem__, default=None),
        dated=properties.dated,
    )


class _Slide:
    def __init__(self, package: Package, part: str, settings: Settings, pictures_read: set[str]) -> None:
        self._package, self._part, self._settings = package, part, settings
        self._pictures_read = pictures_read
        self._root = package.xml(part)
        titles = (shape for shape in self._root.iter("{*}sp") if _role(shape) in _TITLES)
        self.title = " ".join(" ".join(map(_plain_text, titles)).split())

    def languages(self) -> Iterator[str]:
        return filter(None, (run.get("lang") for run in self._root.iter("{*}rPr")))

    def markdown(self) -> str:
        heading = self.title and writing.heading(1, self.title)
        blocks = [heading, *self._group(find(self._root, "cSld/spTree")), self._notes()]
        return "\n\n".join(filter(None, blocks))

    def _notes(self) -> str:
        notes = self._package.xml(self._package.related(self._part, "notesSlide"))
        spoken = [_plain_text(shape) for shape in notes.iter("{*}sp") if _role(shape) not in _FURNITURE]
        text = "\n\n".join(filter(None, map(str.strip, "\n".join(spoken).split("\n"))))
        return text and writing.prose(f"Notes: {text}")

    def _group(self, group: Element) -> Iterator[str]:
        shapes = [self._placed(shape) for shape in _shapes(group) if _role(shape) not in _TITLES | _FURNITURE]
        for shape in _reading_order(shapes):
            yield from self._shape(shape.element)

    def _shape(self, shape: Element) -> Iterator[str]:
        description = attribute(shape.find("*/{*}cNvPr"), "descr")
        match name_of(shape):
            case "grpSp":
                yield from self._group(shape)
            case "sp":
                yield from self._text(shape)
            case "pic":
                target = self._package.target(self._part, attribute(shape.find(".//{*}blip"), "embed"))
                content = b"" if target in self._pictures_read else self._package.read(target)
                self._pictures_read.add(target)
                yield picture_text(description, content, self._settings)
            case _:
                yield picture_text(description, b"", self._settings)
                yield from map(self._table, shape.iter("{*}tbl"))
                yield from graphic_text(self._package, self._part, shape)

    def _text(self, shape: Element) -> Iterator[str]:
        bulleted = _role(shape) in ("body", "obj")
        counts: Counter[int] = Counter()
        lines = []
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            if text := writing.prose(self._paragraph(paragraph).strip()):
                depth = number(attribute(find(paragraph, "pPr"), "lvl"))
                lines.append((_marker(paragraph, depth, counts, bulleted), depth, text))
        for listed, run in groupby(lines, key=lambda line: bool(line[0])):
            if listed:
                yield nested_list(
                    (depth, f"{marker} {' '.join(text.split())}") for marker, depth, text in run
                )
            else:
                yield "\n".join(text for _, _, text in run)

    def _paragraph(self, paragraph: Element) -> str:
        def url(run: Element) -> str:
            relation = self._package.relations(self._part).get(attribute(find(run, "rPr/hlinkClick"), "id"))
            return relation.target if relation and relation.kind == "hyperlink" else ""

        return "".join(
            link("".join(map(_run_text, runs)), target) for target, runs in groupby(paragraph, key=url)
        )

    def _table(self, table: Element) -> str:
        rows: list[list[str]] = []
        for row in table.iterfind("{*}tr"):
            texts: list[str] = []
            for cell in row.iterfind("{*}tc"):
                if cell.get("vMerge") in ("1", "true") and rows and len(texts) < len(rows[-1]):
                    texts.append(rows[-1][len(texts)])
                elif cell.get("hMerge") in ("1", "true") and texts:
                    texts.append(texts[-1])
                else:
                    texts.append(" ".join(map(self._paragraph, cell.iter("{*}p"))).strip())
            rows.append(texts)
        return writing.table([row for row in rows if any(row)])

    def _placed(self, shape: Element) -> _Shape:
        for source in self._inheritance(shape):
            frame = next(iter(source.findall("{*}xfrm") + source.findall("*/{*}xfrm")), None)
            if frame is not None:
                x, y = (number(attribute(find(frame, "off"), axis)) for axis in ("x", "y"))
                width, height = (number(attribute(find(frame, "ext"), axis)) for axis in ("cx", "cy"))
                return _Shape(shape, (x, x + width), (y, y + height))
        return _Shape(shape, (0, 0), (0, 0))

    def _inheritance(self, shape: Element) -> Iterator[Element]:
        """The shape, then the placeholders of the layout and the master that it takes its place from."""
        yield shape
        if _role(shape):
            layout = self._package.related(self._part, "slideLayout")
            index = attribute(_placeholder(shape), "idx")
            for other in self._package.xml(layout).iter("{*}sp"):
                if _role(other) and attribute(_placeholder(other), "idx") == index:
                    yield other
            master = self._package.xml(self._package.related(layout, "slideMaster"))
            yield from (other for other in master.iter("{*}sp") if _role(other) == "body")


def _relation_id(entry: Element) -> str:
    return next((str(text) for key, text in entry.items() if key.endswith("}id")), "")


def _shapes(group: Element) -> Iterator[Element]:
    for child in () if group is None else group:
        if name_of(child) in _SHAPES:
            yield child
        elif name_of(child) == "AlternateContent":
            yield from _shapes(find(child, "Choice"))


def _placeholder(shape: Element) -> Element:
    return shape.find("*/{*}nvPr/{*}ph")


def _role(shape: Element) -> str:
    """The kind of placeholder that a shape fills, if any."""
    placeholder = _placeholder(shape)
    return "" if placeholder is None else str(placeholder.get("type", "obj"))


def _plain_text(shape: Element) -> str:
    return "\n".join("".join(map(_run_text, paragraph)) for paragraph in shape.iter("{*}p"))


def _run_text(run: Element) -> str:
    text = "\n" if name_of(run) == "br" else equation_text(run)
    raised = number(attribute(find(run, "rPr"), "baseline")) > 0
    return f"^{text}" if raised and text[:1].isdigit() else text  # or 10⁶ would read as 106


def _marker(paragraph: Element, depth: int, counts: Counter[int], bulleted: bool) -> str:
    numbered = find(paragraph, "pPr/buAutoNum")
    for level in [level for level in counts if level > depth or (level == depth and numbered is None)]:
        del counts[level]
    if numbered is not None:
        counts[depth] += 1
        return f"{number(attribute(numbered, 'startAt'), 1) + counts[depth] - 1}."
    marked = bulleted or find(paragraph, "pPr/buChar") is not None
    return "-" if marked and find(paragraph, "pPr/buNone") is None else ""


def _reading_order(shapes: Sequence[_Shape]) -> list[_Shape]:
    """Column by column where shapes stand in columns, else band by band from the top."""
    if len(columns := _apart(shapes, across=True)) > 1:
        return [shape for column in columns for shape in _reading_order(column)]
    if len(bands := _apart(shapes, across=False)) == 1 or not bands:
        return sorted(shapes, key=lambda shape: (shape.down[0], shape.across[0]))
    # Bands that share their columns, as labels do with the boxes beneath them, are read as one.
    joined = [bands[0]]
    for band in bands[1:]:
        counts = {len(_apart(part, across=True)) for part in (joined[-1], band, joined[-1] + band)}
        if len(counts) == 1 and counts != {1}:
            joined[-1] = joined[-1] + band
        else:
            joined.append(band)
    return [shape for band in joined for shape in _reading_order(band)]


def _apart(shapes: Sequence[_Shape], *, across: bool) -> list[list[_Shape]]:
    """The shapes in groups that have a clear gap between them."""
    groups: list[list[_Shape]] = []
    reach = 0
    for (start, end), shape in sorted(
        ((s.across if across else s.down, s) for s in shapes), key=lambda e: e[0]
    ):
        if not groups or start > reach - _OVERLAP:
            groups.append([])
            reach = end
        groups[-1].append(shape)
        reach = max(reach, end)
    return groups
