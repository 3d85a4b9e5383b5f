import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.crawl.reading import read, reader_of, write
from wellread.core.errors import SourceError, UsageError

TREE = dict.fromkeys(["a.md", "b.txt", "api/c.md", "api/old/d.md", "guide/api/e.md"], "text")


def test_files_come_in_sorted_order_and_are_counted_before_the_first(tmp_path):
    write(tmp_path, TREE)
    reader = reader_of(tmp_path)
    next(reader.read({}.get))
    assert (reader.expected, reader.complete) == (5, False)
    reading = read(tmp_path)
    assert reading.kept == sorted(TREE)
    assert reading.reader.complete


def test_what_is_not_a_document_is_skipped_by_reason(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", ".env", ".cache/b.md", "~$plan.docx", "film.mp4"], "text"))
    os.mkfifo(tmp_path / "pipe.md")
    reading = read(tmp_path)
    assert reading.kept == ["a.md"]
    assert reading.skipped == {
        ".env": "hidden",
        ".cache": "hidden",
        "~%24plan.docx": "lock or journal file",
        "film.mp4": "unsupported type",
        "pipe.md": "not a regular file",
    }


def test_a_built_sphinx_site_is_not_read_again_through_its_sources(tmp_path):
    write(tmp_path, dict.fromkeys(["a.html", "searchindex.js", "_sources/a.rst.txt", "_static/x.css"], "x"))
    assert read(tmp_path).kept == ["a.html"]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"include": ("*.txt",)}, ["b.txt"]),
        ({"include": ("api/*",)}, ["api/c.md", "api/old/d.md"]),
        ({"include": ("./api/**",), "exclude": ("old",)}, ["api/c.md"]),
        ({"exclude": ("*/api/*",)}, ["a.md", "b.txt"]),
        ({"max_depth": 1}, ["a.md", "api/c.md", "b.txt"]),
    ],
)
def test_options_choose_the_files(tmp_path, options, kept):
    write(tmp_path, TREE)
    assert read(tmp_path, **options).kept == kept


def test_a_page_limit_keeps_the_shallowest_files_and_prunes_nothing(tmp_path):
    write(tmp_path, TREE)
    reading = read(tmp_path, max_pages=2)
    assert (reading.kept, reading.reader.complete) == (["a.md", "b.txt"], False)
    assert "--max-pages" in reading.notes


def test_a_malformed_pattern_is_wrong_usage(tmp_path):
    with pytest.raises(UsageError, match="not a valid pattern"):
        reader_of(tmp_path, include=("docs\\",))


@pytest.mark.parametrize("seed", range(60))
def test_nested_ignore_files_agree_with_git(tmp_path, seed):
    chance = random.Random(seed)
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"]
    globs = [
        "*",
        "*/",
        "**",
        "**/",
        "a",
        "a/",
        "/a",
        "b/",
        "a/*",
        "a/**",
        "a/**/",
        "**/b",
        "a/**/x.md",
        "*.md",
        "/x.md",
        "y.*",
        "a/b",
        "a/*/",
        "[xy].md",
        "*/x.md",
    ]
    write(tmp_path, {folder + name: "text" for folder in folders for name in ("x.md", "y.txt")})
    for folder in chance.sample(folders[:5], 3):
        lines = [chance.choice(["", "", "!", "!"]) + chance.choice(globs) for _ in range(3)]
        write(tmp_path, {f"{folder}.gitignore": "\n".join(lines)})
    git = ["git", "-C", tmp_path]
    subprocess.run([*git, "init", "-q"], check=True)
    listed = subprocess.check_output(
        [*git, "ls-files", "-o", "--exclude-per-directory=.gitignore"], text=True
    )
    assert set(read(tmp_path).kept) == {name for name in listed.split() if ".gitignore" not in name}


def test_the_enclosing_repository_ignores_files_but_never_the_folder_that_was_named(tmp_path):
    files = dict.fromkeys(["docs/a.md", "docs/a.log", "build/html/b.md", ".git/HEAD"], "text")
    write(tmp_path, {**files, ".gitignore": "*.log\n", "build/.gitignore": "*\n"})
    assert read(tmp_path / "docs").kept == ["a.md"]
    assert read(tmp_path / "build/html").kept == ["b.md"]


def test_an_ignore_file_outside_the_repository_does_not_apply(tmp_path):
    write(tmp_path, {".gitignore": "*.md", "repo/.git/HEAD": "", "repo/a.md": "text"})
    assert read(tmp_path / "repo").kept == ["a.md"]
    assert read(tmp_path).kept == ["repo/a.md"]


def test_symlinks_are_followed_once_and_loops_end(tmp_path):
    write(tmp_path, dict.fromkeys(["docs/real/a.md", "elsewhere/b.md", "beside.md"], "text"))
    targets = {
        "alias": "real",
        "out": "../elsewhere",
        "real/up": "..",
        "top": "..",
        "self": "self",
        "gone": "x",
    }
    for name, target in targets.items():
        (tmp_path / "docs" / name).symlink_to(target)
    reading = read(tmp_path / "docs")
    assert reading.kept == ["out/b.md", "real/a.md"]
    assert reading.skipped.keys() == {"alias", "real/up", "top", "self", "gone"}
    assert reading.reader.complete


def test_a_name_that_is_not_utf8_survives(tmp_path):
    try:
        (tmp_path / os.fsdecode(b"caf\xe9.md")).write_text("text")
    except OSError:
        pytest.skip("this file system holds only UTF-8 names")
    resource = read(tmp_path).resources["caf%E9.md"]
    assert resource.name == "caf\ufffd.md"
    assert read(resource.uri).found == [resource]


def test_what_cannot_be_opened_fails_alone_and_is_not_taken_for_gone(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys(["a.md", "locked.md", "locked/b.md"], "text"))

    # File modes would not stop root, which tests often run as.
    def guarded(operation):
        def attempt(path):
            if Path(path).stem == "locked":
                raise PermissionError(13, "Permission denied")
            return operation(path)

        return attempt

    monkeypatch.setattr(os, "scandir", guarded(os.scandir))
    monkeypatch.setattr(Path, "read_bytes", guarded(Path.read_bytes))
    reading = read(tmp_path)
    assert (reading.kept, reading.reader.complete) == (["a.md"], False)
    assert reading.failed == dict.fromkeys(
        ["locked", "locked.md"], "cannot be opened (Permission denied); check its permissions"
    )
    with pytest.raises(SourceError, match="Permission denied"):
        read(tmp_path / "locked")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**40)
    assert "256 MB; raise the setting max_file_mb" in read(tmp_path).failed["huge.txt"]


def test_a_database_in_use_is_read_with_its_committed_rows_only(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db", isolation_level=None)) as live:
        live.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)")
        live.executescript("BEGIN; INSERT INTO t VALUES (2)")
        reading, again = read(tmp_path), read(tmp_path)
    assert reading.kept == ["live.db"]
    assert reading.resources == again.resources
    with closing(sqlite3.connect(":memory:")) as copy:
        copy.deserialize(reading.resources["live.db"].content)
        assert copy.execute("SELECT n FROM t").fetchall() == [(1,)]


def test_a_file_named_by_itself_is_read_whatever_it_is_called(tmp_path):
    write(tmp_path, {".notes.zip": "text"})
    reading = read(tmp_path / ".notes.zip")
    assert (reading.reader.kind, reading.found[0].content) == ("file", b"text")


def test_a_missing_path_or_a_pipe_is_an_error_and_an_empty_folder_is_not(tmp_path):
    reading = read(tmp_path)
    assert (reading.found, reading.reader.complete) == ([], True)
    with pytest.raises(SourceError, match="does not exist"):
        read(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SourceError, match="not a regular file"):
        read(tmp_path / "pipe")


def test_reading_a_folder_imports_no_http_library(tmp_path):
    script = (
        "import sys; from wellread.crawl import *; from wellread.crawl import Settings, SourceOptions;"
        "list(open_reader('.', SourceOptions(), Settings(), wants=bool, images=False).read(id));"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert not {"httpx2", "protego", "selectolax", "playwright"} & set(modules)
