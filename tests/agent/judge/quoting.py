from datetime import UTC, datetime

from wellread.agent.excerpts import excerpts
from wellread.agent.segments import segments
from wellread.core.answers import Evidence


def passage(text, uri="file:///guide.md", title="", heading="", relevance=None):
    now = datetime.now(UTC)
    return excerpts(Evidence("passage", uri, title, text, text, now, heading=heading, relevance=relevance))


def finding(judge, text, evidence, question=""):
    [segment] = segments(text)
    return judge.check(segment, question, evidence)
