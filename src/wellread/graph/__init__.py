"""The whole knowledge graph, to explore and export. Search never builds it, but looks up single edges."""
