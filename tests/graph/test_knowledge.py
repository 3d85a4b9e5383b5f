import json
import random

import networkx as nx
import pytest

from tests.cli.running import as_json, wellread
from wellread import NotFound, StorageError, User

FILES = {
    "wal.md": "# Logging\n\nThe write-ahead log (WAL) is capped by [a setting](settings.md#max_wal_size).",
    "settings.md": "# Settings\n\n## `max_wal_size`\n\nCaps the WAL, says Łucja Brandt.",
    "team.md": "# Team\n\nAsk for Łucja Brandt or for Omar Quist. Ask twice.",
    "ships.md": "# Ships\n\nThe captain is Omar Quist, of the <Blue & Heron>\ufffe.",
    "oats.md": "# Oats\n\nOats grow near Lake Vinter, with `sow_rate` set low.",
    "barley.md": "# Barley\n\nBarley grows by Lake Vinter, with `sow_rate` set high.",
}


@pytest.fixture
def graph(library, folder):
    library.add(folder(FILES))
    return library.graph()


def as_data(graph):
    return nx.node_link_data(graph.to_networkx(), edges="edges")


def test_a_concept_is_found_by_its_alias_and_knows_its_definition(graph):
    assert (graph.concept("wal").name, graph.concept("wal").aliases) == ("write-ahead log", ("WAL",))
    assert graph.concept("WAL").defined_in[0].endswith("wal.md#logging")
    [uri] = graph.concept("MAX_WAL_SIZE").defined_in
    assert uri.endswith("settings.md#max_wal_size")
    with pytest.raises(NotFound, match="did you mean Łucja Brandt"):
        graph.concept("Lucja Brant")
    with pytest.raises(NotFound):
        graph.concept("Ask")


def test_neighbours_say_how_they_are_related(graph):
    related = {(each.relation, each.target) for each in graph.neighbours("max_wal_size")}
    assert related == {
        ("mentions", "Łucja Brandt"),
        ("mentions", "write-ahead log"),
        ("linked from", "Logging"),
    }


def test_a_path_runs_through_shared_names(graph):
    steps = graph.path("max_wal_size", "Ships")
    assert [step.target for step in steps] == ["Łucja Brandt", "Omar Quist", "Ships"]
    assert steps[1].uri.endswith("team.md#team")
    assert graph.path("max_wal_size", "Oats") == []


def test_topics_part_the_documents(graph):
    [farming] = [topic for topic in graph.topics() if "Lake Vinter" in topic.concepts]
    assert (farming.documents, set(farming.concepts)) == (2, {"Lake Vinter", "sow_rate", "Oats", "Barley"})


def test_every_kind_of_node_and_edge_survives_export(graph, tmp_path):
    graph.export(tmp_path / "g.graphml")
    graph.export(tmp_path / "g.json")
    from_json = nx.node_link_graph(json.loads((tmp_path / "g.json").read_text()), edges="edges")
    for network in (graph.to_networkx(), nx.read_graphml(tmp_path / "g.graphml"), from_json):
        assert {kind for _, kind in network.nodes(data="kind")} == {"document", "passage", "concept"}
        kinds = {kind for *_, kind in network.edges(data="kind")}
        assert kinds == {"contains", "defines", "mentions", "links", "co-occurs"}
    with pytest.raises(StorageError, match="Cannot write"):
        graph.export(tmp_path / "missing/g.graphml")


@pytest.mark.parametrize("seed", range(3))
def test_the_graph_is_the_same_whatever_came_first_or_came_and_went(
    graph, open_library, folder, tmp_path, seed
):
    other = open_library(home="other")
    other.add(gone := folder({"x.md": "# Łucja Brandt\n\nShe knows Omar Quist and Lake Vinter."}, "gone"))
    other.add(folder({"team.md": "# Old Team\n\nNobody but Omar Quist."}) / "team.md")
    docs = folder(FILES)
    for name in random.Random(seed).sample(sorted(FILES), len(FILES)):
        other.add(docs / name)
    assert as_data(other.graph()) != as_data(graph)
    other.remove(gone)
    assert as_data(other.graph()) == as_data(graph)
    assert other.graph().topics() == graph.topics()


def test_a_user_sees_no_concept_of_what_they_may_not_read(library, graph, folder):
    library.add(folder({"x.md": "# Project Nightjar\n\nLed by Łucja Brandt."}, "secret"), groups="board")
    assert library.graph().concept("Project Nightjar").defined_in
    assert as_data(library.graph(user=User("guest"))) == as_data(graph)


def test_an_empty_library_has_an_empty_graph(library):
    assert (library.graph().topics(), len(library.graph().to_networkx())) == ([], 0)


@pytest.mark.models
def test_the_commands(folder, tmp_path):
    wellread("add", folder(FILES))
    assert "Lake Vinter" in wellread("graph").stdout
    assert as_json("graph", "WAL")["concept"]["aliases"] == ["WAL"]
    assert "Łucja Brandt occurs with Omar Quist" in wellread("graph", "max_wal_size", "Ships").stdout
    assert "no concept" in as_json("graph", "nonesuch", status=1)["error"]
    assert wellread("graph", "a", "b", "c").returncode == 2
    wellread("graph", "--export", tmp_path / "g.graphml")
    assert len(nx.read_graphml(tmp_path / "g.graphml")) > len(FILES)

    explained = wellread("search", "What does max_wal_size cap?", "--explain", "--type", "md").stdout
    assert "defines “max_wal_size”" in explained and "reranker" in explained
    assert "give a date" in as_json("search", "log", "--since", "soon", status=2)["error"]
