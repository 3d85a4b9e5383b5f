"""The pages that look at the agent and the library: Agent, Graph and Insights."""

import json

from tests.fakes import ScriptedModel
from tests.server.serving import LEAVE, ask, ok
from tests.server.web.visiting import expect
from wellread.store import alerts

CHARTS = [
    "Questions", "Growth of the library", "Latency", "Tokens", "Ratings over time", "Age of cited evidence",
    "Time in each state", "Who set the goals", "Model routing", "Outcomes",
]  # fmt: skip


def test_goals_and_gaps_are_listed_and_memory_is_edited_and_erased(served, visit):
    ask(served.http, "Who won the chess tournament in Peru?")
    ada = visit(served, "agent")
    expect(ada.card("State").locator("[aria-current]")).to_contain_text("Idle")
    [goal] = served.library.goals()
    expect(ada.card("Goals and reflections")).to_contain_text(goal.reflection)
    ada.follow("Gaps")
    expect(ada.card("Gaps")).to_contain_text("Who won the chess tournament in Peru?")

    ada.follow("Memory")
    memories = ada.card("Memory").get_by_role("listitem")
    for count, text in enumerate(["I work in Oslo.", "I prefer short answers."], 1):
        ada.type("Something to remember", text, enter=True)
        expect(memories).to_have_count(count)
    ada.press("Edit “I work in Oslo.”")
    ada.type("Memory", "I work in Bergen.", enter=True)
    expect(ada.card("Memory")).to_contain_text("I work in Bergen.")
    ada.press("Forget “I prefer short answers.”")
    expect(memories).to_have_count(1)
    assert [each.text for each in served.library.memories()] == ["I work in Bergen."]

    ada.press("Erase my data")
    ada.press("Erase")
    expect(ada.card("Memory")).to_contain_text("Nothing remembered")
    assert served.library.sessions() == []


def test_the_graph_is_walked_from_one_concept_to_the_next(serve, folder, visit):
    running = serve()
    pages = {
        "kestrel.md": "# Kestrel Server\n\nIt keeps its data in the Osprey Store.\n",
        "osprey.md": "# Osprey Store\n\nIt is watched by the Heron Monitor.\n",
        "heron.md": "# Heron Monitor\n\nIt pages whoever is on call.\n",
    }
    running.library.add(folder(pages))
    ada = visit(running, "graph")
    ada.follow("Kestrel Server")
    ada.card("Kestrel Server").get_by_role("link", name="Osprey Store").click()
    expect(ada.card("Osprey Store").get_by_role("link", name="Heron Monitor")).to_be_visible()
    ada.refusals.append("status of 404")
    ada.type("Concept", "Zebra", enter=True)
    expect(ada.main).to_contain_text("No such concept")


def test_charts_are_drawn_under_the_policy_and_a_trace_can_be_read(serve, guide, visit):
    model = ScriptedModel("Staff get 25 days of annual leave.", name="<b>bold</b>")
    running = serve(model)
    running.library.add(guide)
    answer = ask(running.http, strategy="plain")
    ok(running.http.post(f"/v1/answers/{answer['id']}/feedback", json={"rating": 4}))
    ada = visit(running, "insights/traces")
    ada.card("Traces").get_by_role("link", name=LEAVE).click()
    expect(ada.card("Steps")).to_contain_text("Searching")
    assert json.loads(ada.download("JSON")[1]) == ok(running.http.get(f"/v1/answers/{answer['id']}/trace"))
    assert ada.page.evaluate("typeof Plotly") == "undefined"

    ada.follow("Insights")
    for title in CHARTS:
        expect(ada.card(title).locator("svg .trace").first).to_be_attached()
    expect(ada.card("Model routing").get_by_role("img", name="as a chart")).to_contain_text(model.name)
    expect(ada.card("Tool use")).to_contain_text("search")
    ada.card("Ratings over time").get_by_text("As a table").click()
    expect(ada.card("Ratings over time").get_by_role("cell").last).to_have_text("4")


def test_an_alert_shows_on_every_page_until_it_is_dismissed(served, visit):
    with served.library._catalog.write() as db:
        alert = alerts.add(db, "latency", 40.0, 2.0)
    ada = visit(served)
    banner = ada.page.get_by_role("status").filter(has_text=alert.text)
    banner.get_by_role("link", name="Details").click()
    ada.press("Dismiss")
    ada.page.reload()
    expect(ada.card("Alerts")).to_contain_text(alert.text)
    expect(banner).to_be_hidden()
