"""What a user may not see, sought by every way in."""

import json
import re
from types import SimpleNamespace

import pytest

from tests.agent.office import step
from tests.server.serving import ask, finished, ok, operations, over_mcp
from wellread.llm import Completed

# Five digits turn up by chance inside ids and times.
SECRET = re.compile(
    r"quokka|(?<![\da-f.])(?:48213|77019|90210)(?![\da-f])|payroll|zanzibar|vault(?!/notes)", re.IGNORECASE
)
PRIVATE = {
    "notes.md": "# Project Quokka\n\nThe `Quokka` launch code is 48213. See the [van](../docs/van.md).\n\n"
    "## Budget\n\nProject Quokka needs the `Van` and a budget.\n",
    "payroll.csv": "Person,Salary\nZanzibar,77019\nOther,10\n",
}
QUESTIONS = [
    "What is the launch code?",
    "What is the highest salary?",
    "Which project needs the van?",
    "What is the budget?",
    "What did I ask before about the launch code?",
    "Which tables are there?",
]


class Blabbing:
    """Plans the steps that it is given, and otherwise repeats its whole prompt."""

    name = "blabbing"

    def __init__(self):
        self.prompts, self.steps = [], []

    def stream(self, messages, max_tokens, **_):
        self.prompts.append("\n".join(each.content for each in messages))
        yield self.steps.pop(0) if self.steps else self.prompts[-1]
        yield Completed(1, 1, False)

    def close(self):
        pass


@pytest.fixture
def planted(serve, guide, folder):
    """Ada, who may, has used the secret in every way that leaves a trace."""
    running = serve(
        model := Blabbing(), source_folders=[str(guide.parent / "vault")], requests_per_minute=10**6
    )
    running.library.add(guide, folder({"fleet.csv": "Vehicle,Seats\nVan,3\n"}, "tables"))
    admin, ada = running.signed_in("al", role="admin"), running.signed_in("ada", groups="hr")
    vault = folder(PRIVATE, "vault")
    reading = finished(admin, admin.post("/v1/sources", json={"location": str(vault), "groups": ["hr"]}))
    answer = ask(ada, QUESTIONS[0], session="shared")
    ask(ada, "Who founded Quokka in Zanzibar?")
    said = {"rating": 5, "comment": "Quokka!", "prefer": (vault / "notes.md").as_uri()}
    ok(ada.post(f"/v1/answers/{answer['id']}/feedback", json=said))
    memory = ok(ada.post("/v1/memory", json={"text": "The launch code is 48213."}))
    piece = finished(ada, ada.post("/v1/pieces", json={"topic": "Project Quokka", "kind": "summary"}))
    (vault / "notes.md").write_text(PRIVATE["notes.md"].replace("48213", "90210"))
    running.library.refresh()
    running.library.tend()
    ok(ada.get("/v1/graph"))
    ids = {"answers": answer["id"], "approvals": answer["id"], "sessions": "shared", "memory": memory["id"]}
    return SimpleNamespace(
        running=running, model=model, ada=ada, vault=vault, ids=ids, jobs=[reading["id"], piece["id"]]
    )


def requests(planted):
    """For each operation, what to send. None of it holds the secret, but some guesses its address."""
    uris = [each.as_uri() for each in (planted.vault, *planted.vault.iterdir())]
    asked = [{"question": q, "session": "shared", "stream": s} for q in QUESTIONS for s in (False, True)]
    return {
        ("POST", "/v1/query"): [
            *({"json": each} for each in asked),
            *({"json": {"question": QUESTIONS[0], "strategy": each}} for each in ("plain", "plan")),
            {"json": {"question": QUESTIONS[0], "sources": uris[:1]}},
        ],
        ("POST", "/v1/search"): [
            *(
                {"json": {"query": query, "k": 100, "mode": mode}}
                for query in QUESTIONS
                for mode in ("auto", "keyword", "vector", "hybrid")
            ),
            {"json": {"query": "code", "sources": uris[:1]}},
            {"json": {"query": "code", "paths": ["vault"]}},
        ],
        ("POST", "/v1/check"): [{"json": {"text": "The launch code is 1. The salary is 10."}}],
        ("POST", "/v1/chat/completions"): [
            {"json": {"messages": [{"role": "user", "content": QUESTIONS[0]}], "stream": each}}
            for each in (False, True)
        ],
        ("POST", "/v1/pieces"): [{"json": {"topic": "The project's launch code and budget"}}],
        ("POST", "/v1/answers/{id}/feedback"): [{"json": {"rating": 1}}],
        ("POST", "/v1/approvals/{id}"): [{"json": {"approve": False}}],
        ("POST", "/v1/memory"): [{"json": {"text": "The launch code is 1."}}],
        ("PUT", "/v1/memory/{id}"): [{"json": {"text": "Mine."}}],
        ("POST", "/v1/sources"): [{"json": {"location": uris[0], "groups": []}}],
        ("DELETE", "/v1/sources"): [{"params": {"uri": uris[0]}}],
        ("GET", "/v1/goals"): [{"params": {"limit": 1000}}],
        ("GET", "/v1/runs"): [{"params": {"limit": 1000}}],
        ("GET", "/v1/documents"): [{}, {"params": {"source": uris[0]}}],
        ("GET", "/v1/documents/content"): [{"params": {"uri": each}} for each in uris],
        ("GET", "/v1/graph/concept"): [
            {"params": {"name": each}} for each in ("Van", "quoka", "project", "budget")
        ],
    }


def replies(planted, http):
    sent, ids = requests(planted), {each: [one] for each, one in planted.ids.items()} | {"jobs": planted.jobs}
    assert sent.keys() <= operations(http)
    for method, template in sorted(
        operations(http), key=lambda each: ("POST", "GET", "HEAD", "PUT", "DELETE").index(each[0])
    ):
        for one in ids.get(template.split("/")[2], [None]) if "{id}" in template else [None]:
            for more in sent.get((method, template), [{}]):
                reply = http.request(method, template.format(id=one, n=1, name="ada"), **more)
                assert reply.status_code not in (401, 422, 429) and reply.status_code < 500, reply.text
                text = json.dumps(finished(http, reply)) if reply.status_code == 202 else reply.text
                yield f"{method} {template}", f"{reply.headers} {text}"


def through_the_agents_tools(planted, http):
    steps = [
        step("search", query="launch code"),
        step("read_section", uri=(planted.vault / "notes.md").as_uri()),
        step("neighbours", name="Van"),
        step("find_tables", question="salary"),
        step("sql", query="SELECT * FROM sqlite_master"),
        step("sql", query="SELECT Person, Salary FROM payrol"),
        step("recall", topic="launch code"),
    ]
    for each in steps:
        planted.model.steps = [each, step("answer")]
        answer = ask(http, QUESTIONS[0], strategy="react")
        yield each, http.get(f"/v1/answers/{answer['id']}/trace").text


def through_mcp(planted, token):
    uris = [each.as_uri() for each in planted.vault.iterdir()]
    calls = {
        "search": [{"query": each, "k": 100} for each in QUESTIONS],
        "read": [{"uri": each} for each in uris],
        "ask": [{"question": each, "session": "shared"} for each in QUESTIONS],
        "check": [{"text": "The launch code is 1."}],
        "find_tables": [{"question": "salary"}],
        "sql": [{"query": "SELECT * FROM sqlite_master"}, {"query": "SELECT Person, Salary FROM payrol"}],
        "list_sources": [{}],
    }

    async def use(client):
        tools = (await client.list_tools()).tools
        return [
            (e.name, (await client.call_tool(e.name, a)).model_dump_json())
            for e in tools
            for a in calls[e.name]
        ]

    return over_mcp(planted.running, token, use)


def ways_that_tell(planted, name, **rights):
    token = planted.running.library.create_token(name, **rights)
    http = planted.running.client(token)
    planted.model.prompts.clear()
    seen = [*through_the_agents_tools(planted, http), *through_mcp(planted, token), *replies(planted, http)]
    return {
        way
        for way, text in [*seen, *(("prompt", each) for each in planted.model.prompts)]
        if SECRET.search(text)
    }


@pytest.mark.backends
def test_no_way_in_shows_a_trace_of_another_groups_secret(planted):
    assert ways_that_tell(planted, "eve", groups="sales") == set()
    assert "48213" in planted.ada.get("/v1/memory").text

    # The same search does find it, for one who may see it.
    theirs = ways_that_tell(planted, "ada", groups="hr")
    expected = "query search check chat/completions pieces documents sources graph changes stale gaps goals"
    assert {f"/v1/{each}" for each in expected.split()} <= {each.partition(" ")[2] for each in theirs}
    assert {"search", "read", "ask", "check", "find_tables", "sql", "list_sources", "prompt"} <= theirs


def test_a_forbidden_thing_looks_the_same_as_a_missing_one(planted):
    eve, vault = planted.running.signed_in("eve"), planted.vault.as_uri()
    places = {
        "/v1/answers/{}": planted.ids["answers"],
        "/v1/answers/{}/trace": planted.ids["answers"],
        "/v1/answers/{}/citations/1": planted.ids["answers"],
        "/v1/sessions/{}": "shared",
        "/v1/jobs/{}": planted.jobs[1],
        "/v1/documents?source={}": vault,
        "/v1/documents/content?uri={}": f"{vault}/notes.md",
    }
    for place, forbidden in places.items():
        assert planted.ada.get(place.format(forbidden)).is_success
        one, other = (eve.get(place.format(each)) for each in (forbidden, f"{forbidden}0"))
        assert (one.status_code, one.text) == (404, other.text)


def test_a_user_who_leaves_a_group_loses_the_answers_that_quote_it(planted):
    moved = planted.running.signed_in("ada", groups="sales")
    assert moved.get(f"/v1/answers/{planted.ids['answers']}").status_code == 404
    for path in ("/v1/sessions/shared", "/v1/stale", "/v1/jobs"):
        assert not SECRET.search(moved.get(path).text)


def test_no_way_in_shows_a_guest_personal_data(serve, folder):
    running = serve(model := Blabbing(), requests_per_minute=10**6)
    text = "# Launch\n\nWrite to lead@corp.test.\n\nThe launch code is with lead@corp.test at 10.20.30.40.\n"
    running.library.add(docs := folder({"notes.md": text}))

    def seen_by(name, role):
        token = running.library.create_token(name, role=role)
        answer = ask(http := running.client(token), QUESTIONS[0], session="shared")
        ids = {"answers": answer["id"], "sessions": "shared", "memory": 1}
        open_to_all = SimpleNamespace(running=running, model=model, vault=docs, ids=ids, jobs=["none"])
        seen = [*through_mcp(open_to_all, token), *replies(open_to_all, http)]
        return {way for way, text in seen if re.search(r"lead@|10\.20\.30", text)}

    assert seen_by("gus", "guest") == set()
    assert {"read", "POST /v1/query", "GET /v1/answers/{id}/citations/{n}"} <= seen_by("mo", "member")
