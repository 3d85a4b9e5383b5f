import json
import subprocess
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from wellread.calculation import calculate, convert_units, dates, recognise

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
TOOLS = {
    "calculate": calculate,
    "convert_units": convert_units,
    "dates": partial(dates, now=datetime(2026, 3, 4, 12, tzinfo=UTC)),
}
REQUESTS = {
    "What's 15% of 240?": "36",
    "12*7": "84",
    "what is 144/12": "12",
    "10-3": "7",
    "Calculate 24/7": "3.42857142857",
    "Hi, can you tell me what is two plus two? Thanks!": "4",
    "What is the square root of 81?": "9",
    "What percent of 80 is 12?": "15%",
    "convert 72F to celsius please": "22.2222 celsius",
    "how many feet are in 3 metres": "9.84252 feet",
    "How many ounces in a cup?": "8 ounces",
    "What is 5 in in cm?": "12.7 cm",
    "five miles in km": "8.04672 km",
    "how many days until 2027-03-01": "362 days",
    "what time is it in Tokyo": "21:00",
    "3pm London in New York": "10:00 on 2026-03-04",
    "What's the date today?": "2026-03-04",
    "What is 30 days from today?": "2026-04-03",
}
OTHERS = """
    What is HTTP 404? | What is 3.11? | What's new in 2.0? | What is 2024-01-15? | What is 24/7? | ? | 42
    How do I convert a string to int? | convert 3 files to PDF | how many days of leave do I get?
    What time is the standup? | What is 1920x1080? | What is 0x10? | What is 3.11/3.12? | What is 401(k)?
    What is 100%? | What is 5k? | What is log2? | What is max? | What is time? | What is date? | 1990-1995
    What is 10.0.0.0/8? | What is 3.x? | How many days until my leave expires? | How many miles in a day?
    convert seconds to milliseconds | What time is it in the logs? | What is 2+2 in Python? | What is now?
    How many days until the 03/04/2026 release is frozen? | What changed from 2024-01-01 to 2024-02-01?
    What is the time complexity? | 5 pounds in dollars | What is local time? | What is 1:1?
    What is 555-1234? | What is -1? | What is 9:00 to 17:00? | What is the 2 second rule?
"""


@pytest.mark.parametrize(("question", "value"), REQUESTS.items())
def test_a_whole_request_goes_to_a_tool_that_answers_it(question, value):
    tool, arguments = recognise(question)
    assert TOOLS[tool](**arguments).value == value


@pytest.mark.parametrize("question", ["What is 1/0?", "days until 03/04/2026", "convert 5 kg to metres"])
def test_a_request_with_no_answer_is_recognised_for_the_sake_of_its_error(question):
    assert recognise(question)


@pytest.mark.parametrize("question", [part.strip() for part in OTHERS.strip().replace("\n", "|").split("|")])
def test_other_questions_are_left_alone(question):
    assert recognise(question) is None


def recognised_in(*files):
    texts = [json.loads(line)["text"] for file in files for line in file.read_text("utf-8").splitlines()]
    assert texts
    return list(filter(recognise, texts))


def test_no_question_about_documentation_is_recognised():
    assert not recognised_in(BENCHMARKS / "questions.jsonl", *BENCHMARKS.glob("documentation/*.jsonl"))


def test_no_question_of_the_public_sets_is_recognised(shared_data):
    assert not recognised_in(*(shared_data / name / "queries.jsonl" for name in ("hotpotqa", "squad2")))


def test_recognising_loads_neither_pint_nor_monty():
    code = (
        "import sys; from wellread.calculation import is_unit, recognise;"
        "assert recognise('5 miles in km') and is_unit('kg');"
        "assert not {'pint', 'pydantic_monty'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
