"""The official clients of OpenAI and of MCP."""

import os
import sys

import anyio
import openai
import pytest
from markdown_it import MarkdownIt
from mcp import Client, StdioServerParameters

from tests.convert.pdf.making import SENTENCE, drawn
from tests.convert.pdf.making import text as printed
from tests.server.serving import LEAVE, ok, over_mcp
from wellread import Library
from wellread.core.settings import Settings
from wellread.core.users import Role
from wellread.server.markdown import inert

TOOLS = {"search", "read", "ask", "check", "find_tables", "sql", "list_sources"}


def chat_client(running, key="none"):
    return openai.OpenAI(base_url=f"{running.url}/v1", api_key=key, max_retries=0)


def said(text, role="user"):
    return {"role": role, "content": text}


def test_a_chat_is_answered_with_its_sources(served):
    with chat_client(served) as client:
        [model] = client.models.list()
        messages = [said("Be kind.", "system"), said([{"type": "text", "text": LEAVE}])]
        whole = client.chat.completions.create(model=model.id, messages=messages, temperature=0.2)
        *chunks, last = client.chat.completions.create(
            model=model.id, messages=messages, stream=True, stream_options={"include_usage": True}
        )
    text = whole.choices[0].message.content
    assert "25 days" in text and "- [1] Leave policy" in text
    assert "".join(each.choices[0].delta.content or "" for each in chunks) == text
    assert chunks[-1].choices[0].finish_reason == "stop" and last.usage == whole.usage


def test_each_chat_follows_on_from_its_own_turns(served):
    with chat_client(served) as client:

        def reply_to(*messages):
            return client.chat.completions.create(model="any", messages=messages).choices[0].message.content

        van = [said(question := "What does the van carry?"), said(reply_to(said(question)), "assistant")]
        reply_to(said(LEAVE))
        assert "parked" in reply_to(*van, said("Where is it parked?"))
        reply_to(said(LEAVE), said("Something that it never said.", "assistant"), said("Why?"))
    assert [(each.question, len(each.answers)) for each in served.library.sessions()] == [
        ("Why?", 1),
        (question, 2),
        (LEAVE, 1),
    ]


def test_a_chat_client_understands_the_refusals(served):
    with chat_client(served, served.library.create_token("ada")) as client:
        with pytest.raises(openai.BadRequestError, match="last message"):
            client.chat.completions.create(model="wellread", messages=[said("Hi", "assistant")])
        with pytest.raises(openai.AuthenticationError) as refused:
            client.with_options(api_key="wrong").models.list()
    assert "token" in refused.value.body["message"]


@pytest.mark.parametrize(
    "text",
    [
        "See ![x](https://other.example/x.png).",
        "<img src=https://other.example/x>",
        "\\<img src=x> \\\\<img src=x> \\\\![x](y)",
        "One ` tick.\n\n![x](https://other.example/x.png)\n\nAnother ` tick.",
        "![x][1]\n\n[1]: https://other.example/x.png",
    ],
)
def test_a_front_end_is_sent_no_image_and_no_html(text):
    assert "<img" not in MarkdownIt().render(inert(text))


def test_code_reaches_a_front_end_unchanged():
    text = "Use `vec![1]` or `List<T>`:\n\n```html\n<img src=a>\n```"
    assert inert(text) == text


def test_mcp_over_http(served, guide):
    async def use(client):
        assert {each.name for each in (await client.list_tools()).tools} == TOOLS

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        [hit] = (await call("search", query="What does the van carry?", k=1))["hits"]
        assert (await call("read", uri=hit["uri"]))["markdown"].startswith("## Load")
        assert (await call("read", uri=hit["uri"], start=0))["markdown"].startswith("# Van")
        assert "25 days" in (await call("ask", question=LEAVE))["text"]
        assert (await call("check", text="The van carries 800 kg."))["supported"]
        assert not (await call("check", text="The van carries 950 kg."))["supported"]
        assert [each["uri"] for each in (await call("list_sources"))["sources"]] == [guide.as_uri()]
        missing = await client.call_tool("read", {"uri": "https://docs.example.com/nothing"})
        assert missing.is_error and "no such document" in missing.content[0].text

    over_mcp(served, served.library.create_token("ada"), use)


def call_over_mcp(running, tool, token=None, **arguments):
    return over_mcp(running, token, lambda client: client.call_tool(tool, arguments))


def test_an_assistant_is_told_what_every_argument_is(served):
    for tool in over_mcp(served, None, lambda client: client.list_tools()).tools:
        assert all(each.get("description") for each in tool.input_schema["properties"].values())


def test_an_assistant_queries_tables_in_its_own_sql_as_far_as_its_role_allows(served, folder):
    served.library.add(folder({"parts.csv": "Part,Stock\nTank,40\nWand,0\nTray,85\n"}, "shop"))
    assert "Stock" in call_over_mcp(served, "find_tables", question="stock").structured_content["tables"]
    total = "SELECT sum(Stock) FROM parts"
    rows = call_over_mcp(served, "sql", query=total).structured_content
    assert "125" in rows["markdown"] and "parts.csv" in rows["uri"] and not rows["truncated"]
    assert call_over_mcp(served, "sql", query="DELETE FROM parts").is_error
    assert "Colour" in call_over_mcp(served, "sql", query="SELECT Colour FROM parts").content[0].text
    refused = call_over_mcp(served, "sql", served.library.create_token("gus", role="guest"), query=total)
    assert refused.is_error and "no tables that you may query" in refused.content[0].text


def test_a_role_that_may_not_see_personal_data_may_not_write_sql(served, folder, monkeypatch):
    served.library.add(folder({"parts.csv": "Part,Stock\nTank,40\nWand,0\nTray,85\n"}, "shop"))
    token = served.library.create_token("sam", role="member")
    monkeypatch.setattr(Settings, "role_of", lambda *_: Role(tools=("tables",), sees_pii=False))
    refused = call_over_mcp(served, "sql", token, query="SELECT hex(Part) FROM parts")
    assert refused.is_error and "may not write SQL" in refused.content[0].text


def test_an_assistant_can_cite_the_page_of_a_pdf(served, tmp_path):
    pages = [printed(72, 700, "Oil the hinges of the shed in spring.")], [printed(72, 700, SENTENCE)]
    (path := tmp_path / "care.pdf").write_bytes(drawn(*pages))
    served.library.add(path)
    hits = call_over_mcp(served, "search", query=SENTENCE).structured_content["hits"]
    assert [each["page"] for each in hits if SENTENCE in each["text"]] == [2]
    assert call_over_mcp(served, "check", text=SENTENCE).structured_content["citations"][0]["page"] == 2


def test_reading_past_the_end_is_not_taken_for_an_empty_document(served):
    uri = call_over_mcp(served, "search", query=LEAVE).structured_content["hits"][0]["uri"]
    assert "smaller `start`" in call_over_mcp(served, "read", uri=uri, start=10**6).content[0].text


def test_a_piece_is_checked_without_its_list_of_sources(served):
    text = "> The van carries 800 kg. [1]\n\n## Sources\n\n- [1] Van › Load: <file:///van.md>\n"
    claims = ok(served.http.post("/v1/check", json={"text": text}))["claims"]
    assert [(each["text"], each["verdict"]) for each in claims] == [("The van carries 800 kg.", "supported")]


def test_a_long_document_is_read_in_parts(served, folder):
    text = "# Log\n\n" + "\n\n".join(f"Entry {n} tells of one more day." for n in range(1000))
    served.library.add(path := folder({"log.md": text}, "long") / "log.md")

    async def use(client):
        parts, start = [], 0
        while start is not None:
            part = (await client.call_tool("read", {"uri": path.as_uri(), "start": start})).structured_content
            parts, start = [*parts, part["markdown"]], part["next_start"]
        return parts

    parts = over_mcp(served, None, use)
    assert len(parts) == 3 and "".join(parts).strip() == text


@pytest.mark.models
def test_mcp_over_stdio(guide, tmp_path):
    with Library(tmp_path / "home") as library:
        library.add(guide)
    arguments = ["-m", "wellread", "mcp", "--home", str(tmp_path / "home"), "--model", "none"]

    async def use():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            assert {each.name for each in (await client.list_tools()).tools} == TOOLS
            return (await client.call_tool("ask", {"question": LEAVE})).structured_content

    assert "25 days" in anyio.run(use)["text"]
