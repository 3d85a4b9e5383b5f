"""Only the classifier and the allow-list, neither of which opens a socket or looks a name up."""

from ipaddress import ip_address

import pytest

from wellread.core.errors import UsageError
from wellread.core.settings import Settings
from wellread.web import Guard, check_web_settings, is_public

NOT_PUBLIC = {
    "loopback": "127.0.0.1 127.255.255.254 ::1",
    "RFC 1918": "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1",
    "link-local": "169.254.0.1 fe80::1 fe80::1%eth0",
    "metadata": "169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 fd00:ec2::254",
    "CGNAT": "100.64.0.0 100.127.255.255",
    "unique-local and site-local": "fc00::1 fec0::1",
    "multicast": "224.0.0.1 239.255.255.250 ff02::1 ff0e::1",
    "reserved": "240.0.0.1 255.255.255.255 198.18.0.1 192.0.2.1 2001:db8::1 3fff::1 100::1",
    "unspecified": "0.0.0.0 0.1.2.3 ::",
    "mapped and compatible": "::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::10.0.0.1 ::ffff:0:10.0.0.1",
    "NAT64": "64:ff9b::10.0.0.1 64:ff9b::0.0.0.0 64:ff9b:1::8.8.8.8",
    "6to4 and Teredo": "2002:7f00:1:: 2002:c0a8:101::1 2001:0:4136:e378:8000:63bf:f5ff:fffe",
}


@pytest.mark.parametrize("kind", NOT_PUBLIC)
def test_an_address_off_the_open_internet_is_not_public(kind):
    assert [address for address in NOT_PUBLIC[kind].split() if is_public(address)] == []


@pytest.mark.parametrize(
    "address",
    ["8.8.8.8", "172.32.0.1", "100.128.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"],
)
def test_an_ordinary_address_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("entry", "address", "allowed"),
    [
        ("Wiki.Corp.", "10.1.2.3", True),
        ("wiki.corp:8080", "10.1.2.3", True),
        ("wiki.corp:80", "10.1.2.3", False),
        ("corp", "10.1.2.3", False),
        ("10.1.2.3", "10.1.2.3", True),
        ("10.1.2.3:8080", "10.1.2.3", True),
        ("10.1.2.3:80", "10.1.2.3", False),
        ("10.0.0.0/8", "10.1.2.3", True),
        ("10.0.0.0/16", "10.1.2.3", False),
        ("10.0.0.0/8", "fd00::1", False),
        ("fd00::/8", "fd00::1", True),
        ("[fd00::1]:8080", "fd00::1", True),
    ],
)
def test_an_entry_allows_what_it_names_and_no_more(entry, address, allowed):
    assert Guard([entry]).allows("wiki.corp", 8080, ip_address(address)) is allowed


@pytest.mark.parametrize(
    "entry", ["", "*", "*.corp", "http://wiki", "wiki/a", "wiki:0", "wiki:70000", "10.1.2.3/8", "10.0.0.256"]
)
def test_a_malformed_entry_is_a_usage_error(entry):
    with pytest.raises(UsageError, match="web_allow"):
        check_web_settings(Settings(web_allow=(entry,)))
