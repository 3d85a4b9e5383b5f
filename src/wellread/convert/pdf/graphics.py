"""What a page holds besides its text: rules, images, links and fields. Callers hold the PDFium lock."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from wellread.convert.pdf.frames import Frame
from wellread.convert.pdf.geometry import Box, Phrase, Style
from wellread.convert.pdf.words import Word
from wellread.core.documents import Link

# In points.
_THICKEST_RULE = 3.5
_SHORTEST_RULE = 5.0
_SMALLEST_SPECK, _LARGEST_SPECK = 2.2, 7.0
_FIELD_SIZE = 10.0
# A page with more shapes than this is a map or a plot, and tracing it would only take time.
_MOST_SHAPES = 6000
_MOST_SEGMENTS = 2000
_DEEPEST_FORM = 12


@dataclass(slots=True)
class Graphics:
    rules: list[Box] = field(default_factory=list)
    """Level and upright lines, without thickness."""
    images: list[Box] = field(default_factory=list)
    specks: list[Box] = field(default_factory=list)
    """Shapes smaller than a letter: bullets, and the underscores that TeX draws."""
    shapes: int = 0


def read_graphics(page: Any, frame: Frame) -> Graphics:
    found = Graphics()
    objects = (pdfium.FPDFPage_GetObject(page, i) for i in range(pdfium.FPDFPage_CountObjects(page)))
    _collect(objects, PdfMatrix(), frame, found, depth=0)
    if found.shapes > _MOST_SHAPES:
        found.rules.clear()
        found.specks.clear()
    return found


def _collect(objects: Iterator[Any], outer: Any, frame: Frame, found: Graphics, depth: int) -> None:
    for item in objects:
        match pdfium.FPDFPageObj_GetType(item):
            case pdfium.FPDF_PAGEOBJ_PATH:
                found.shapes += 1
                if found.shapes <= _MOST_SHAPES:
                    found.rules += _rules(item, _matrix(item, outer), frame)
                    found.specks += _speck(item, outer, frame)
            case pdfium.FPDF_PAGEOBJ_IMAGE:
                found.images.append(frame.box(*_matrix(item, outer).on_rect(0, 0, 1, 1)))
            case pdfium.FPDF_PAGEOBJ_FORM if depth < _DEEPEST_FORM:
                count = pdfium.FPDFFormObj_CountObjects(item)
                inner = map(partial(pdfium.FPDFFormObj_GetObject, item), range(count))
                _collect(inner, _matrix(item, outer), frame, found, depth + 1)


def _matrix(item: Any, outer: Any) -> Any:
    own = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item, own)
    return PdfMatrix.from_raw(own).multiply(outer)


def _rules(path: Any, matrix: Any, frame: Frame) -> Iterator[Box]:
    """The straight edges of a stroked path, or the thin bars of a filled one."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
    for points in _strokes(path, matrix, frame):
        for piece in pairwise(points) if stroked.value else [points]:
            xs, ys = zip(*piece, strict=True)
            box = Box(min(xs), min(ys), max(xs), max(ys))
            if box.height <= _THICKEST_RULE and box.width >= _SHORTEST_RULE:
                yield Box(box.left, box.middle, box.right, box.middle)
            elif box.width <= _THICKEST_RULE and box.height >= _SHORTEST_RULE:
                yield Box(box.centre, box.top, box.centre, box.bottom)


def _speck(path: Any, outer: Any, frame: Frame) -> list[Box]:
    edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(path, *edges)
    box = frame.box(*outer.on_rect(*(edge.value for edge in edges)))
    return [box] if _SMALLEST_SPECK < box.width < _LARGEST_SPECK and box.height < _LARGEST_SPECK else []


def _strokes(path: Any, matrix: Any, frame: Frame) -> list[list[tuple[float, float]]]:
    """The corners of each run of straight lines in a path."""
    strokes: list[list[tuple[float, float]]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not strokes or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            strokes.append([])
        strokes[-1].append(frame.point(*matrix.on_point(x.value, y.value)))
    return strokes


def read_fields(page: Any, form: Any, frame: Frame, order: int) -> list[Phrase]:
    """What was typed into a form or onto the page, placed so that it is read beside its label."""
    phrases = []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        text, rect = " ".join(_entry(annotation, form).split()), pdfium.FS_RECTF()
        if text and pdfium.FPDFAnnot_GetRect(annotation, rect):
            box = frame.box(rect.left, rect.bottom, rect.right, rect.top)
            top = box.top + (min(box.height, 2.5 * _FIELD_SIZE) - _FIELD_SIZE) / 2
            right = min(box.right, box.left + len(text) * _FIELD_SIZE / 2)
            phrases.append(Phrase(box.left, top, right, top + _FIELD_SIZE, text, Style(_FIELD_SIZE), order))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return phrases


def _entry(annotation: Any, form: Any) -> str:
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    if kind == pdfium.FPDF_ANNOT_FREETEXT:
        return wide_string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if kind != pdfium.FPDF_ANNOT_WIDGET:
        return ""
    if not form:  # PDFium does not load XFA forms, but their widgets usually hold their own values
        state, typed = (
            wide_string(partial(pdfium.FPDFAnnot_GetStringValue, annotation, key)) for key in (b"AS", b"V")
        )
        return {"": typed, "Off": "[ ]"}.get(state, "[x]")
    match pdfium.FPDFAnnot_GetFormFieldType(form, annotation):
        case pdfium.FPDF_FORMFIELD_CHECKBOX | pdfium.FPDF_FORMFIELD_RADIOBUTTON:
            return "[x]" if pdfium.FPDFAnnot_IsChecked(form, annotation) else "[ ]"
        case pdfium.FPDF_FORMFIELD_TEXTFIELD | pdfium.FPDF_FORMFIELD_COMBOBOX | pdfium.FPDF_FORMFIELD_LISTBOX:
            return wide_string(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation))
    return ""


def read_links(page: Any, document: Any, words: Sequence[Word]) -> list[Link]:
    """Each run of words that lies under a link to the web."""
    areas = list(_link_areas(page, document))

    def target_of(word: Word) -> str:
        x, y = (word.box[0] + word.box[2]) / 2, (word.box[1] + word.box[3]) / 2
        return next((target for box, target in areas if box.holds(Box(x, y, x, y))), "")

    runs = groupby(words if areas else (), target_of)
    links = (
        Link(target, " ".join(word.text for word in run).strip(".,;:()")) for target, run in runs if target
    )
    return [link for link in links if any(map(str.isalpha, link.label))]


def _link_areas(page: Any, document: Any) -> Iterator[tuple[Box, str]]:
    """In PDF coordinates, as words are."""
    position, link, rect = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        action = pdfium.FPDFLink_GetAction(link)
        buffer = ctypes.create_string_buffer(pdfium.FPDFAction_GetURIPath(document, action, None, 0))
        pdfium.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
        target = buffer.value.decode(errors="replace")
        if target.startswith(("http://", "https://", "mailto:")) and pdfium.FPDFLink_GetAnnotRect(link, rect):
            (left, right), (low, high) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
            yield Box(left, low, right, high), target


def wide_string(getter: Callable[[Any, int], int]) -> str:
    """The text from a PDFium call that fills a buffer with UTF-16."""
    size = getter(None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
