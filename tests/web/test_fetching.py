import gzip
import io
import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import ThreadingHTTPServer

import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from reportlab.pdfgen.canvas import Canvas

from tests.crawl.website import Answer, Website, _Handler, page, plain, redirect
from wellread.core.errors import ToolError, WrongArguments
from wellread.core.settings import MEGABYTE, Settings
from wellread.web import Guard, PrivateAddress, fetch_page


def fetch(site, path="/", **settings):
    return fetch_page(site.url + path, Settings(web_allow=(site.host,), **settings))


def port_of(site):
    return site.host.partition(":")[2]


@pytest.fixture
def secure_site(monkeypatch, tmp_path):
    """A site whose certificate is trusted, and is for docs.test alone."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=docs.test")
    now, day, pem = datetime.now(UTC), timedelta(days=1), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("docs.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "site.pem").write_bytes(certificate.public_bytes(pem) + secret)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "site.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        website = server.website = Website()
        website.host = f"127.0.0.1:{server.server_port}"
        website.url = f"https://docs.test:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield website
        server.shutdown()


def test_fetching_is_off_until_configured(bystander):
    with pytest.raises(ToolError, match="is off"):
        fetch_page(f"http://127.0.0.1:{bystander}/", Settings())


def test_a_page_is_converted_and_known_by_its_final_url(site):
    site.pages = {"/": redirect("new?b=1&a=2#top"), "/new?b=1&a=2": page("Hello.", head="<title>New</title>")}
    document = fetch(site, "")
    assert (document.uri, document.title) == (f"{site.url}/new?b=1&a=2", "New")
    assert "Hello." in document.markdown


def test_a_pdf_plain_text_and_every_record_of_a_file_are_read(site):
    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(72, 720, "The tide turns at noon.")
    canvas.save()
    site.pages = {
        "/paper": Answer(pdf.getvalue(), type="application/pdf"),
        "/notes": plain("The tide turns at noon."),
        "/rows.jsonl": plain('{"text": "The wind drops."}\n{"text": "The tide turns at noon."}'),
    }
    for path in site.pages:
        assert "The tide turns at noon." in fetch(site, path).markdown


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "localhost", "LOCALHOST.", "127.0.0.1.", "2130706433", "0x7f000001", "0177.1", "a.test"],
)
def test_a_private_address_is_refused_however_it_is_spelled(host, bystander):
    with pytest.raises(PrivateAddress, match="web_allow"):
        fetch_page(f"http://{host}:{bystander}/", Settings(web_allow=("other.test",)))


def test_an_allowed_port_cannot_redirect_to_another(site, bystander):
    site.pages["/"] = redirect(f"http://127.0.0.1:{bystander}/")
    with pytest.raises(PrivateAddress, match=str(bystander)):
        fetch(site)


def test_a_host_is_looked_up_once_and_keeps_its_name(site, looked_up):
    site.pages["/"], host = page("Hello."), f"docs.test:{port_of(site)}"
    fetch_page(f"http://{host}/", Settings(web_allow=("docs.test",)))
    assert looked_up == ["docs.test"]
    assert site.headers_of("/")["Host"] == host


def test_every_address_of_a_host_must_pass(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [[("127.0.0.1", 80)], [("127.0.0.2", 80)]])
    with pytest.raises(PrivateAddress):
        Guard(["127.0.0.1"]).addresses("docs.test", 80)


def test_the_next_address_is_tried_when_one_is_dead(monkeypatch):
    tried = []

    def refuse(transport, request):
        tried.append(str(request.url))
        raise httpx2.ConnectError("refused")

    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [[("::1", 80)], [("127.0.0.1", 80)]])
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", refuse)
    with pytest.raises(ToolError, match="refused"):
        fetch_page("http://docs.test/a", Settings(web_allow=("docs.test",)))
    assert tried[:2] == ["http://[::1]/a", "http://127.0.0.1/a"]


def test_tls_verifies_the_name_even_of_a_second_host_at_one_address(secure_site):
    elsewhere = f"https://other.test:{port_of(secure_site)}/secret"
    secure_site.pages = {"/": page("Hello."), "/away": redirect(elsewhere)}
    assert "Hello." in fetch(secure_site).markdown
    with pytest.raises(ToolError, match="CERTIFICATE_VERIFY_FAILED"):
        fetch(secure_site, "/away")
    assert "/secret" not in secure_site.paths


def test_no_proxy_and_no_private_header_is_used(site, bystander, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{bystander}")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("WELLREAD_HEADERS", f"{site.host} Authorization: Bearer secret")
    site.pages["/"] = Answer(page("Hello."), headers={"Set-Cookie": "visit=1"})
    fetch(site)
    fetch(site)
    assert not {"Authorization", "Cookie"} & set(site.headers_of("/"))


@pytest.mark.parametrize(
    "url",
    ["", "docs.test/a", "file:///a.txt", "ftp://{}/", "http://me:secret@{}/", "http://{}/\n\x1b", "http://["],
)
def test_only_a_web_url_without_a_login_is_taken(site, url):
    with pytest.raises(WrongArguments) as raised:
        fetch_page(url.format(site.host), Settings(web_allow=(site.host,)))
    assert "secret" not in str(raised.value)
    assert not site.requests


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Answer(status=404), "HTTP 404"),
        (None, "disconnected"),
        (redirect("/"), "max_redirects"),
        (redirect("file:///a.txt"), "not http"),
        (redirect("http://me:secret@docs.test/"), "has a login"),
        (redirect("http://nowhere.invalid/"), "Cannot find the host"),
        (Answer(b"\x89PNG\r\n", type="image/png"), "is not text"),
        (Answer(b"PK\x03\x04", type="application/zip"), "an archive"),
        (Answer("<html><title>App</title><body><script>run()</script>"), "only in a browser"),
        (Answer(gzip.compress(bytes(11 * MEGABYTE), 1), headers={"Content-Encoding": "gzip"}), "10 MB"),
    ],
)
def test_a_failure_says_why(site, answer, said):
    site.pages["/"] = answer
    with pytest.raises(ToolError, match=said):
        fetch(site)


def test_the_time_limit_covers_even_the_look_up(site, monkeypatch):
    def stall(*_, **__):
        site.stopping.wait()
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", stall)
    with pytest.raises(ToolError, match="tool_seconds"):
        fetch(site, tool_seconds=0.2)
