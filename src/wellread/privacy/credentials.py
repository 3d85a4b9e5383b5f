"""Keys, tokens and passwords. Documentation is full of stand-ins for them, which are left alone."""

import re
from collections.abc import Iterator
from itertools import chain

from wellread.core.privacy import PiiSpan
from wellread.privacy.surroundings import Surroundings, spaced

_ISSUED = re.compile(
    r"(?<![A-Za-z\d])(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|SG\.[\w-]{16,32}+\.[\w-]{16,}+"
    r"|(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|wr_|npm_|pypi-|whsec_|gsk_|xai-"
    r"|tvly-|ya29\.)(?=[\w-]{0,40}?(?:\d|[a-z][A-Z]))[\w-]{16,}+"
    r"|eyJ[\w-]{8,2000}+\.[\w-]{8,8000}+\.[\w-]*+"
    r"|(?<=hooks\.slack\.com/services/)[\w/]{20,}+)",
    re.ASCII,
)
# A passage may hold only the beginning of a key, or only its middle.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?:(?:\s|\\n)*+(?:[A-Za-z\d+/=]{16,}+|(?:Proc-Type|DEK-Info|Version):[^\n\\]*+))++"
    r"(?:(?:\s|\\n|[A-Za-z\d+/=]){0,40}?-----END [A-Z ]{10,40}-----)?"
    r"|(?:(?<![A-Za-z\d+/])(?=[A-Za-z\d+/]{0,60}[G-Zg-z])[A-Za-z\d+/]{64,76}+(?:\s++|\Z)){2,}+(?:[A-Za-z\d+/]*+=++)?"
)
_IN_URL = re.compile(r"://[^\s:/@]{0,100}+:(?P<value>[^\s/]{2,200})@(?=[\w\[])")
_SIGNED_IN = re.compile(r"\b(?:Bearer|Basic) (?P<value>[\w.~+/=-]{16,}+)", re.ASCII)
_FOR_CURL = re.compile(r"\s(?:-u|--user)[ =][\"']?[^\s:\"']{1,100}+:(?P<value>[^\s\"']{4,200}+)")
_NAME = (
    r"pass(?:word|wd|phrase|code)|(?<=_)pass|pwd|secret|token"
    r"|(?:api|access|secret|private|account|auth)[ _-]?key"
)
_ASSIGNED = re.compile(
    rf"(?P<name>{_NAME})(?:[\"'`*]{{0,2}}[ \t]{{0,8}}(?::=|=>|[:=])\*{{0,2}}"
    rf"|(?: (?:for|of|to)(?: [\w.-]{{1,30}}+){{1,4}}?)? is:?)[ \t]{{0,8}}"
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\n\"'`]{4,200}+)(?P=quote)|(?P<value>(?:[^\s\"'`,;&|‹]|&(?!\w+=)){4,200}+))",
    re.IGNORECASE,
)
_COLUMN = re.compile(rf"(?:{_NAME})(?: hash)?$")
_STAND_IN = re.compile(
    r"^[$%<{\[(‹]|\.\.\.|…|\*\*\*|xxx|://|(?:^|[\W_])(?:your|my|example|dummy|fake|test|sample|placeholder|here)(?:[\W_]|$)"
    r"|^(?:pass(?:word)?|pwd|secret|change-?me|postgres|none|null|true|false|string|required|optional)$",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Za-z_][\w.]*+[(\[].*|[A-Za-z_]++(?:\.[A-Za-z_]\w*+)++|[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++")
_SHORTEST_KEY = 12


def secrets(around: Surroundings) -> Iterator[PiiSpan]:
    text = around.text
    for match in _PRIVATE_KEY.finditer(text):
        yield PiiSpan(match.start(), match.start() + len(match[0].rstrip()), "secret")
    for match in _ISSUED.finditer(text):
        if not re.search(r"xxxx|your", match[0], re.IGNORECASE):
            yield PiiSpan(*match.span(), "secret")
    for match in chain(_IN_URL.finditer(text), _FOR_CURL.finditer(text) if "curl" in text else ()):
        if not _STAND_IN.search(match["value"]):
            yield PiiSpan(*match.span("value"), "secret")
    for match in _SIGNED_IN.finditer(text):
        if _is_secret("token", value := match["value"].rstrip("."), is_quoted=False):
            yield PiiSpan(match.start("value"), match.start("value") + len(value), "secret")
    yield from _by_name(around)


def _by_name(around: Surroundings) -> Iterator[PiiSpan]:
    for match in _ASSIGNED.finditer(around.text):
        value = match["quoted"] or match["value"].rstrip(".:)]}")
        if _is_secret(match["name"], value, is_quoted=bool(match["quoted"])):
            start = match.start("quoted" if match["quoted"] else "value")
            yield PiiSpan(start, start + len(value), "secret")
    for cell in around.cells:
        value = around.text[cell.start : cell.end]
        if (column := _COLUMN.search(spaced(cell.column))) and _is_secret(column[0], value, " " not in value):
            yield PiiSpan(cell.start, cell.end, "secret")


def _is_secret(name: str, value: str, is_quoted: bool) -> bool:
    """People choose passwords, which may be plain words. A machine's key has digits, or capitals inside."""
    if (
        len(value) < 4
        or not any(map(str.isalnum, value))
        or _STAND_IN.search(value)
        or _CODE.fullmatch(value)
    ):
        return False
    if name.lower().startswith(("pass", "pwd")):
        return is_quoted or bool(re.search(r"[\d!@#$%^*+]", value))
    is_random = re.search(r"\d", value) or len(re.findall(r"[a-z][A-Z]", value)) > 4
    return len(value) >= _SHORTEST_KEY and " " not in value and bool(is_random)
