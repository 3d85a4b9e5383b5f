from datetime import UTC, datetime

import pytest

from wellread import Memory
from wellread.core.progress import ignore
from wellread.core.settings import load_settings
from wellread.encoders import open_embedder
from wellread.memory.recalling import recall

TOLD = [
    ("It is 9090", "Which port does the admin page use?"),
    ("refunds take 30 days now", "How long do refunds take?"),
    ("The limit is 40 MB on our plan", "What is the largest file that I can upload?"),
    ("I use PostgreSQL 15", ""),
    ("My name is Ada", ""),
    ("Our staging server is called kestrel", ""),
]
CASES = {
    "What port is the admin page on?": 0,
    "admin page port": 0,
    "Which port number does the admin page listen on?": 0,
    "How many days does a refund take?": 1,
    "How long will my refund take?": 1,
    "How long until I get a refund?": 1,
    "What's the biggest file I can upload?": 2,
    "What is the upload limit?": 2,
    "Which PostgreSQL version do I use?": 3,
    "What is my name?": 4,
    "What's the name of our staging server?": 5,
    "Which port does the metrics page use?": None,
    "How do I log in to the admin page?": None,
    "How long does delivery take?": None,
    "Who approves refunds?": None,
    "Which file types can I upload?": None,
    "How do I back up PostgreSQL?": None,
    "What is PostgreSQL?": None,
    "How do I name a table?": None,
    "How do I restart the staging server?": None,
}


@pytest.mark.models
def test_a_memory_answers_its_question_in_other_words_and_no_other():
    embedder, at = open_embedder(load_settings(), ignore), datetime.now(UTC)
    memories = [
        Memory(n, "correction" if about else "fact", text, about, at) for n, (text, about) in enumerate(TOLD)
    ]
    found = {
        question: [each.id for each in recall(question, memories, 200, embedder).answers]
        for question in CASES
    }
    assert found == {question: [] if n is None else [n] for question, n in CASES.items()}
