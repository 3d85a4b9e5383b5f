"""Questions that a row of a table in a page answers."""

import pytest

from tests.fakes import ScriptedModel
from wellread import Library

MANUAL = """# Kettle

## Error codes

| Code | Cause | Remedy |
|---|---|---|
| E04 | Boiler overheated | Unplug it |
| E07 | No water | Refill the tank |

## Remote start

### Phones

| Platform | Supported | Notes |
|---|---|---|
| Android | ✅ | Remote start is supported from the home screen, and from the list of notices. |
| Android Auto | ✅ | Only while parked. |
| Tizen | ❌ | |

## Descaling alerts

### Phones

| Platform | Supported | Notes |
|---|---|---|
| Android | ❌ | |
| Tizen | ✅ | Alerts come once a week. |

## Care

Wipe it with a dry cloth.
"""


def rows_of(answer):
    return [line for claim in answer.claims for line in claim.text.splitlines()[2:]]


@pytest.fixture
def kettle(library, folder):
    library.add(folder({"manual.md": MANUAL}))
    return library


@pytest.mark.models
@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("What does error E04 mean?", "| E04 | Boiler overheated | Unplug it |"),
        ("What is the remedy for E07?", "| E07 | No water | Refill the tank |"),
        ("Does Tizen support remote start?", "| Tizen | ❌ | |"),
        ("Are descaling alerts available on Android?", "| Android | ❌ | |"),
        ("Does remote start work on Android Auto?", "| Android Auto | ✅ | Only while parked. |"),
    ],
)
def test_a_named_row_is_the_whole_answer(tmp_path, folder, question, row):
    with Library(tmp_path / "home", model="none") as library:
        library.add(folder({"manual.md": MANUAL}))
        assert rows_of(library.ask(question)) == [row]


def test_a_row_says_which_of_two_like_tables_it_is_from(kettle):
    text = kettle.ask("Does Tizen support remote start?").text
    assert text.startswith("From “Kettle > Remote start > Phones”:")


def test_a_question_for_which_rows_gets_the_table(kettle):
    rows = rows_of(kettle.ask("Which platforms support descaling alerts?"))
    assert rows == ["| Android | ❌ | |", "| Tizen | ✅ | Alerts come once a week. |"]


@pytest.mark.models
def test_a_row_does_not_answer_what_its_table_does_not_tell(tmp_path, folder):
    with Library(tmp_path / "home", model="none") as library:
        library.add(folder({"manual.md": MANUAL}))
        assert library.ask("What is the monthly price of a warranty on Tizen?").status == "unknown"


@pytest.mark.parametrize("padding", ["", "The office is cleaned on weekdays, and locked at night. " * 15])
@pytest.mark.parametrize(
    ("question", "remark"),
    [
        ("Who is the Payroll contact?", "ask the front desk about Payroll"),
        ("Who is the Facilities contact?", "In the Leeds office"),
    ],
)
def test_what_is_remarked_beside_a_table_comes_with_its_row(library, folder, question, remark, padding):
    table = "| Team | Contact |\n|---|---|\n| Payroll | Extension 21 |\n| Facilities | Extension 35 |"
    prose = f"{padding}\n\nIn the Leeds office:\n\n{table}\n\nUntil May, ask the front desk about Payroll."
    library.add(folder({"contacts.md": f"# Contacts\n\n{prose}"}))
    text = library.ask(question).text
    assert remark in text
    assert text.count("| Extension") == 1
    assert "cleaned" not in text


def test_a_small_number_names_a_row_only_beside_its_column(library, folder):
    table = "| Years of service | Notice |\n|---|---|\n| 2 | 4 weeks |\n| 10 | 8 weeks |\n| 20 | 10 weeks |"
    library.add(folder({"notice.md": f"# Notice\n\n{table}"}))
    assert rows_of(library.ask("What is the notice for 2 years of service?")) == ["| 2 | 4 weeks |"]
    assert rows_of(library.ask("Which years of service give 10 weeks of notice?")) != ["| 10 | 8 weeks |"]


def test_a_small_model_is_not_asked_to_reword_a_row(open_library, folder):
    library = open_library(ScriptedModel("Yes, Tizen supports remote start."))
    library.add(folder({"manual.md": MANUAL}))
    answer = library.ask("Does Tizen support remote start?")
    assert rows_of(answer) == ["| Tizen | ❌ | |"]
    assert answer.model == "none"


def test_a_row_is_found_far_down_a_long_table(library, folder):
    rows = "".join(f"| F{n} | The fault of valve {n} in the boiler |\n" for n in range(100, 500))
    library.add(folder({"faults.md": f"# Boiler faults\n\n| Fault | Meaning |\n|---|---|\n{rows}"}))
    assert rows_of(library.ask("What does boiler fault F417 mean?")) == [
        "| F417 | The fault of valve 417 in the boiler |"
    ]
