"""Searching and asking where the reranker does not suit, with the real multilingual embedder."""

import pytest

from benchmarks.multilingual import questions, reciprocal_ranks, write_handbook
from tests.fakes import ScriptedModel
from wellread import Library
from wellread.agent.wording import Wording
from wellread.core.settings import Settings
from wellread.encoders import open_embedder

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def multilingual():
    return open_embedder(Settings(embedder="multilingual"))


@pytest.fixture
def handbook(multilingual, monkeypatch, tmp_path):
    monkeypatch.setattr("wellread.library.parts.open_embedder", lambda *_: multilingual)
    with Library(tmp_path / "home") as library:

        def in_language(language, reply=None):
            monkeypatch.setattr(
                "wellread.library.parts.open_chat_model", lambda *_: reply and ScriptedModel(reply)
            )
            library.add(write_handbook(tmp_path / language, language))
            return library

        yield in_language


@pytest.mark.parametrize(("asking", "reading"), [("de", "de"), ("zh", "zh"), ("en", "ru"), ("es", "en")])
def test_auto_search_is_no_worse_than_hybrid(handbook, asking, reading):
    library = handbook(reading)
    auto, hybrid = (reciprocal_ranks(library, questions(asking), mode) for mode in ("auto", "hybrid"))
    assert sum(auto) >= sum(hybrid) > 0.5 * len(hybrid)


@pytest.mark.parametrize(("asking", "reading"), [("de", "de"), ("ru", "ru"), ("zh", "en"), ("en", "es")])
def test_quotes_answer_what_is_there_and_decline_what_is_not(handbook, asking, reading):
    library, asked = handbook(reading), questions(asking)
    port, bread = asked[7], asked[14]
    assert port.fact in library.ask(port.text).citations[0].quote
    declined = library.ask(bread.text)
    assert declined.status == "unknown"
    assert "`multilingual`" not in declined.text


def test_a_german_noun_is_not_a_missing_name_and_an_identifier_is(handbook):
    library = handbook("de")
    answer = library.ask("Welchen Port braucht das Programm?")
    assert answer.status == "answered"
    assert "mentions" not in answer.text
    assert "mentions `max_turbo`" in library.ask("Wie setze ich die Einstellung max_turbo?").text


@pytest.mark.parametrize(
    ("asking", "reading", "reply", "kept"),
    [
        ("de", "de", "Gelöschte Dateien bleiben für einen Zeitraum von 45 Tagen in dem Papierkorb.", True),
        ("ru", "ru", "Удалённый файл хранится в корзине 45 дней.", True),
        ("zh", "zh", "误删的文件会在回收站保留45天。", True),
        ("en", "de", "Deleted files stay in the recycle bin for 45 days.", True),
        ("es", "en", "Los archivos eliminados permanecen en la papelera durante 45 días.", True),
        ("zh", "en", "删除的文件会在回收站保留45天。", True),
        ("de", "de", "Gelöschte Dateien bleiben 90 Tage im Papierkorb.", False),
        ("de", "de", "Der Hausmeister druckt die Dateien jeden Freitag aus.", False),
        ("de", "de", "Ich weiß es nicht.", False),
        ("zh", "zh", "请联系销售人员购买磁带。", False),
        ("en", "de", "Deleted files stay in the recycle bin for 90 days.", False),
        ("en", "de", "Deleted files stay in the Oracle recycle bin for 45 days.", False),
        ("es", "en", "Hay que pagar una tasa para recuperar los documentos.", False),
    ],
)
def test_the_check_keeps_rewordings_and_translations_and_drops_inventions(
    handbook, asking, reading, reply, kept
):
    answer = handbook(reading, reply).ask(questions(asking)[0].text)
    assert (reply in answer.text) is kept
    assert not kept or any("45" in citation.quote for citation in answer.citations)


def test_numbers_match_however_a_language_writes_them():
    numbers = Wording("German").numbers
    assert (
        numbers("1.000 und 2,5") == numbers("1,000 and 2.5") == numbers("1 000 et 2,5") != numbers("1000, 25")
    )


def test_an_english_embedder_answers_by_shared_words_or_suggests_the_preset(tmp_path):
    with Library(tmp_path / "home", model="none") as library:
        library.add(write_handbook(tmp_path / "ru", "ru"))
        assert "14" in library.ask("Сколько символов должен содержать пароль?").text
        assert "`multilingual`" in library.ask(questions("ru")[14].text).text
