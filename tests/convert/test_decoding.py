import codecs
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellread.convert.decoding import decode
from wellread.core.errors import Unreadable


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Grüße aus Köln\n", "Привет, большой мир\nи все\n"])
def test_unicode_is_recognised_with_or_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "café"),
        ("cp1252", "Price: 5 €"),
        ("cp1252", "It’s “quoted” – 25°C, 5 m²"),
        ("cp1252", "Søren, Hélène, García, João"),
        ("cp1252", "«¿Qué opción?» «sí» «no» «más» «uno» «dos» «él»"),
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp1250", "name;city\nJan;Łódź"),
        ("iso8859-2", "Zażółć gęślą jaźń"),
        ("cp1254", "Çalışma öğrenci İstanbul"),
        ("mac-roman", "José Müller, Köln"),
        ("cp1251", "name,city\nAnn,Москва\n"),
        ("koi8-r", "Это простой текст на русском языке."),
        ("cp1253", "Καλημέρα κόσμε, τι κάνεις"),
        ("gbk", "数据库连接超时"),
        ("big5", "資料庫連線逾時，請稍後再試"),
        ("shift_jis", "名前,都市\n田中,東京\n"),
        ("euc-kr", "이름,도시\n김철수,서울\n"),
    ],
)
def test_short_text_in_a_legacy_encoding_is_not_mojibake(encoding, text):
    assert decode(text.encode(encoding)) == text


def test_one_accent_far_into_a_long_file_is_found():
    text = "plain words\n" * 20_000 + "Zoë\n"
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "declared", ["iso-8859-1", "utf-8", "utf-16", "ascii", "no-such-thing", "base64", ""]
)
@pytest.mark.parametrize("actual", ["utf-8", "cp1252"])
def test_a_declared_encoding_that_lies_is_overruled(declared, actual):
    assert decode("naïve – café".encode(actual), declared) == "naïve – café"


def test_a_declared_encoding_settles_what_the_bytes_cannot():
    assert decode("5 €".encode("iso8859-15"), "ISO-8859-15") == "5 €"
    assert decode("東京".encode("iso2022_jp"), "ISO-2022-JP") == "東京"


def test_one_stray_byte_does_not_spoil_utf8():
    assert decode(codecs.BOM_UTF8 + "Zoë".encode() + b"\x92s " + "東京".encode()) == "Zoë’s 東京"


def test_every_kind_of_line_end_becomes_one():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


@pytest.mark.parametrize("prefix", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_noise_is_refused(prefix):
    for seed in range(20):
        with pytest.raises(Unreadable, match="save it as UTF-8"):
            decode(prefix + random.Random(seed).randbytes(400))


@pytest.mark.parametrize("content", [bytes(100), bytes(range(256)), b"\x80\x81\xfe\xff" * 100])
def test_patterned_binary_is_refused(content):
    with pytest.raises(Unreadable):
        decode(content)


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"])))
def test_any_utf8_text_comes_back_as_it_was(text):
    assert decode(text.encode()) == text
