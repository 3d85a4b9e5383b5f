"""The HTTP API. Each route parses, calls the library as the asking user, and replies."""

from wellread.server.routes import agent, answers, chat, finding, insights, pieces, sources

ROUTERS = tuple(each.router for each in (answers, finding, sources, pieces, agent, insights, chat))
