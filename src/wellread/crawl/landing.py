"""Getting from the start URL to the first page. Whatever goes wrong here fails the whole source."""

from collections.abc import Callable
from dataclasses import dataclass

from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Skipped
from wellread.crawl import private
from wellread.crawl.client import Client
from wellread.crawl.frontier import Link
from wellread.crawl.limits import too_many_redirects
from wellread.crawl.page import LOGIN
from wellread.crawl.robots import Robots, read_robots
from wellread.crawl.urls import origin_of, path_of
from wellread.crawl.visitor import Moved, Outcome, Page, Trouble


@dataclass(frozen=True, slots=True)
class Landing:
    url: str
    page: Page
    robots: Robots
    route: tuple[str, ...]
    """Every URL on the way, this one included."""


def land(start: str, client: Client, visit: Callable[[Link], Outcome], settings: Settings) -> Landing:
    robots: dict[str, Robots] = {}
    route = [start]
    while len(route) <= settings.max_redirects + 1:
        url = route[-1]
        if (origin := origin_of(url)) not in robots:
            robots[origin] = read_robots(client, url, settings)
        if not robots[origin].allows(url):
            raise SourceError(
                f"{origin}/robots.txt forbids crawling {url}; ask the site's owner to allow it, "
                "or add the site's files as a folder or a repository."
            )
        match visit(Link(url)):
            case Moved(target):
                route.append(target)
            case Page() as page:
                if LOGIN in page.visit.marks and path_of(url).rstrip("/") != path_of(start).rstrip("/"):
                    raise _needs_login(start, "leads to a login page")
                return Landing(url, page, robots[origin], tuple(route))
            case Trouble(reason, is_refusal=True):
                raise _needs_login(url, reason)
            case Trouble(reason):
                raise SourceError(f"{url} {reason if ';' in reason else f'{reason}; check the address'}.")
            case Skipped():
                raise SourceError(f"There is no page at {url} (not found); check the address.")
    raise SourceError(f"{start} {too_many_redirects(settings)}; check the address.")


def _needs_login(url: str, cause: str) -> SourceError:
    return SourceError(f"{url} {cause}; if the site is private, {private.remedy(url)}.")
