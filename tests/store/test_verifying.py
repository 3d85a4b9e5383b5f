import pytest

from wellread.store import keyword_index, local_vector_index

pytestmark = pytest.mark.backends

LONG = "\n\n".join(f"## Part {n}\n\n" + f"Horses number {n}. " * 60 for n in range(4))


@pytest.fixture
def filled(library, folder):
    library.add(folder({"a.md": LONG, "b.csv": "item,price\nkey,4\nlock,12\n", "c.md": "A zebra."}))
    return library


def checks(library, **how):
    return {check.name: check for check in library.doctor(**how)}


def spoil(file):
    content = bytearray(file.read_bytes())
    for at in range(len(content) // 8, len(content) // 2):
        content[at] ^= 0x55
    file.write_bytes(content)


@pytest.mark.backends("postgres")
@pytest.mark.parametrize(
    "statement",
    [
        "DROP INDEX passage_vectors_hnsw",
        "UPDATE passage_vectors SET document_id = 1",
        "UPDATE passage_vectors SET embedding = embedding + embedding",
    ],
)
def test_an_altered_pgvector_table_is_rebuilt(filled, statement):
    with filled._catalog.write() as db:
        db.exec_driver_sql(statement)
    assert "it was damaged" in checks(filled)["vectors"].detail
    assert "rebuilt" not in checks(filled)["vectors"].detail


def test_a_sound_library_is_left_alone_unless_a_rebuild_is_asked_for(filled):
    names = ["catalog", "keywords", "vectors", "tables"]
    assert all(checks(filled)[name].ok and "rebuilt" not in checks(filled)[name].detail for name in names)
    rebuilt = checks(filled, rebuild=True)
    assert all(rebuilt[name].ok and rebuilt[name].detail.endswith("; rebuilt.") for name in names[1:])
    assert filled.search("zebra")[0].text == "A zebra."


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("DELETE FROM passages WHERE span_start < 100 AND document_id = 1", "a.md: some of its passages"),
        ("DELETE FROM passages WHERE anchor = 'part-3'", "a.md: some of its passages"),
        ("DELETE FROM passages WHERE id = 2", "a.md: some of its passages are missing"),
        ("DELETE FROM passages WHERE document_id = 1", "a.md: some of its passages are missing"),
        ("UPDATE passages SET text = 'A mule.' WHERE text = 'A zebra.'", "c.md: a passage has been altered"),
        ("UPDATE versions SET markdown = 'A mule.' WHERE document_id = 3", "c.md: its text has been altered"),
        ("DELETE FROM versions WHERE document_id = 3", "c.md: its text is missing"),
        ("DELETE FROM holdings WHERE document_id = 3", "c.md: no source holds it"),
        ("DELETE FROM data_rows WHERE position = 1", "b.csv: some rows of a table are missing"),
    ],
)
def test_a_document_that_is_not_whole_is_named(filled, statement, said):
    with filled._catalog.write() as db:
        db.exec_driver_sql(statement)
    catalog = checks(filled)["catalog"]
    assert not catalog.ok and said in catalog.detail


@pytest.mark.parametrize("index", ["keywords", "vectors", "tables"])
def test_an_index_with_damage_inside_is_rebuilt(filled, open_library, backend, index):
    folders = {"keywords": f"{keyword_index.FOLDER}/*.pos", "vectors": f"{local_vector_index.FOLDER}/*/*"}
    if (index, backend) == ("vectors", "postgres"):
        with filled._catalog.write() as db:
            db.exec_driver_sql("DELETE FROM passage_vectors WHERE document_id = 3")
    else:
        spoil(
            max(filled._catalog.indexes.glob(folders.get(index, "tables/*")), key=lambda e: e.stat().st_size)
        )
    assert "it was damaged" in checks(library := open_library())[index].detail
    assert "rebuilt" not in checks(library)[index].detail
    assert library.search("zebra", mode="vector")[0].text == "A zebra."
