"""One process with the web app, the HTTP API, MCP and upkeep."""
