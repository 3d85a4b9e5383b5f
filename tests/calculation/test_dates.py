from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from wellread.calculation import dates
from wellread.core.errors import WrongArguments

NOW = datetime(2026, 3, 4, 10, 30, tzinfo=ZoneInfo("Europe/London"))  # a Wednesday

VALUES = {
    "How many days are there between 3 March 2026 and March 13th, 2026?": "10 days",
    "days between 2026-12-25 and 2026-03-01": "299 days",
    "weeks from 2026-03-01 to 2026-12-25": "42 weeks and 5 days",
    "2026-01-31 to 2026-03-01 in months": "1 month and 1 day",
    "years since 29 February 2000": "26 years and 4 days",
    "working days between 2026-03-06 and 2026-03-16": "6 working days",
    "business days until next Monday": "3 working days",
    "how long until Christmas": "296 days",
    "days until 1 March": "362 days",
    "days since Dec 25": "69 days",
    "days until 25/12/2026": "296 days",
    "days until 2026-03-01": "3 days ago",
    "days until today": "0 days",
    "hours until 5pm": "6 hours and 30 minutes",
    "time between 9:15am and 5:45 p.m.": "8 hours and 30 minutes",
    "from 22:00 to 06:00": "8 hours",
    "minutes from noon to 13:30": "90 minutes",
    "hours between 2026-03-28 12:00 and 2026-03-29 12:00": "23 hours",
    "90 days from now": "2026-06-02",
    "What date was two weeks ago?": "2026-02-18",
    "1 month after 2026-01-31": "2026-02-28",
    "3 days before tomorrow": "2026-03-02",
    "today + 1 year and 2 days": "2027-03-06",
    "add 5 working days to Saturday, 7 March 2026": "2026-03-13",
    "3 business days ago": "2026-02-27",
    "what time will it be in 1.5 hours": "12:00 on 2026-03-04",
    "24 hours after 2026-03-28T12:00": "13:00 on 2026-03-29",
    "What day of the week was July 4, 1776?": "Thursday",
    "what day does 2026-12-25 fall on": "Friday",
    "weekday of yesterday": "Tuesday",
    "date of last Wednesday": "2026-02-25",
    "today's date": "2026-03-04",
    "What day is it today?": "2026-03-04",
    "what time is it in Tokyo right now": "19:30",
    "current time in Paris, France": "11:30",
    "time in UTC+5:30": "16:00",
    "3pm London in New York": "10:00 on 2026-03-04",
    "3pm London in New York on 2026-03-20": "11:00 on 2026-03-20",
    "convert 9am PST to CET on 1 July 2026": "18:00 on 2026-07-01",
    "what time is it in Mumbai when it is noon in London": "17:30 on 2026-03-04",
    "2026-03-04T23:00:00Z in America/Los_Angeles": "15:00 on 2026-03-04",
    "midnight in Sydney": "11:00 on 2026-03-04",
}


@pytest.mark.parametrize(("asked", "value"), VALUES.items())
def test_requests_are_read_as_people_write_them(asked, value):
    assert dates(asked, NOW).value == value


@pytest.mark.parametrize(
    ("asked", "statement"),
    [
        ("days from 2026-03-01 to 2026-12-25", "From 2026-03-01 to 2026-12-25 is 299 days."),
        ("3 weeks from today", "3 weeks after 2026-03-04 is Wednesday 2026-03-25."),
        ("time in Tokyo", "It is 19:30 on Wednesday 2026-03-04 in Asia/Tokyo."),
        (
            "15:00 in Europe/London on 2026-12-25 to Tokyo",
            "15:00 in Europe/London on 2026-12-25 is 00:00 on 2026-12-26 in Asia/Tokyo.",
        ),
    ],
)
def test_the_statement_stands_alone(asked, statement):
    assert dates(asked, NOW).statement == statement


def test_a_time_that_comes_twice_says_which_was_taken():
    assert "the first time" in dates("1:30am London on 2026-10-25 in UTC", NOW).statement


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ("days until 03/04/2026", "ISO"),
        ("weekday of 30 February 2026", "calendar has no"),
        ("1:30am London on 2026-03-29 in Tokyo", "skip 01:30"),
        ("time in Atlantis", "No time zone"),
        ("time in Paris, Texas", "No time zone"),
        ("days until the launch", "'the launch'"),
        ("99999999999 working days from now", "years 1 to 9999"),
        ("9000 years ago", "years 1 to 9999"),
        ("1.5 months from now", "whole number"),
        ("", "ask as in"),
    ],
)
def test_what_has_no_answer_is_explained(asked, reason):
    with pytest.raises(WrongArguments, match=reason):
        dates(asked, NOW)
