import pytest

from wellread.calculation import Worked, convert_units, is_unit, quantities_in
from wellread.calculation.units import _spellings
from wellread.core.errors import WrongArguments


@pytest.mark.parametrize(
    ("quantity", "to", "number"),
    [
        ("72F", "celsius", "22.2222"),
        ("32 degrees Fahrenheit", "°C", "0"),
        ("-40°C", "F", "-40"),
        ("60 mph", "km/h", "96.56064"),
        ("10 metres per second", "kilometres an hour", "36"),
        ("5 feet 10 inches", "cm", "177.8"),
        ("5'10\"", "cm", "177.8"),
        ("1 hour and 30 minutes", "seconds", "5400"),
        ("1 1/2 cups", "fl oz", "12"),
        ("a cup", "ounces", "8"),
        ("100 square metres", "sq ft", "1076.39"),
        ("2 m3", "litres", "2000"),
        ("1 GiB", "GB", "1.073741824"),
        ("1 PiB", "bytes", "1125899906842624"),
        ("100 Mbps", "MB/s", "12.5"),
        ("8 Mb", "MB", "1"),
        ("1,500 KG", "tonnes", "1.5"),
        ("2 million mW", "kW", "2"),
        ("9.8 m/s^2", "ft/s**2", "32.1522"),
        ("3 kiloohms", "ohm", "3000"),
    ],
)
def test_quantities_are_read_as_people_write_them(quantity, to, number):
    assert convert_units(quantity, to).value == f"{number} {to}"


def test_the_statement_admits_rounding_and_what_was_assumed():
    assert convert_units("5 miles", "km") == Worked("5 miles = 8.04672 km", "8.04672 km")
    assert convert_units("10 litres", "gallons").statement == "10 litres ≈ 2.64172 gallons (US measures)"


def test_every_everyday_unit_converts_to_the_others_of_its_kind():
    first = {}
    for words, unit in _spellings().items():
        assert convert_units(f"2 {words}", first.setdefault(unit.kind, words)).value


@pytest.mark.parametrize(
    ("quantity", "to", "reason"),
    [
        ("$5", "euros", "Currencies"),
        ("5 pounds", "USD", "Currencies"),
        ("5 kg", "metres", "different things"),
        ("5 GB", "degrees", "different things"),
        ("5 widgets", "kg", "not a known unit"),
        ("miles", "km", "not a quantity"),
        ("5", "km", "not a quantity"),
        ("5 km", "", "not a known unit"),
        ("9**9**9 m", "km", "not a known unit"),
        ("1 m", "km**9**9**9", "not a known unit"),
        ("1e999999999 m", "km", "not a known unit"),
    ],
)
def test_what_cannot_be_converted_is_explained(quantity, to, reason):
    with pytest.raises(WrongArguments, match=reason):
        convert_units(quantity, to)


def test_everyday_units_are_told_from_other_words():
    assert all(map(is_unit, ["pounds", "km", "degrees Fahrenheit", "square metres", "miles per hour"]))
    assert not any(map(is_unit, ["", "Python", "dollars", "files", "as", "is", "us", "a"]))


@pytest.mark.parametrize(
    ("text", "like", "found"),
    [
        ("A bag may weigh 12 kg, or 1,200g if it is 55 cm long.", "pounds", ["12 kg", "1,200g"]),
        ("It does 60 miles per hour for 200 miles.", "km", ["200 miles"]),
        ("He is 5 feet 10 inches tall.", "cm", ["5 feet 10 inches"]),
        ("Keep it between -5 °C and 30 degrees Celsius.", "F", ["-5 °C", "30 degrees Celsius"]),
        ("It cost $5m, and 3 in 10 failed.", "feet", []),
        ("In the 1990s it took **30 s**.", "minutes", ["30 s"]),
        ("It weighs 12 kg.", "Python", []),
    ],
)
def test_quantities_of_the_same_kind_are_found_in_a_sentence(text, like, found):
    assert quantities_in(text, like) == found
