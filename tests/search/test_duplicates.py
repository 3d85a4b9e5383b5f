import pytest

TEXT = (
    "To restore a backup, stop the server, copy the archive into the data folder, and then start the server "
    "again. The restore may take 10 minutes on a large disk, and it is safe to interrupt it at any point."
)


@pytest.mark.parametrize("mode", ["keyword", "hybrid", "auto"])
def test_copies_collapse_into_one_hit_that_names_them(library, folder, mode):
    copies = {f"v{n}/restore.md": TEXT for n in range(140)} | {
        "draft.md": TEXT.replace("a large", "a very large").replace("server,", "server;")
    }
    library.add(folder(copies | {"other.md": "A backup is made nightly."}))
    first, second = sorted(library.search("restore a backup", mode=mode), key=lambda hit: -len(hit.text))
    assert len({first.uri, *first.why.duplicates}) == 141
    assert second.text == "A backup is made nightly."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("10", "20"),
        ("10", "-10"),
        ("10", "< 10"),
        ("is safe", "is not safe"),
        ("safe", "unsafe"),
        ("stop the", "start the"),
        ("large", "large solid"),
    ],
)
def test_passages_that_say_different_things_both_stay(library, folder, old, new):
    library.add(folder({"a.md": TEXT, "b.md": TEXT.replace(old, new)}))
    assert len(library.search("restore a backup on a solid disk")) == 2


def test_the_same_words_under_another_heading_are_not_a_copy(library, folder):
    library.add(folder({"a.md": f"# Guide\n\n## Linux\n\n{TEXT}\n\n## Windows\n\n{TEXT}"}))
    assert len(library.search("restore a backup")) == 2


def test_the_same_words_about_another_product_are_not_a_copy(library, folder):
    library.add(folder({"a.md": f"# Router X100\n\n{TEXT}", "b.md": f"# Router X200\n\n{TEXT}"}))
    assert len(library.search("restore a backup")) == 2
