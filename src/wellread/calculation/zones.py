"""Finds the time zone that a city, a country or an abbreviation names."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache

# Only what the zone database does not name. "EST" in July means New York's time, so each follows the clocks.
_OTHER_NAMES = {
    "UTC": "gmt, z",
    "America/New_York": "est, edt, et, eastern, us eastern, nyc, new york city, boston, washington,"
    "washington dc, miami, atlanta, philadelphia",
    "America/Chicago": "cst, cdt, ct, central, us central, dallas, houston, austin",
    "America/Denver": "mst, mdt, mt, mountain",
    "America/Los_Angeles": "pst, pdt, pt, pacific, us pacific, la, sf, san francisco, seattle, san diego,"
    "las vegas, california",
    "America/Toronto": "ottawa",
    "America/Sao_Paulo": "são paulo, rio, rio de janeiro, brt",
    "Europe/London": "bst, uk, united kingdom, britain, england, scotland, edinburgh, manchester",
    "Europe/Dublin": "ireland",
    "Europe/Paris": "cet, cest, central european, france",
    "Europe/Berlin": "germany, munich, frankfurt, hamburg",
    "Europe/Madrid": "spain, barcelona",
    "Europe/Rome": "italy, milan",
    "Europe/Amsterdam": "netherlands",
    "Europe/Zurich": "switzerland, geneva",
    "Europe/Stockholm": "sweden",
    "Europe/Athens": "eet, eest, greece",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast, south africa, cape town",
    "Asia/Dubai": "uae, abu dhabi",
    "Asia/Kolkata": "ist, india, delhi, new delhi, mumbai, bangalore, bengaluru, chennai, hyderabad",
    "Asia/Shanghai": "china, beijing, shenzhen",
    "Asia/Hong_Kong": "hkt",
    "Asia/Singapore": "sgt, singapore",
    "Asia/Ho_Chi_Minh": "vietnam, hanoi, ho chi minh city",
    "Asia/Seoul": "kst, korea, south korea",
    "Asia/Tokyo": "jst, japan, osaka, kyoto",
    "Australia/Sydney": "aest, aedt",
    "Pacific/Auckland": "nzst, nzdt, new zealand, wellington",
}
_OFFSET = r"(?:utc|gmt) ?([-+])(0?\d|1[0-4])(?::?([0-5]\d))?"


def zone_named(place: str) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    place = re.sub(r"^the |(?: standard| daylight)? time(?: ?zone)?$", "", place.lower().replace("_", " "))
    if offset := re.fullmatch(_OFFSET, place):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    key = _keys().get(place)
    if not key and place.count(", ") == 1:  # "Paris, France", but not "Paris, Texas"
        city, region = map(_keys().get, place.split(", "))
        key = city if city == region else None
    return ZoneInfo(key) if key else None


@cache
def _keys() -> dict[str, str]:
    from zoneinfo import available_timezones

    keys = {
        key.lower().replace("_", " "): key for key in sorted(available_timezones() - {"localtime", "Factory"})
    }
    cities = {name.split("/")[-1]: key for name, key in keys.items() if not name.startswith("etc/")}
    others = {name.strip(): key for key, names in _OTHER_NAMES.items() for name in names.split(",")}
    return cities | keys | others
