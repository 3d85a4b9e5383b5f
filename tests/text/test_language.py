import pytest

from wellread.text.language import is_english, language_of, names_to_find, without_function_words


@pytest.mark.parametrize(
    "text",
    [
        "",
        "max_wal_size",
        "de facto standard",
        "café opening hours",
        "del os.environ",
        "for el in elements: del el.tail; se = el.text; el.clear()",
        "Who directed La vie en rose?",
        "Les Misérables director",
        "What does 连接 mean in the log?",
        "σ μ λ",
        "José da Silva was a Portuguese footballer.",
        "Norwegian Wood (ノルウェイの森) is a novel by Haruki Murakami.",
        "Tokyo (東京) is the capital of Japan.",
    ],
)
def test_english_code_and_names_count_as_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wie funktioniert Replikation?", "German"),
        ("¿Hay descuento para estudiantes?", "Spanish"),
        ("Le serveur est arrêté dans la nuit.", "French"),
        ("Hoe maak ik een kopie?", "Dutch"),
        ("Как настроить max_wal_size?", "Cyrillic"),
        ("连接", "Chinese"),
        ("パスワードの長さは？", "Japanese"),
        ("Mật khẩu phải dài bao nhiêu?", "another language"),
    ],
)
def test_other_languages_are_told_apart(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("question", "passage", "names"),
    [
        ("Is the shop in Berlin open on Monday?", "The shop is open.", ["Berlin", "Monday"]),
        ("Is the VPN up on Monday?", "Der Laden ist zu.", ["VPN"]),
        ("Wie groß ist der Puffer in PostgreSQL für die E-Mail?", "Der Laden ist zu.", ["PostgreSQL"]),
        ("vergessenes Passwort", "Der Laden ist zu.", []),
        ("Работает ли Kubernetes в Москве?", "The shop is open.", ["Kubernetes"]),
    ],
)
def test_only_names_that_a_passage_would_spell_alike_are_looked_for(question, passage, names):
    assert names_to_find(question, passage) == names


def test_function_words_leave_only_a_query_in_another_language():
    assert without_function_words("¿Cuál es el puerto de max_wal_size?") == "puerto max_wal_size?"
    assert without_function_words("Why do workers die?") == "Why do workers die?"
