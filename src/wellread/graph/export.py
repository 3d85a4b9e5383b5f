"""The graph in NetworkX, and in files that other tools read."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import networkx as nx

from wellread.core.arguments import Location
from wellread.core.errors import StorageError, UsageError
from wellread.graph.survey import Survey

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_networkx(survey: Survey, together: Mapping[tuple[str, str], int]) -> "nx.MultiDiGraph[str]":
    """Nodes and edges are named and ordered by their content, so the same library gives the same graph."""
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()

    def node(kind: str, name: str, **attributes: str) -> str:
        found = f"{kind} {_clean(name)}"
        network.add_node(found, kind=kind, **{field: _clean(value) for field, value in attributes.items()})
        return found

    aliases = defaultdict(list)
    for alias, key in sorted(survey.aliases.values()):
        aliases[key].append(alias)
    concepts = {
        key: node("concept", key, label=name, aliases="; ".join(aliases[key]))
        for key, name in sorted(survey.names.items())
    }
    passages = [
        node("passage", spot.label, label=spot.heading or spot.title, uri=spot.uri) for spot in survey.spots
    ]
    for passage, spot in zip(passages, survey.spots, strict=True):
        document = node("document", spot.document, label=spot.title, uri=spot.document)
        network.add_edge(document, passage, kind="contains")
        for kind, keys in (("defines", spot.defines), ("mentions", spot.mentions)):
            network.add_edges_from(((passage, concepts[key]) for key in sorted(keys)), kind=kind)
        network.add_edges_from(((passage, passages[end]) for end in sorted(spot.links)), kind="links")
    for (key, other), count in sorted(together.items()):
        network.add_edge(concepts[key], concepts[other], kind="co-occurs", weight=count)
    return network


def write(network: "nx.MultiDiGraph[str]", location: Location) -> None:
    """An earlier file is replaced only by a whole one."""
    path = Path(location)
    if path.suffix.lower() not in (".graphml", ".xml", ".json"):
        raise UsageError(f"Cannot tell a format from the name {path}; end it in .graphml or .json.")
    partial = path.parent / f".{path.name}.partial"
    try:
        if path.suffix.lower() == ".json":
            partial.write_text(json.dumps(nx.node_link_data(network, edges="edges")))
        else:
            # NetworkX writes an edge's key as its id, and other tools need those to differ.
            numbered: nx.MultiDiGraph[str] = nx.MultiDiGraph()
            numbered.add_nodes_from(network.nodes(data=True))
            for number, (source, target, attributes) in enumerate(network.edges(data=True)):
                numbered.add_edge(source, target, number, **attributes)
            nx.write_graphml(numbered, partial)
        partial.replace(path)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path} ({error.strerror or error}); choose another file."
        ) from error
    finally:
        if partial.is_file():
            partial.unlink()


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
