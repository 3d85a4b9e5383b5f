import socket

import pytest

from tests.crawl.website import serving
from wellread import net


@pytest.fixture
def site():
    with serving() as website:
        yield website


@pytest.fixture
def bystander():
    """A port on loopback that nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """The names that were looked up. No DNS is asked: only localhost and *.test exist, on loopback."""
    names, real = [], socket.getaddrinfo

    def getaddrinfo(host, port, *_, **__):
        if host == "localhost" or host.endswith(".test"):
            names.append(host)
            host = "127.0.0.1"
        found = real(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
        assert {place[0] for *_, place in found} == {"127.0.0.1"}
        return found

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


@pytest.fixture(autouse=True)
def _quick_retries_and_no_keys(monkeypatch):
    monkeypatch.setattr(net.pacing, "FIRST_BACKOFF_SECONDS", 0.001)
    for name in ("BRAVE_API_KEY", "TAVILY_API_KEY"):
        monkeypatch.delenv(name, raising=False)
