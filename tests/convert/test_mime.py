from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from tests.convert.reading import read
from wellread.core.errors import Unreadable

SAVED_PAGE = """Date: Mon, 1 Jan 2024 10:00:00 +0000
Subject: Exported
MIME-Version: 1.0
Content-Type: multipart/related;
\tboundary="B"

--B
Content-Type: text/html; charset=UTF-8
Content-Transfer-Encoding: quoted-printable
Content-Location: https://wiki.test/ops/

<h1>Runbook</h1><p>Restart the caf=C3=A9 <a href=3D"pump">pu=
mp</a> twice.</p>
--B
Content-Type: image/png
Content-Transfer-Encoding: base64

AAAA
--B--
"""


@pytest.mark.parametrize("name", ["page.mhtml", "page.doc"])
def test_a_page_saved_as_one_file_is_read_as_the_page(name):
    document = read(name, SAVED_PAGE)
    assert (
        document.markdown.strip() == "# Runbook\n\nRestart the café [pump](https://wiki.test/ops/pump) twice."
    )
    assert (document.title, document.dated) == ("Runbook", datetime(2024, 1, 1, 10, tzinfo=UTC))


def test_mail_is_decoded_and_its_attachments_are_named():
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.com", "b@example.com", "Tür code"
    message.set_content("It is 4417.", cte="base64")
    message.add_attachment(b"%PDF", "application", "pdf", filename="map.pdf")
    document = read("note.eml", bytes(message))
    assert document.title == "Tür code"
    assert document.markdown == "- From: a@example.com\n- To: b@example.com\n\nIt is 4417."
    assert "map.pdf" in document.notes[0]


def test_encrypted_mail_is_reported():
    with pytest.raises(Unreadable, match="encrypted"):
        read("note.eml", "Subject: x\nContent-Type: application/pkcs7-mime\n\nAAAA\n")
