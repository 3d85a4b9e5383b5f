import pytest
from PIL import Image

from tests.convert.pdf.making import needs_ocr, picture_of, saved
from wellread.convert import image, ocr
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.settings import Settings
from wellread.core.sources import Resource

WORDS = "Open the blue valve"


def read(content, label=None, **settings):
    [document] = image.convert(
        Resource("file:///sign.png", "sign.png", content, label=label), Settings(**settings)
    )
    return document


def turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture_of(WORDS).rotate(90, expand=True), "JPEG", exif=exif)


@needs_ocr
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(turned_by_exif, id="JPEG turned by EXIF"),
        pytest.param(lambda: saved(picture_of(WORDS).rotate(90, expand=True), "BMP"), id="BMP on its side"),
        pytest.param(lambda: saved(picture_of(WORDS), "GIF"), id="GIF"),
        pytest.param(lambda: saved(picture_of(WORDS, mode="RGBA", ground=(0, 0, 0, 0))), id="dark on clear"),
        pytest.param(
            lambda: saved(picture_of(WORDS, mode="RGBA", ground=(0, 0, 0, 0), ink="white"), "WEBP"),
            id="pale on clear",
        ),
        pytest.param(
            lambda: saved(picture_of(WORDS).convert("I").point(lambda v: v * 200 + 9000).convert("I;16")),
            id="16 bits",
        ),
    ],
)
def test_the_words_in_an_image_are_read_silently(make, capfd):
    document = read(make())
    assert (document.title, document.markdown) == ("sign", WORDS)
    assert capfd.readouterr() == ("", "")


@needs_ocr
def test_each_sheet_of_a_tiff_is_a_page():
    content = saved(
        picture_of("First sheet"), "TIFF", save_all=True, append_images=[picture_of("Second sheet")]
    )
    assert read(content).markdown == "<!-- page: 1 -->\n\nFirst sheet\n\n<!-- page: 2 -->\n\nSecond sheet"


@needs_ocr
def test_an_image_without_text_is_kept_only_if_it_has_a_label():
    blank = saved(Image.new("RGB", (20, 20), "teal"))
    document = read(blank, label="The pump from above")
    assert document.title == document.markdown == "The pump from above"
    with pytest.raises(Unsupported, match="no text"):
        read(blank)


@needs_ocr
@pytest.mark.parametrize("side", [12_500, 20_000])
def test_a_pixel_bomb_is_refused_before_it_is_decoded(side):
    with pytest.raises(Unreadable, match="million pixels"):
        read(saved(Image.new("1", (side, side))))


@needs_ocr
def test_a_truncated_image_is_refused_alone_and_gives_no_text_inside_a_document():
    content = saved(picture_of(WORDS))[:300]
    with pytest.raises(Unreadable, match="truncated"):
        read(content)
    assert ocr.read_image(content, Settings()) == ""


def test_without_the_extra_an_image_is_skipped_with_the_install_command(monkeypatch):
    monkeypatch.setattr("wellread.convert.ocr._installed", lambda: False)
    with pytest.raises(Unsupported, match=r"pip install '\.\[ocr\]'"):
        read(saved(picture_of(WORDS)))


def test_ocr_can_be_turned_off():
    assert ocr.read_image(saved(picture_of(WORDS)), Settings(ocr="never")) == ""


@needs_ocr
def test_the_engine_starts_without_the_network(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("OCR tried to use the network")

    monkeypatch.setattr("socket.getaddrinfo", refuse)
    monkeypatch.setattr("socket.socket.connect", refuse)
    ocr._engine.cache_clear()
    assert ocr.read_image(saved(picture_of(WORDS)), Settings()) == WORDS
