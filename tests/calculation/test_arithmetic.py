from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellread.calculation import Worked, calculate
from wellread.core.errors import ToolError, WrongArguments

SUMS = {
    "0.1+0.2": "0.3",
    "1/3*3 - 1": "0",
    "2 + 3 × 4 ÷ 2": "8",
    "12x7": "84",
    "2(3 + 4)": "14",
    "-2^2": "-4",
    "2**3**2": "512",
    "2^-2": "0.25",
    "2^100": "1267650600228229401496703205376",
    "$1,200.50 * 12": "14406",
    "200 + 10%": "220",
    "200 - 10 percent": "180",
    "10% + 5%": "0.15",
    "200 + 10% of 50": "205",
    "20% off £80": "64",
    "increase 200 by 10%": "220",
    "17 % 5": "2",
    "17 // 5": "3",
    "two plus 3 times 4": "14",
    "10 divided by 4": "2.5",
    "2 to the 5th power": "32",
    "5 squared": "25",
    "2 raised to the power of 10": "1024",
    "the square root of 144 plus 1": "13",
    "floor(cube root of 27)": "3",
    "1.5 billion / 3 million": "500",
    "round(2.675, 2)": "2.68",
    "round pi to 4 decimal places": "3.1416",
    "abs(-3) + min(4, 2)": "5",
    "max(100,200)": "200",
    "max(1,200, 3,400)": "3400",
    "sqrt(1,024)": "32",
    "log(8, 2)": "3",
    "math.log(e)": "1",
    "sum([1, 2, 3])": "6",
    "average of 2, 4, and 9": "5",
    "median of [4, 1, 9, 2]": "3",
    "5!": "120",
    "factorial of 100": "9.33262154439e+157",
    "1.0001^10000": "2.71814592683",
    "12 out of 80 as a percentage": "15%",
    "percent change from 100 to 80": "-20%",
    "What is 6 * 7 = ?": "42",
}


@pytest.mark.parametrize(("expression", "value"), SUMS.items())
def test_arithmetic_is_read_as_people_write_it(expression, value):
    assert calculate(expression).value == value


@pytest.mark.parametrize(
    ("expression", "worked"),
    [
        ("15% of 240", Worked("15% of 240 = 36", "36")),
        ("2/3", Worked("2/3 ≈ 0.666666666667", "0.666666666667")),
        ("log(1000)", Worked("log(1000) = 3 (log is to base 10)", "3")),
        ("what percent of 80 is 12", Worked("12 is 15% of 80.", "15%")),
        ("percentage change from 80 to 100", Worked("From 80 to 100 is an increase of 25%.", "25%")),
    ],
)
def test_the_statement_stands_alone_and_admits_rounding(expression, worked):
    assert calculate(expression) == worked


@pytest.mark.parametrize("expression", ["9**9**9", "100000!", "1e999*1e999", "exp(10^9)", "round(1, 10^9)"])
def test_a_huge_result_is_refused(expression):
    with pytest.raises(ToolError, match="digits"):
        calculate(expression)


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("1/0", "divides by zero"),
        ("0^-1", "divides by zero"),
        ("sqrt(-1)", "no real value"),
        ("2.5!", "no real value"),
        ("(" * 200 + "1" + ")" * 200, "nested"),
        ("1+" * 5000 + "1", "characters"),
        ("price * 2", "at 'price'"),
        ("__import__('math')", "Cannot read"),
        ("2 +", "ends too soon"),
        ("", "Cannot read"),
        ("sqrt(1, 2)", "cannot take 2"),
        ("$5 + €5", "currencies"),
    ],
    ids=lambda value: value[:20],
)
def test_what_makes_no_sense_is_explained(expression, reason):
    with pytest.raises(WrongArguments, match=reason):
        calculate(expression)


PIECES = "0 1 2.5 999 1e999 1e-999 + - * / // ^ % ! ( ) , of off sqrt log( round( max( cbrt( pi million ²"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=8))
def test_any_expression_gives_a_result_or_a_tool_error(pieces):
    with suppress(ToolError):
        assert calculate(" ".join(pieces)).value
