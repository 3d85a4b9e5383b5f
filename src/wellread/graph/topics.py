"""Groups documents by the concepts and links they share, and names each group by what is typical of it."""

import math
from collections import Counter, defaultdict

import networkx as nx

from wellread.core.graphs import Topic
from wellread.graph.survey import Survey

MOST_CONCEPTS = 5_000  # the most widespread, which join the documents
SHOWN = 6
_RESOLUTION = 1.5  # Louvain's; above 1 gives smaller groups


def topics(survey: Survey) -> list[Topic]:
    numbers = {
        document: n for n, document in enumerate(dict.fromkeys(spot.document for spot in survey.spots))
    }
    holders: dict[str, set[int]] = defaultdict(set)
    subjects = {spot.document: spot.defines for spot in reversed(survey.spots)}
    for spot in survey.spots:
        # A link shows interest in its page's subject as well as a mention does.
        linked = (key for end in spot.links for key in subjects[survey.spots[end].document])
        for key in (*spot.mentions, *spot.defines, *linked):
            holders[key].add(numbers[spot.document])
    held: dict[int, list[str]] = defaultdict(list)
    for key in sorted(holders):
        for document in holders[key]:
            held[document].append(key)

    found = []
    for group in _groups(holders, held, len(numbers)):
        counts = Counter(key for document in group for key in held[document])
        typical = sorted(counts, key=lambda key: (-(counts[key] ** 2) / len(holders[key]), key))
        if typical:
            found.append(Topic(tuple(survey.names[key] for key in typical[:SHOWN]), len(group)))
    return sorted(found, key=lambda topic: (-topic.documents, topic.concepts))


def _groups(holders: dict[str, set[int]], held: dict[int, list[str]], documents: int) -> list[list[int]]:
    shared = sorted(
        (key for key in holders if len(holders[key]) > 1), key=lambda key: (-len(holders[key]), key)
    )
    # Of numbers, since the order of a set of strings changes with the run.
    network: nx.Graph[int] = nx.Graph()
    network.add_nodes_from(range(documents))
    for concept, key in enumerate(shared[:MOST_CONCEPTS], documents):
        rarity = math.log((documents + 1) / len(holders[key]))
        for document in sorted(holders[key]):
            network.add_edge(document, concept, weight=rarity / math.sqrt(len(held[document])))
    groups = nx.community.louvain_communities(network, resolution=_RESOLUTION, seed=0)
    return [[node for node in group if node < documents] for group in groups]
