import pytest

FILES = {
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
        ("start()", "Starts it."),
    ],
)
def test_an_identifier_finds_its_definition_before_its_uses(library, folder, query, text):
    library.add(folder(FILES))
    assert library.search(query)[0].text.endswith(text)
