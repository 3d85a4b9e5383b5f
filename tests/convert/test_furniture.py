from wellread.convert.furniture import learn_furniture, strip_furniture
from wellread.core.documents import Document

TOPICS = ["Pools", "Queues", "Locks", "Timers", "Caches", "Streams"]
HEAD = "Acme: tools that last\n\n[Shop](http://a.test/shop) | [About](http://a.test/about)\n\n"
FOOT = "\n\n### Contact\n\nWrite to us at the works.\n\n© 2024 Acme"


def own_text(topic):
    return f"# {topic}\n\nAll about {topic.lower()}."


def site(write, title=None):
    return [
        Document(f"http://a.test/{topic}", title or topic, f"{write(topic)}\n", "html") for topic in TOPICS
    ]


def stripped(pages):
    furniture = learn_furniture(pages)
    return [strip_furniture(page, furniture) for page in pages]


def test_what_opens_and_closes_every_page_is_stripped():
    assert stripped(site(lambda topic: HEAD + own_text(topic) + FOOT)) == site(own_text)


def test_furniture_learnt_from_a_sample_applies_to_other_pages():
    furniture = learn_furniture(site(lambda topic: HEAD + own_text(topic) + FOOT))
    page = Document("http://a.test/new", "New", HEAD + own_text("New") + FOOT.replace("2024", "2025"), "html")
    assert strip_furniture(page, furniture).markdown == own_text("New") + "\n"


def test_a_few_pages_or_copies_of_one_teach_nothing():
    pages = site(lambda topic: HEAD + own_text(topic) + FOOT)
    assert learn_furniture(pages[:3]) == learn_furniture(pages[:1] * 10) == frozenset()


def test_furniture_is_found_beyond_a_line_of_links_that_differs_on_each_page():
    pages = site(lambda topic: f"{own_text(topic)}{FOOT}\n\nNext: [After {topic}](http://a.test/{topic}2)")
    assert all("works" not in page.markdown for page in stripped(pages))


def test_what_repeats_within_pages_is_kept():
    pages = site(
        lambda topic: f"{own_text(topic)}\n\n**Note:** Back up first.\n\n## Parameters\n\n{topic} has one."
    )
    assert stripped(pages) == pages


def test_code_and_the_words_that_introduce_it_are_never_furniture():
    install = "Install it:\n\n```\npip install acme\n\nacme init\n```"
    pages = site(lambda topic: f"{install}\n\n{own_text(topic)}\n\n{install}")
    assert stripped(pages) == pages


def test_a_repeated_heading_stays_with_the_text_that_it_heads():
    pages = site(
        lambda topic: f"## Name\n\n{topic} does things.\n\n## See also\n\n[{topic} API](http://a.test/x)"
    )
    assert stripped(pages) == pages


def test_a_closing_section_that_many_pages_share_is_content():
    pages = site(lambda topic: f"{own_text(topic)}\n\n## Returns\n\nZero on success.")
    assert stripped(pages) == pages


def test_pages_that_differ_only_in_their_figures_are_kept():
    pages = site(lambda topic: f"# Error {TOPICS.index(topic)}\n\nWait {TOPICS.index(topic)} seconds.")
    assert stripped(pages) == pages


def test_a_title_that_was_the_sites_banner_gives_way_to_the_pages_heading():
    pages = site(lambda topic: f"# Acme\n\n#{own_text(topic)}", title="Acme")
    assert [page.title for page in stripped(pages)] == TOPICS
