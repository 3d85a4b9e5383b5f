from wellread.text.names import candidate_phrases, named_in


def test_candidate_phrases_are_capitalised_runs_and_identifiers():
    found = candidate_phrases("The Bank of England calls Agent.run_sync when max_wal_size is low.")
    assert {"Bank of England", "Agent.run_sync", "max_wal_size"} <= set(found)
    assert "The" not in found


def test_a_question_names_what_it_capitalises_or_spells_as_code():
    assert named_in("Can I set pool_size on Heroku? Please tell me.") == ["pool_size", "Heroku"]


def test_a_question_in_title_case_names_nothing():
    assert named_in("How Do I Restart Broken Workers Safely?") == []
