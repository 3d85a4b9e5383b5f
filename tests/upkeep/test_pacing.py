from datetime import timedelta

from wellread.core.clock import now
from wellread.store.schedule import Timing, Use, Watched
from wellread.upkeep.pacing import of_pages

WEEK = timedelta(7)


def paces(*kinds):
    """Each kind is how many pages there are of it, what has been seen of each, and how often each is used."""
    pages = [
        (Watched(0, "", now(), timing, 1.0), uses) for count, timing, uses in kinds for _ in range(count)
    ]
    return of_pages([page for page, _ in pages], [[Use(now() - WEEK, 0.1, None)] * n for _, n in pages], WEEK)


def test_a_page_of_which_nothing_is_known_waits_the_usual_time_at_most():
    assert set(paces((500, Timing(), 0))) == {1.0}


def test_a_busy_site_gets_no_more_requests_than_a_fixed_schedule_would_make():
    found = paces((500, Timing(0, 8, 30), 0), (20, Timing(5, 6, 25), 40))
    assert sum(1 / pace for pace in found) < len(found)
    assert found[-1] < 0.3 < 1 < found[0]


def test_a_quiet_site_does_not_use_up_its_requests():
    assert set(paces((500, Timing(60, 0, 0), 0))) == {4.0}
