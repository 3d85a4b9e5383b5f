"""Everyday units, and quantities of them. A word list, because loading pint takes half a second."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from wellread.calculation.wording import NUMBER_WORDS, NUMERAL, SCALES

LONGEST_QUANTITY = 120  # characters


class Unit(NamedTuple):
    name: str
    """As pint writes it."""
    kind: str


# Each entry is pint's name, then other spellings. "_" is a space, and plurals are regular unless given.
# To pint, a decade is a logarithmic unit.
_EVERYDAY = {
    "length": "meter m, kilometer km, centimeter cm, millimeter mm, micrometer µm μm um micron, nanometer nm,"
    "inch inches in \" ″, foot feet ft ' ′, yard yd, mile mi, nautical_mile nmi, light_year, furlong, fathom",
    "area": "hectare ha, acre, foot**2 sqft, meter**2 sqm",
    "volume": "liter l, milliliter ml, centiliter cl, deciliter dl, cubic_centimeter cc, cup, quart qt,"
    "gallon gal us_gallon, pint us_pint, imperial_gallon uk_gallon, imperial_pint uk_pint, teaspoon tsp,"
    "tablespoon tbsp, fluid_ounce fl_oz floz, imperial_fluid_ounce uk_fluid_ounce",
    "mass": "gram g gramme, kilogram kg kilo kilogramme, milligram mg, microgram µg μg mcg, pound lb,"
    "ounce oz, stone st, metric_ton tonne, ton us_ton short_ton, long_ton uk_ton imperial_ton, carat",
    "time": "second s sec, millisecond ms, microsecond µs μs, nanosecond ns, minute min, hour h hr, day,"
    "week wk, fortnight, month, year yr, decayear decade, century centuries",
    "temperature": "degree_Celsius c celsius centigrade ℃, degree_Fahrenheit f fahrenheit ℉, kelvin k",
    "length/time": "mile/hour mph, kilometer/hour kph kmh kmph, knot kt",
    "data": "bit, byte b, kilobyte kb, megabyte mb, gigabyte gb, terabyte tb, petabyte pb, kibibyte kib,"
    "mebibyte mib, gibibyte gib, tebibyte tib, pebibyte pib, kilobit kbit, megabit mbit, gigabit gbit",
    "data/time": "bit/second bps, kilobit/second kbps, megabit/second mbps, gigabit/second gbps",
    "energy": "joule j, kilojoule kj, megajoule, calorie cal, kilocalorie kcal, watt_hour wh,"
    "kilowatt_hour kwh, megawatt_hour, british_thermal_unit btu",
    "power": "watt w, kilowatt kw, megawatt, gigawatt gw, horsepower hp",
    "pressure": "pascal pa, hectopascal hpa, kilopascal kpa, bar, millibar mbar, atmosphere atm, psi, mmHg",
    "force": "newton, kilonewton, force_pound lbf",
    "frequency": "hertz hz, kilohertz khz, megahertz mhz, gigahertz ghz",
    "angle": "degree deg °, radian rad",
}
_BY_CASE = {
    "Kb": "kilobit",
    "Mb": "megabit",
    "Gb": "gigabit",
    "MBps": "megabyte/second",
    "GBps": "gigabyte/second",
    "MW": "megawatt",
    "MWh": "megawatt hour",
    "MJ": "megajoule",
    "N": "newton",
    "kN": "kilonewton",
}
_POWERS = {
    "area": r"(?:square|sq) (.+)|(.+?)(?: squared|\^2|\*\*2|²|2)",
    "volume": r"(?:cubic|cu) (.+)|(.+?)(?: cubed|\^3|\*\*3|³|3)",
}
_DEGREES = r"^(?:degrees? ?|deg ?|[°º] ?)(?=(?:c|f|k|celsius|centigrade|fahrenheit|kelvin)$)"
_AMOUNT = (
    rf"(?i)(?<![\w^*.,/])(?:(?:(?P<whole>\d+) )?(?P<top>\d+)/(?P<bottom>[1-9]\d*)|(?P<numeral>{NUMERAL})"
    rf"|(?P<word>{'|'.join(NUMBER_WORDS)}|^half an?|^an?)(?= ))(?: (?P<scale>{'|'.join(SCALES)})\b)?"
)
_IN_PROSE = rf"(?<![\w.,/:$€£¥₹-])-?(?:\d+ \d+/|\d+/)?{NUMERAL}"
_MISLEADING = r"(?i).*\d(?:\s?k|st|'s?|\")|\d*0s|.* in"  # 4K, 1st, the 1990s, 3 in 10
_LONGEST_UNIT = 4  # words


def is_unit(words: str) -> bool:
    return len(words) <= LONGEST_QUANTITY and unit_named(words) is not None


def unit_named(words: str) -> Unit | None:
    words = " ".join(re.sub(r"[-_.]", " ", words).split())
    top, *bottom = re.split(r" ?/ ?| (?:per|an?) ", _BY_CASE.get(words, words), maxsplit=1)
    unit = _simple(top)
    if not (unit and bottom):
        return unit
    per = _simple(bottom[0])
    return Unit(f"({unit.name})/({per.name})", f"{unit.kind}/{per.kind}") if per else None


def parts_of(quantity: str) -> list[tuple[Fraction, str]]:
    """Each amount with the words after it: two for "5 feet 10 inches", none if it starts with no amount."""
    sign = -1 if quantity.lower().startswith(("-", "minus ")) else 1
    text = re.sub(r"(?i)^(?:[-+]|minus )", "", quantity)
    text = re.sub(r"(?<=\d)(ft|h|lbs?|st)(?=\d)", r"\1 ", text)
    amounts = list(re.finditer(_AMOUNT, text))
    if not amounts or amounts[0].start():
        return []
    ends = [amount.start() for amount in amounts[1:]] + [len(text)]
    names = [text[amount.end() : end] for amount, end in zip(amounts, ends, strict=True)]
    names = [name.removesuffix(" and ").strip(" ,-") for name in names]
    if names[1:] == [""] and unit_named(names[0]) == unit_named("foot"):
        names[1] = "inches"
    return [(sign * _value(amount), name) for amount, name in zip(amounts, names, strict=True)]


def kind_of(quantity: str) -> str | None:
    """What it measures, if all of it is in everyday units."""
    kinds = {unit.kind if (unit := unit_named(name)) else None for _, name in parts_of(quantity)}
    return kinds.pop() if len(kinds) == 1 else None


def quantities_in(text: str, like: str) -> list[str]:
    """Those that measure what the everyday unit `like` does, as they are written."""
    wanted = unit_named(like) if is_unit(like) else None
    text, found, end = " ".join(text.split()), [], 0
    for number in re.finditer(_IN_PROSE, text) if wanted else ():
        if number.start() < end:
            continue
        quantity = _quantity_at(text[number.start() : number.start() + LONGEST_QUANTITY])
        end = number.start() + len(quantity)
        if wanted and kind_of(quantity) == wanted.kind:
            found.append(quantity)
    return found


def quantity_to_convert(texts: Iterable[str], unit: str) -> str | None:
    """The one quantity of that kind in the first text that has any, unless it is in that unit already."""
    found = next(filter(None, (quantities_in(text, unit) for text in texts)), [])
    is_wanted = len(found) == 1 and [unit_named(name) for _, name in parts_of(found[0])] != [unit_named(unit)]
    return found[0] if is_wanted else None


def _quantity_at(text: str) -> str:
    """The longest that the text starts with, so that "60 miles per hour" is no length."""
    words = re.split(r"[,;:.!?](?: |$)|[()\[\]*`|]| and ", text)[0].split()[: 2 * _LONGEST_UNIT]
    for count in range(len(words), 0, -1):
        quantity = " ".join(words[:count])
        has_inches = re.fullmatch(r"\d+(?:' ?\d+\"| ?ft \d+ ?in)", quantity)
        is_whole = not quantity[-1].isdigit() or len(parts_of(quantity)) == 1
        if has_inches or (is_whole and kind_of(quantity) and not re.fullmatch(_MISLEADING, quantity)):
            return quantity
    return ""


def _value(amount: re.Match[str]) -> Fraction:
    if amount["top"]:
        value = int(amount["whole"] or 0) + Fraction(int(amount["top"]), int(amount["bottom"]))
    elif word := (amount["word"] or "").lower():
        value = Fraction(1, 2) if word.startswith("half") else Fraction(NUMBER_WORDS.get(word, 1))
    else:
        value = Fraction(amount["numeral"].replace(",", ""))
    return value * SCALES.get((amount["scale"] or "").lower(), 1)


def _simple(words: str) -> Unit | None:
    if words in ("mW", "mJ", "Mg", "Mm", "ML", "Ms", "mHz"):  # in lower case, each is another unit
        return None
    words = _BY_CASE.get(words, words).lower().replace("metre", "meter").replace("litre", "liter")
    for power, (kind, pattern) in enumerate(_POWERS.items(), 2):
        if found := re.fullmatch(pattern, words):
            side = _spellings().get(found[1] or found[2])
            return Unit(f"{side.name}**{power}", kind) if side and side.kind == "length" else None
    return _spellings().get(re.sub(_DEGREES, "", words))


@cache
def _spellings() -> dict[str, Unit]:
    entries = [(entry.split(), kind) for kind, listed in _EVERYDAY.items() for entry in listed.split(",")]
    units = {
        word.lower().replace("_", " "): Unit(words[0], kind) for words, kind in entries for word in words
    }
    plurals = {word + "s": unit for word, unit in units.items() if len(word) > 2}
    return plurals | {word + "s": units[word] for word in ("lb", "kg", "km", "hr", "yd", "yr")} | units
