"""What counts as personal data. Every value here is made up."""

import json
import random
import time
import unicodedata

import pytest

from tests.cli.running import wellread
from tests.privacy.planted import CARD, EMAIL, IBAN, SECRET
from wellread import UsageError
from wellread.core.settings import Settings
from wellread.encoders import open_tagger
from wellread.privacy.finder import Finder, values_in

PRIVATE_KEY = f"-----BEGIN RSA PRIVATE KEY-----\n{'MIIEow+/' * 8}\n-----END RSA PRIVATE KEY-----"


def found_in(text, tagger=None):
    return values_in(Finder(tagger).each([text]))


@pytest.fixture(scope="module")
def real_tagger():
    return open_tagger(Settings(), lambda _: None)


@pytest.mark.parametrize(
    ("kind", "value", "sentence"),
    [
        ("email", "o'neil+tax@mail.example.co.uk", "Write to <{}>."),
        ("email", "ada [at] example [dot] org", "{}"),
        ("phone", "+49 30 901820", "{}, after six"),
        ("phone", "(415) 555-0132 x12", "Try {}."),
        ("phone", "4155550132", '{{"phoneNumber": "{}"}}'),
        ("phone", "4155550132", "| id | Mobile |\n| --- | --- |\n| 4155550199 | {} |"),
        ("phone", "4155550132", "Rows: | id | Mobile | | --- | --- | | 1 | none | | 2 | {} |"),
        ("phone", "4155550132", 'town,fax\n"Leeds, UK",{}\n'),
        ("card", CARD, "Order 12 {} 12/26"),
        ("card", "378282246310005", "{}"),
        ("iban", "DE89 3704 0044 0532 0130 00", "Pay {} 40 euros."),
        ("iban", IBAN.lower(), "{}"),
        ("national_id", "536-90-4399", "{}"),
        ("national_id", "536904399", "Her SSN is {}."),
        ("national_id", "AB 12 34 56 C", "{}"),
        ("national_id", "12345678Z", "{}"),
        ("national_id", "X1234567", "Passport no. {}"),
        ("ip_address", "203.0.113.77", "from {}:443."),
        ("ip_address", "2001:db8::8a2e:370:7334", "[{}]"),
        ("secret", SECRET, "git clone with {}"),
        ("secret", "Tr0ub4dor", "The password for staging is {}."),
        ("secret", "s3cr3tpw", "postgres://app:{}@db/app"),
        ("secret", "Tr0ub4dor&3", "The password is {}"),
        ("secret", "hunter2Xy9!", "DB_PASS={}"),
        ("secret", "S3cr3tPw9", "curl -u admin:{} https://example.org"),
        ("secret", "wr_Zk3n0Qm8aaBBccDDeeFF1122", "Sign in with {}"),
        ("secret", PRIVATE_KEY, "{}\nKeep it safe."),
    ],
)
def test_a_value_is_found_whole_and_alone(kind, value, sentence):
    assert found_in(sentence.format(value)) == {value: kind}


@pytest.mark.parametrize(
    "text",
    [
        "Install version 1.2.3.4, or pydantic>=2.10.6.1; serve on 127.0.0.1 or 0.0.0.0 for 10.0.0.0/8.",
        "On 2024-03-01 12:30:45 order 1234567890 cost 1 250 000, ISBN 978-3-16-148410-0, 1999-2004.",
        "The run 550e8400-e29b-41d4-a716-446655440000 took 0.4111111111111111 s at 1700000000000.",
        "4111 1111 1111 1112, GB00WEST12345698765432 and 12345678A fail their checks.",
        "git@github.com:a/b, logo@2x.png, @app.route, items[1::2], std::vector",
        "api_key='your-api-key', token = get_token(), password: ${PASSWORD}, secret=SECRET_NAME",
    ],
)
def test_what_only_looks_like_it_is_left(text):
    assert found_in(text) == {}


def test_a_name_is_found_again_in_links_and_by_its_parts(tagger):
    finder = Finder(None)
    texts = ["staff/Ida%20Lund.md#ida-lund", "Ask Lund, or IDA LUND, in lund or Lundy."]
    assert [*values_in(finder.together(texts, {"Ida Lund": "person"}))] == [
        "Ida%20Lund", "ida-lund", "Lund", "IDA LUND",
    ]  # fmt: skip
    table = "| who | n |\n| --- | --- |\n| Jane Doe | 1 |\n| Ngozi | 2 |\n| Unheard Of | 3 |"
    assert "Unheard Of" in found_in(table, tagger)


@pytest.mark.models
def test_the_model_finds_people_and_not_products(real_tagger):
    filler = "The pump is checked every week and its filter is changed. " * 30
    people = {
        "Priya Raghunathan will cover for Tom on Friday.": {"Priya Raghunathan", "Tom"},
        "Regards,\nJosé García-López\nSenior Engineer": {"José García-López"},
        f"Ask {(apart := unicodedata.normalize('NFD', 'Suë Gälä-Saçgürü'))}": {apart},
        "alice_johnson_review > Goals": {"alice_johnson"},
        "# Crane\n\nThe crane lifts 40 tonnes.": set(),
        "what does rajesh earn?": {"rajesh"},
        "Question: how do I reach priya raghunathan about the backup schedule?\nBe brief.": {
            "priya raghunathan"
        },
        "Question: How do I deploy kubernetes with terraform?": set(),
        f"{filler}Ask **Ludwig van Dijk**. {filler}": {"Ludwig van Dijk"},
        "Claude Shannon never used Gemini 2.5.": {"Claude Shannon"},
        "Use Claude Sonnet with Pydantic AI: call `Agent.run_sync` from Django in Berlin.": set(),
    }
    assert {text: set(found_in(text, real_tagger)) for text in people} == people


def test_placeholders_are_stable_within_a_library_and_differ_between_two(open_library):
    text = f"Jane Doe is {EMAIL}; ask Jane."
    first = open_library().redact(text)
    assert [(text[each.start : each.end], each.kind) for each in first.spans] == [
        ("Jane Doe", "person"), (EMAIL, "email"), ("Jane", "person"),
    ]  # fmt: skip
    assert first.text.split()[0] == first.text.split()[-1].rstrip(".") != "Jane"
    assert open_library().redact(text) == first != open_library(home="other").redact(text)
    with pytest.raises(UsageError, match="give a string"):
        open_library().redact(b"bytes")


def test_any_text_gives_spans_in_order_that_do_not_overlap(library):
    bits = [
        *"|\n\r-+().@:,'\"\\ ‹›\ud800\0٣é",
        "---",
        "Jane",
        "4111",
        "0",
        "phone",
        "password: ",
        EMAIL,
        CARD,
    ]
    chance = random.Random(1)
    for text in ("".join(chance.choices(bits, k=chance.randrange(40))) for _ in range(1000)):
        edges = [edge for span in library.redact(text).spans for edge in (span.start, span.end)]
        assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


def test_long_and_repetitive_texts_take_time_in_proportion():
    texts = [bit * (20_000 // len(bit)) for bit in ("1 ", "a.", "a@", "a:", "| ", "|-", "A", "token:", "(1)")]
    started = time.process_time()
    assert len(found_in("\n".join([*texts, *(f"+44 20 7946 {n:04}" for n in range(2000))]))) >= 2000
    assert time.process_time() - started < 10


def test_the_command_redacts_a_stream_and_a_batch(tmp_path, monkeypatch):
    monkeypatch.setenv("WELLREAD_NAMES_MODEL", "none")
    streamed = wellread("redact", "-", input=f"Mail {EMAIL}\n\tnow.\n").stdout
    assert streamed.startswith("Mail EMAIL_") and streamed.endswith("\n\tnow.\n")
    done = wellread("redact", "--batch", "-", input=f'{{"text": "Mail {EMAIL}"}}\n[]\n{{"text": ""}}\n')
    good, bad, empty = map(json.loads, done.stdout.splitlines())
    assert good == {"text": streamed.split("\n")[0], "spans": [{"start": 5, "end": 30, "kind": "email"}]}
    assert (done.returncode, "Line 2" in bad["error"], empty) == (1, True, {"text": "", "spans": []})
