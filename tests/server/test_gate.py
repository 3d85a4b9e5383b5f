import re

import pytest
from starlette.datastructures import Headers

from tests.server.serving import LEAVE, ask, ok, operations, refusal
from wellread import NotFound, UsageError
from wellread.server.hosts import Hosts
from wellread.server.problems import Refusal
from wellread.server.rates import OwnBuckets, Rates


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 421),
        ({"Host": "localhost.other.example"}, 421),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-For": "192.0.2.1"}, 401),
    ],
)
def test_a_request_that_was_not_made_here_is_refused(served, headers, status):
    for path in ("/v1/search", "/mcp"):
        refusal(served.http.post(path, json={"query": "van"}, headers=headers), status)
    assert ok(served.http.post("/v1/search", json={"query": "van"}, headers={"Origin": served.url}))["hits"]


def test_the_servers_names_pass_through_a_proxy_and_no_others():
    hosts = Hosts(["docs.example.com"], is_exposed=True)
    for host in ("docs.example.com", "DOCS.example.com:443", "127.0.0.1:8000", "10.1.2.3:8000", "[::1]:80"):
        hosts.check(Headers({"host": host}))
    hosts.check(Headers({"host": "127.0.0.1:8000", "origin": "https://docs.example.com"}))
    for host in ("example.com", "a@docs.example.com", "[", ""):
        with pytest.raises(Refusal):
            hosts.check(Headers({"host": host}))


def test_beyond_loopback_it_does_not_start_without_a_token(serve, library):
    library.revoke_token(library.create_token("gone"))
    for reached in ({"host": "0.0.0.0"}, {"server_names": ["docs.example.com"]}):
        with pytest.raises(UsageError, match="token create"):
            serve(**reached)


def test_once_a_token_exists_every_data_route_needs_one(served):
    assert ok(served.http.get("/v1/me"))["signed_in"] is False
    token = served.library.create_token("ada", groups="hr")
    for method, path in operations(served.http) - {("GET", "/healthz"), ("HEAD", "/healthz")} | {
        ("POST", "/mcp"),
        ("GET", "/nothing"),
    }:
        reply = served.http.request(method, re.sub(r"\{\w+\}", "1", path))
        assert refusal(reply, 401) and reply.headers["www-authenticate"] == "Bearer"
    refusal(served.client(token[:-1]).get("/v1/me"), 401)
    me = ok(served.client(token).get("/v1/me"))
    assert (me["name"], me["groups"], me["role"], me["admin"]) == ("ada", ["hr"], "member", False)
    assert served.http.get("/").status_code == served.http.get("/healthz").status_code == 200


def test_a_token_is_not_stored_and_revoking_the_last_lets_nobody_in(served):
    token = served.library.create_token("ada")
    files = (each for each in served.library.home.rglob("*") if each.is_file())
    assert not any(token[3:].encode() in each.read_bytes() for each in files)
    [listed] = served.library.tokens()
    assert served.library.revoke_token(listed.id)[0].revoked_at
    for http in (served.client(token), served.http):
        refusal(http.get("/v1/sources"), 401)
    with pytest.raises(NotFound):
        served.library.revoke_token("ada")


@pytest.mark.parametrize(
    "wrong", [{"name": " "}, {"name": "a\nb"}, {"name": "owner"}, {"role": "boss"}, {"groups": ["x" * 300]}]
)
def test_a_wrong_token_is_not_made(library, wrong):
    with pytest.raises(UsageError):
        library.create_token(**{"name": "ada"} | wrong)
    assert library.tokens() == []


def test_each_user_has_a_rate_of_their_own(serve):
    running = serve(requests_per_minute=2)
    ada, bo = running.signed_in("ada"), running.signed_in("bo")
    *_, third = [ada.get("/v1/me") for _ in range(3)]
    assert refusal(third, 429) and 0 < int(third.headers["retry-after"]) <= 30
    assert bo.get("/v1/me").is_success and ada.get("/healthz").is_success


def test_a_rate_recovers():
    moments = iter([0, 0, 29, 31])
    rates = Rates(2, OwnBuckets(2, lambda: next(moments)))
    rates.spend("ada")
    rates.spend("ada")
    with pytest.raises(Refusal):
        rates.spend("ada")
    rates.spend("ada")


def test_a_large_body_is_refused_whether_or_not_it_says_its_size(serve):
    http, large = serve(max_request_kb=1, max_upload_mb=1).http, b'{"query": "%s"}' % (b"a" * 2000)
    for path in ("/v1/search", "/mcp"):
        for content in (large, iter([large[:900], large[900:]])):
            headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
            assert "max_request_kb" in refusal(http.post(path, content=content, headers=headers), 413)
    assert "max_upload_mb" in refusal(
        http.post("/v1/sources/upload", files={"files": ("a.md", b"a" * 2**20)}), 413
    )


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ('{"question": ', 422, "not JSON"),
        ('{"questoin": "Why?"}', 422, "question"),
        ('{"question": "Why?", "strategy": "best"}', 422, "'auto'"),
        ('{"question": "\\ud800"}', 422, "question"),
        ('{"question": "  "}', 400, "empty"),
        ('{"question": "Why?", "tools": ["hammer"]}', 400, "hammer"),
    ],
)
def test_a_wrong_request_is_told_what_is_wrong(serve, body, status, said):
    reply = serve().http.post("/v1/query", content=body, headers={"Content-Type": "application/json"})
    assert said in refusal(reply, status)


def test_every_reply_has_the_strict_policy(served):
    for path in ("/", "/v1/sources", "/nothing"):
        headers = served.http.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert (
            "unsafe" not in headers["content-security-policy"]
            and headers["x-content-type-options"] == "nosniff"
        )


def test_neither_log_nor_metrics_hold_what_users_sent(serve, guide, tmp_path, monkeypatch, capfd):
    running = serve(log=str(tmp_path / "log"))
    running.library.add(guide)
    ada = running.signed_in("adalind", role="admin")
    ask(ada, f"{LEAVE} Mail quince@example.com", session="quince")
    for path in ("/v1/answers/quince", "/quince", "/v1/documents/content?uri=quince"):
        refusal(ada.get(path), 404)
    monkeypatch.setattr(running.library, "search", lambda query, **_: {}[query])
    assert "quince" not in refusal(ada.post("/v1/search", json={"query": "quince"}), 500)
    metrics = ada.get("/metrics").text
    running.library.monitor.close()
    log = (tmp_path / "log").read_text()
    assert "KeyError" in log and "/v1/answers/{id}" in log and "/v1/answers/{id}" in metrics
    assert not re.search("quince|adalind", log + metrics + "".join(capfd.readouterr()))
    refusal(running.signed_in("bo").get("/metrics"), 403)
