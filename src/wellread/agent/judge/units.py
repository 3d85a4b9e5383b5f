"""Catches a figure that has kept its digits and changed its unit."""

import re
from collections.abc import Iterable

# A unit's name, and after the colon its other spellings.
_UNITS = """millisecond:ms second:s,sec minute:min hour:h,hr day week month year:yr
    byte kilobyte:kb,kib megabyte:mb,mib gigabyte:gb,gib terabyte:tb,tib
    millimetre:mm,millimeter centimetre:cm,centimeter metre:meter kilometre:km,kilometer
    inch:inche foot:feet,ft mile gram:g kilogram:kg ounce:oz pound:lb litre:liter millilitre:ml,milliliter
    teaspoon:tsp tablespoon:tbsp cup thousand million billion:bn percent:%"""
_UNIT_OF = {
    spelling + plural: entry.partition(":")[0]
    for entry in _UNITS.split()
    for spelling in re.split("[:,]", entry)
    for plural in ("", "s")
}
_QUANTITY = re.compile(r"(?<![\d.,])(\d+(?:[.,]\d+)*)[ \u00a0-]?([a-z]+|%)?")


def changes_a_unit(claim: str, sources: Iterable[str]) -> bool:
    """Whether the sources give one of its figures only ever in other units."""
    measured = [(figure, unit) for figure, unit in _quantities(claim) if unit]
    given = {quantity for source in sources for quantity in _quantities(source)} if measured else set()
    for figure, unit in measured:
        units = {each for other, each in given if other == figure}
        if units and units.isdisjoint((unit, None)):  # without a unit, it may be one end of a range
            return True
    return False


def _quantities(text: str) -> list[tuple[str, str | None]]:
    return [(figure, _UNIT_OF.get(word)) for figure, word in _QUANTITY.findall(text.lower())]
