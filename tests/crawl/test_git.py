import base64
import os
import subprocess
import tempfile
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler

import pytest

from tests.crawl.reading import read, reader_of, write
from tests.crawl.website import Answer, listening
from wellread.core.errors import SourceError
from wellread.crawl.git import files_uri
from wellread.crawl.spelling import repository


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def commit(folder, files):
    write(folder, files)
    git(folder, "add", "--force", ".")
    git(folder, "commit", "-m", "Change")


@pytest.fixture
def repo(tmp_path):
    git(tmp_path, "init", "-b", "main", "my repo")
    commit(tmp_path / "my repo", {"README.md": "one", "docs/guide.md": "guide"})
    return tmp_path / "my repo"


def test_a_url_gives_what_is_committed_under_uris_that_outlast_commits(repo):
    first = read(f"git+{repo.as_uri()}")
    commit(repo, {"README.md": "two", ".gitignore": "*.md"})
    write(repo, {"draft.txt": "not committed"})
    second = read(first.reader.uri)
    assert first.kept == second.kept == ["README.md", "docs/guide.md"]
    assert second.resources["README.md"].content == b"two"
    assert (second.reader.kind, second.reader.complete, second.reader.expected) == ("git", True, 2)


def test_a_checkout_is_a_folder_and_a_bare_repository_is_cloned(repo, tmp_path):
    git(tmp_path, "clone", "--bare", repo, "bare.git")
    checkout, bare = read(repo), read(tmp_path / "bare.git")
    assert (checkout.reader.kind, bare.reader.kind) == ("folder", "git")
    assert checkout.kept == bare.kept == read(bare.reader.uri).kept


def test_a_branch_and_a_folder_can_be_chosen(repo):
    git(repo, "switch", "-c", "next")
    commit(repo, {"docs/guide.md": "newer"})
    git(repo, "switch", "main")
    [guide] = read(f"git+{repo.as_uri()}#next:docs").found
    assert (guide.content, guide.uri) == (b"newer", f"git+{repo.as_uri()}@next/docs/guide.md")


@pytest.mark.parametrize("part", ["nowhere", "--upload-pack=false", ":missing", ":../.."])
def test_a_branch_or_folder_that_the_repository_lacks_is_named(repo, part):
    with pytest.raises(SourceError, match=r"Remote branch .* not found|has no '"):
        read(f"git+{repo.as_uri()}#{part}")


def test_symlinks_never_lead_out_of_the_clone(repo, tmp_path):
    write(tmp_path, {"outside.md": "private"})
    (repo / "link.md").symlink_to(tmp_path / "outside.md")
    commit(repo, {})
    reading = read(f"git+{repo.as_uri()}")
    assert (reading.kept, reading.skipped["link.md"]) == (["README.md", "docs/guide.md"], "symlink")


def test_the_clone_is_removed_when_reading_stops_early(repo, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    found = reader_of(f"git+{repo.as_uri()}").read({}.get)
    next(found)
    assert list(scratch.iterdir())
    found.close()
    assert not list(scratch.iterdir())


def test_a_server_that_wants_a_password_gets_no_prompt_and_the_error_shows_none(site):
    site.otherwise = Answer(status=401, headers={"WWW-Authenticate": "Basic"})
    with pytest.raises(SourceError, match="Cannot clone") as refusal:
        read(f"http://ann:secret@{site.host}/manual.git")
    assert site.requests[0].headers["Authorization"] == "Basic " + base64.b64encode(b"ann:secret").decode()
    assert "secret" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_clone_that_hangs_is_stopped(site):
    site.otherwise = site.stall
    with pytest.raises(SourceError, match="page_seconds"):
        read(f"{site.url}/manual.git", settings={"page_seconds": 0.02})


def test_without_git_the_error_says_to_install_it(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SourceError, match="needs the git program"):
        read(f"git+{repo.as_uri()}")


@pytest.mark.parametrize(
    ("spelling", "files"),
    [
        ("git@github.com:acme/manual.git", "https://github.com/acme/manual/blob/HEAD"),
        ("github.com/acme/manual/tree/v2/docs", "https://github.com/acme/manual/blob/v2"),
        ("https://gitlab.com/acme/tools/manual.git", "https://gitlab.com/acme/tools/manual/-/blob/HEAD"),
        ("git@example.com:acme/manual.git", "ssh://git@example.com/acme/manual.git"),
    ],
)
def test_files_on_a_known_forge_are_named_by_their_web_pages(spelling, files):
    assert files_uri(repository(spelling)) == files


class GitServer(BaseHTTPRequestHandler):
    """Passes each request to git's own CGI program."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | variables)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    def do_POST(self):
        self.do_GET()


def test_a_repository_is_cloned_from_a_git_server(repo, tmp_path):
    git(tmp_path, "clone", "--bare", repo, "manual.git")
    with listening(GitServer) as server:
        server.root = tmp_path
        reading = read(f"http://127.0.0.1:{server.server_port}/manual.git")
    assert reading.kept == ["README.md", "docs/guide.md"]


def test_a_repository_is_cloned_from_a_plain_web_server(repo, tmp_path):
    git(tmp_path, "clone", "--bare", repo, "manual.git")
    git(tmp_path / "manual.git", "update-server-info")
    with listening(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        reading = read(f"http://127.0.0.1:{server.server_port}/manual.git")
    assert reading.kept == ["README.md", "docs/guide.md"]
