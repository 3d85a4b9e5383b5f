import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellread.llm import Misfit, fit_to_schema, parse_reply

SCHEMA = {
    "type": "object",
    "properties": {
        "q": {"type": "string", "maxLength": 8},
        "ids": {"type": "array", "items": {"type": "integer"}, "maxItems": 2},
        "k": {"type": "integer", "minimum": 1},
        "exact": {"type": "boolean"},
        "mode": {"$ref": "#/$defs/mode"},
        "page": {"anyOf": [{"type": "integer"}, {"type": "string", "pattern": "^[0-9a-z]+$"}]},
    },
    "additionalProperties": False,
    "$defs": {"mode": {"enum": ["keyword", "vector"]}},
}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('{"q":"tls"', {"q": "tls"}),
        ("{'q': 'tls', 'exact': True,}", {"q": "tls", "exact": True}),
        ({"ids": "[1,2]"}, {"ids": [1, 2]}),
        ({"ids": "7"}, {"ids": [7]}),
        ({"q": "404"}, {"q": "404"}),
        ({"q": "[1,2]"}, {"q": "[1,2]"}),
        ({"q": 404, "k": "3", "exact": "False"}, {"q": "404", "k": 3, "exact": False}),
        ({"k": 3.0, "q": None}, {"k": 3}),
        ({"mode": "Vector"}, {"mode": "vector"}),
        ({"page": "7"}, {"page": "7"}),
    ],
)
def test_what_has_one_reading_is_repaired(written, meant):
    assert json.dumps(fit_to_schema(written, SCHEMA)) == json.dumps(meant)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ('{"q": "tl', "not of type object"),
        ('{"k": 12', "not of type object"),
        ({"k": 2.5}, "k is not of type integer"),
        ({"k": True}, "k is not of type integer"),
        ({"k": 0}, "k breaks its minimum of 1"),
        ({"q": "far too long"}, "maxLength"),
        ({"ids": [1, "x"]}, r"ids\[1\] is not"),
        ({"ids": "[1] and more"}, "ids is not"),
        ({"ids": [1, 2, 3]}, "maxItems"),
        ({"mode": "psychic"}, "not one of keyword, vector"),
        ({"page": "A B"}, "page is not"),
        ({"query": "tls"}, "'query' is not one of q, ids"),
    ],
)
def test_what_would_need_a_guess_is_refused(written, words):
    with pytest.raises(Misfit, match=words):
        fit_to_schema(written, SCHEMA)


@pytest.mark.parametrize(
    "reply",
    [
        'try {"q": "no"}</think>{"q":"tls"}',
        'See [1]. Here\'s one: {"q": "tls"} Done.',
        '```\n{"q": "tls"}\n```',
    ],
)
def test_a_value_is_found_in_a_reply(reply):
    assert parse_reply(reply, SCHEMA) == {"q": "tls"}


def test_a_reply_may_be_a_bare_choice_or_mention_the_tag():
    assert parse_reply("Yes", {"enum": ["yes", "no"]}) == "yes"
    assert parse_reply('{"q": "</think>"}', SCHEMA) == {"q": "</think>"}


@pytest.mark.parametrize("reply", ["", "No.", '<think>{"q": "tls"}', "[" * 50_000], ids=len)
def test_a_reply_without_a_value_is_refused(reply):
    with pytest.raises(Misfit):
        parse_reply(reply, SCHEMA)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from([*"{}[]\"':,\\ 1", '"q"', '"ids"', '"k"', "null", "NaN", "```", "\0"])))
def test_rubbish_gives_a_value_that_fits_or_a_misfit(pieces):
    value = {}
    with suppress(Misfit):
        value = parse_reply("".join(pieces), SCHEMA)
    assert fit_to_schema(value, SCHEMA) == value
