"""The usual loop: requests, BeautifulSoup and markdownify, parsing each page once. Prints its page count."""

import sys
from collections import deque
from urllib.parse import urldefrag, urljoin

import requests
from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

start = sys.argv[1]
waiting, seen, pages = deque([start]), {start}, 0
with requests.Session() as session:
    while waiting:
        url = waiting.popleft()
        response = session.get(url, timeout=30)
        if not response.ok or "html" not in response.headers.get("content-type", ""):
            continue
        soup = BeautifulSoup(response.content, "html.parser")
        for link in soup.find_all("a", href=True):
            target = urldefrag(urljoin(url, link["href"])).url
            if target.startswith(start) and target not in seen:
                seen.add(target)
                waiting.append(target)
        MarkdownConverter().convert_soup(soup)
        pages += 1
print(pages)
