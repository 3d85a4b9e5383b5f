"""The HTTP API. Each route parses, calls the library as the asking user, and replies."""

from fastapi.routing import APIRoute

from wellread.server.routes import agent, answers, chat, finding, insights, pieces, sources

ROUTERS = tuple(each.router for each in (answers, finding, sources, pieces, agent, insights, chat))


def methods_at(path: str) -> list[str]:
    routes = [each for router in ROUTERS for each in router.routes if isinstance(each, APIRoute)]
    return sorted({method for each in routes if each.path_regex.match(path) for method in each.methods or ()})
