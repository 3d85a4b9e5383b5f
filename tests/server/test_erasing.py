from datetime import timedelta

import pytest

from tests.server.serving import LEAVE, ask, finished, ok, refusal
from wellread import User
from wellread.core import clock


def holds(library, text):
    return any(text.encode() in each.read_bytes() for each in library.home.rglob("*") if each.is_file())


def leave_traces(http, word):
    answer = ask(http, f"How many days of annual leave do {word} staff get?", session=word)
    ask(http, f"Who is the {word} king?")
    ok(http.post(f"/v1/answers/{answer['id']}/feedback", json={"rating": 5, "comment": f"Good for {word}."}))
    ok(http.post("/v1/memory", json={"text": f"I live in {word}."}))
    finished(http, http.post("/v1/pieces", json={"topic": f"Leave in {word}"}))


@pytest.mark.backends("sqlite")
def test_an_erased_user_leaves_nothing_on_the_disk(served):
    admin, ada, bo = served.signed_in("al", role="admin"), served.signed_in("adalind"), served.signed_in("bo")
    leave_traces(ada, "quince")
    leave_traces(bo, "medlar")
    served.library.tend()
    refusal(bo.delete("/v1/users/adalind"), 403)
    assert holds(served.library, "quince")
    erased = ok(admin.delete("/v1/users/adalind"))
    assert erased["answers"] >= 3 and [erased[each] for each in ("ratings", "memories", "tokens")] == [
        1,
        1,
        1,
    ]
    assert not holds(served.library, "quince") and not holds(served.library, "adalind")
    refusal(ada.get("/v1/me"), 401)
    assert "medlar" in bo.get("/v1/sessions").text and "medlar" in bo.get("/v1/memory").text


def test_who_erases_their_own_data_stays_signed_in(served):
    leave_traces(ada := served.signed_in("ada"), "quince")
    ok(ada.delete("/v1/users/ada"))
    assert ok(ada.get("/v1/jobs")) == {"jobs": []} and not holds(served.library, "quince")


def test_erasing_the_only_user_lets_nobody_in(served):
    served.library.create_token("ada")
    served.library.erase("ada")
    refusal(served.http.get("/v1/sources"), 401)


def test_upkeep_erases_history_that_is_older_than_the_setting(open_library, guide):
    library, ada, today = open_library(history_days=30), User("ada"), clock.now()
    library.add(guide)
    library.remember("I work in Oslo.", user=ada)
    for days, question in ((31, "Who is the quince king?"), (29, LEAVE)):
        with clock.running_on(lambda days=days: today - timedelta(days)):
            library.ask(question, user=ada)
    library.tend()
    assert [each.question for each in library.sessions(user=ada)] == [LEAVE]
    assert not holds(library, "quince") and library.memories(user=ada)
