"""The numbers by which states know people."""

import re
from collections.abc import Callable, Iterator

from wellread.core.privacy import PiiSpan
from wellread.privacy import checksums
from wellread.privacy.surroundings import Surroundings

_SHAPES: dict[str, Callable[[str], bool]] = {
    r"(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}": bool,  # United States: SSN and ITIN
    r"[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]": bool,  # United Kingdom
    r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]": bool,  # Italy
    r"[A-Z]{3}P[A-Z]\d{4}[A-Z]": bool,  # India: PAN
    r"[XYZ\d]\d{7}-?[A-Z]": checksums.is_spanish_id,
    r"\d{3}\.\d{3}\.\d{3}-\d\d": checksums.is_brazilian_cpf,
    r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]": checksums.is_chinese_id,
    r"[12] ?\d\d ?[01]\d ?\d\d ?\d{3} ?\d{3} ?\d\d": checksums.is_french_nir,
    r"\d\d[01]\d[0-3]\d-\d{4}": checksums.passes_luhn,  # Sweden
}
_BY_SHAPE = [
    (re.compile(rf"(?<![A-Za-z\d])(?<!\d[.-]){shape}(?![A-Za-z\d]|[.-]\d)", re.ASCII), is_valid)
    for shape, is_valid in _SHAPES.items()
]
_NUMBER = re.compile(
    r"(?<![\w.-])[A-Za-z]{0,5}+-?\d(?:[A-Za-z\d]|[./-](?=[A-Za-z\d])| (?=\d\d)){5,24}+", re.ASCII
)
_CALLED = re.compile(
    r"\b(?:ssn|social (?:security|insurance)|national (?:id|identity|insurance)|passport|nhs|aadhaar|itin"
    r"|driv(?:er|ing)(?:['’]?s)? licen[cs]e|(?:tax|taxpayer|personal) (?:id|identification|file|code)"
    r"|(?:id|identity) card|medicare|nino|bsn|pesel|cpf|dni|curp|nric|personnummer|steuer-?id"
    r"|(?:social|sin|tin|nie|ni)(?= ?(?:[:#]|n[ou]|is)))\b"
    r"(?:\W{1,6}(?:number|num|no|id|card|is|was|of)\b){0,3}\W{0,8}$"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
_FEWEST_DIGITS = 5


def national_ids(around: Surroundings) -> Iterator[PiiSpan]:
    for match in _NUMBER.finditer(around.text):
        is_number = sum(map(str.isdigit, match[0])) >= _FEWEST_DIGITS and not _DATE.fullmatch(match[0])
        if is_number and _CALLED.search(around.before(match.start())):
            yield PiiSpan(*match.span(), "national_id")
    for shape, is_valid in _BY_SHAPE:
        for match in shape.finditer(around.text):
            if is_valid(re.sub(r"\W", "", match[0])):
                yield PiiSpan(*match.span(), "national_id")
