import pytest

FILES = {
    "clients.md": "# Talking to Servers\n\nAn overview.\n\n## `Client`\n\n### `close()`\n\nHangs up.\n\n"
    "## See also\n\nTalking to servers with a Client, and Client.close.",
    "api.md": "# API\n\n## `class agents.Agent(model)`\n\nMakes one.\n\n### `run_sync(prompt)`\n\nBlocks.\n\n"
    "## `agents.agent`\n\nThe current one.\n\n## `agents.start()`\n\n`agents.begin()`\n\nStarts it.",
    "settings.md": "# Settings\n\n## `max_wal_size` (`integer`)\n\nHow large the log may grow.",
    "guide.md": "# Guide\n\nCall Agent.run_sync, agents.Agent.run_sync or run_sync; raise max_wal_size, as "
    "max_wal_size is low. See agents.Agent, agents.agent, agents.begin and start.",
}


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("agents.Agent.run_sync", "Blocks."),
        ("Agent.run_sync", "Blocks."),
        ("`run_sync()`", "Blocks."),
        ("max_wal_size", "How large the log may grow."),
        ("MAX_WAL_SIZE", "How large the log may grow."),
        ("agents.Agent", "Makes one."),
        ("agents.agent", "The current one."),
        ("agents.begin", "Starts it."),
        ("Client.close", "Hangs up."),
        ("Client", "Hangs up."),
        ("talking to servers", "An overview."),
        ("start()", "Starts it."),
    ],
)
def test_an_identifier_finds_its_definition_before_its_uses(library, folder, query, text):
    library.add(folder(FILES))
    assert library.search(query)[0].text.endswith(text)


def test_a_plain_heading_defines_nothing(library, folder):
    library.add(folder({"a.md": "# Slack\n\nA bot.\n\n## Usage\n\nRun it.", "b.md": "Usage is billed."}))
    assert all(hit.score <= 1 for hit in library.search("usage"))
