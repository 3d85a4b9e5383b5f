import threading

from tests.server.serving import PATIENCE, ask, eventually, finished, ok, refusal
from wellread.server.running import upkeep


def add(http, location, **more):
    return http.post("/v1/sources", json={"location": str(location), **more})


def upload(http, files, groups=()):
    return http.post(
        "/v1/sources/upload", files=[("files", each) for each in files], data={"groups": list(groups)}
    )


def titles(http, **params):
    return [each["title"] for each in ok(http.get("/v1/documents", params=params))["documents"]]


def test_an_admin_adds_refreshes_and_removes_a_folder(serve, guide):
    http = serve(source_folders=[str(guide)]).http
    assert finished(http, add(http, guide))["report"]["added"] == 2
    assert titles(http, source=guide.as_uri(), offset=1) == ["Van"]
    (guide / "van.md").write_text("# Van\n\nThe van carries 900 kg.\n")
    assert finished(http, http.post("/v1/sources/refresh", json={}))["report"]["updated"] == 1
    assert [each["kind"] for each in ok(http.get("/v1/jobs"))["jobs"]] == ["refresh", "add"]
    assert ok(http.delete("/v1/sources", params={"uri": guide.as_uri()})) == {"removed": 2}
    assert (guide / "van.md").exists() and titles(http) == []


def test_a_member_changes_no_source(serve, guide):
    running = serve(source_folders=[str(guide)])
    running.library.add(guide)
    http = running.signed_in("ada")
    removal = http.delete("/v1/sources", params={"uri": guide.as_uri()})
    for reply in (
        add(http, guide),
        upload(http, [("a.md", b"Hi")]),
        http.post("/v1/sources/refresh"),
        removal,
    ):
        refusal(reply, 403)


def test_a_path_must_lie_in_an_allowed_folder(serve, guide, folder, tmp_path):
    private = folder({"pay.md": "The bonus is 900 euros."}, "docs-private")
    (guide / "link").symlink_to(private)
    http = serve(source_folders=[str(guide)]).http
    ways = (private, private.as_uri(), guide / ".." / private.name, guide / "link", f"git+{private.as_uri()}")
    assert len({refusal(add(http, each), 403) for each in (*ways, tmp_path / "absent")}) == 1
    assert finished(http, add(http, guide))["report"]["skipped"] == {"symlink out of a shared folder": 1}

    http = serve(source_folders=[str(tmp_path)]).http
    for home in (tmp_path, tmp_path / "home", tmp_path / "home" / "catalog.sqlite"):
        refusal(add(http, home), 403)


def test_a_file_that_turns_into_a_link_is_not_followed(serve, guide, folder):
    http = serve(source_folders=[str(guide)]).http
    finished(http, add(http, van := guide / "van.md"))
    van.unlink()
    van.symlink_to(folder({"pay.md": "# Pay\n\nThe bonus is 900 euros."}, "private") / "pay.md")
    assert finished(http, http.post("/v1/sources/refresh"))["status"] == "failed"
    assert titles(http) == ["Van"]


def test_a_private_host_must_be_listed(serve, serve_folder, folder):
    url, answered = serve_folder(
        folder({"index.html": "<title>Van</title><main>The van carries 800 kg.</main>"})
    )
    host = url.split("/")[2]
    http = serve().http
    for location in (url, f"git+{url}repo", f"postgresql://{host}/shop"):
        assert "source_hosts" in refusal(add(http, location), 403)
    assert answered == []
    http = serve(source_hosts=[host]).http
    refusal(add(http, f"postgresql://{host}/shop?host=127.0.0.1"), 400)
    assert finished(http, add(http, url))["report"]["added"] == 1


def test_uploads_of_one_name_are_kept_apart_by_their_groups(serve):
    running = serve()
    admin, hr = running.signed_in("al", role="admin"), running.signed_in("ada", groups="hr")
    finished(admin, upload(admin, [("../../pay.md", b"# Secret\n\nThe bonus is 900 euros.")], ["hr"]))
    second = finished(admin, upload(admin, [("pay.md", b"# Open\n\nPay day is Friday.")]))
    assert "other groups" in second["notices"][0]
    assert (
        finished(admin, upload(admin, [("pay.md", b"# Open\n\nPay day is Monday.")]))["report"]["updated"]
        == 1
    )
    assert (sorted(titles(hr)), titles(running.signed_in("eve"))) == (["Open", "Secret"], ["Open"])
    for source in ok(admin.get("/v1/sources"))["sources"]:
        ok(admin.delete("/v1/sources", params={"uri": source["uri"]}))
    assert list(running.library.home.parent.rglob("pay.md")) == []


def test_an_upload_that_cannot_be_read_is_reported_and_not_kept(serve):
    running = serve()
    job = finished(running.http, upload(running.http, [("broken.pdf", b"%PDF-1.7 and no more")]))
    assert job["report"]["failed"][0]["uri"].endswith("broken.pdf")
    kept = [each.as_uri() for each in running.library.home.rglob("*.pdf")]
    assert kept == [each.uri for each in running.library.status().sources]
    for files in ([("..", b"Hi")], [("a.md", b"One"), ("a.md", b"Two")]):
        refusal(upload(running.http, files), 400)
    for misspelt in ({"data": {"group": "hr"}}, {"params": {"groups": "hr"}}):
        refusal(running.http.post("/v1/sources/upload", files={"files": ("a.md", b"Hi")}, **misspelt), 400)


def test_a_job_can_be_cancelled_as_it_runs_or_waits(serve, folder, embedder, monkeypatch):
    many = folder({f"{n}.md": f"Page {n} is about thing {n}." for n in range(120)})
    http = serve(source_folders=[str(many)]).http
    is_embedding, let_go, embed = threading.Event(), threading.Event(), embedder.embed_passages

    def embed_slowly(texts):
        is_embedding.set()
        assert let_go.wait(PATIENCE)
        return embed(texts)

    monkeypatch.setattr(embedder, "embed_passages", embed_slowly)
    first, second = add(http, many), add(http, many)
    assert is_embedding.wait(PATIENCE)
    assert ok(http.get(f"/v1/jobs/{first.json()['id']}"))["progress"]["task"] in ("Reading", "Embedding")
    assert ok(http.delete(f"/v1/jobs/{second.json()['id']}"))["status"] == "cancelled"
    ok(http.delete(f"/v1/jobs/{first.json()['id']}"))
    let_go.set()
    assert finished(http, first)["status"] == "cancelled" and len(embedder.embedded) < 120
    finished(http, add(http, many))
    assert len(embedder.embedded) == 120


def test_a_piece_is_a_job_and_goes_with_its_source(served, guide):
    refusal(served.http.post("/v1/pieces", json={"topic": " "}), 400)
    job = finished(
        served.http, served.http.post("/v1/pieces", json={"topic": "Annual leave", "kind": "summary"})
    )
    assert "25 days" in job["answer"]["text"] and job["outline"] and job["drafted"]
    served.library.remove(guide)
    assert "25 days" not in served.http.get("/v1/jobs").text


def test_the_server_follows_a_folder(served, guide):
    with upkeep(served.library):
        (guide / "lift.md").write_text("# Lift\n\nThe lift takes 12 people.\n")
        eventually(lambda: "Lift" in titles(served.http))
    assert "12 people" in ask(served.http, "How many people does the lift take?")["text"]
