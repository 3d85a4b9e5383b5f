"""Words gathered into phrases, which are all that the rest of the layout looks at."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from wellread.convert.pdf.frames import Frame
from wellread.convert.pdf.geometry import (
    BULLETS,
    PHRASE_GAP,
    Box,
    Phrase,
    bounds,
    level_with,
    shared_style,
)
from wellread.convert.pdf.graphics import Graphics
from wellread.convert.pdf.words import Word

_ASCENT = 0.8  # of an em; fonts state theirs too unevenly to line text up by
_TOUCHING = 0.1  # ems
_BULLET_REACH = 4.0  # ems from a bullet to its item


def prevailing_turns(words: Sequence[Word], default: int) -> int:
    letters: Counter[int] = Counter()
    for word in words:
        if word.setting.turns is not None:
            letters[word.setting.turns] += len(word.text)
    return max(letters, key=letters.__getitem__, default=default)


def upright_phrases(words: Sequence[Word], frame: Frame, graphics: Graphics) -> list[Phrase]:
    walls = [rule for rule in graphics.rules if rule.height > rule.width]
    dots = [speck for speck in graphics.specks if abs(speck.width - speck.height) < 0.5]
    bars = [speck for speck in graphics.specks if speck.height < speck.width / 2]
    page = frame.page
    runs: list[list[Phrase]] = []
    for order, word in enumerate(words):
        if word.setting.turns != frame.turns:
            continue
        placed = _place(word, frame, order)
        if runs and bars and _is_underscored(last := runs[-1][-1], placed, bars):
            runs[-1][-1] = replace(last, text=f"{last.text}_{placed.text}", right=placed.right)
        elif runs and _follows(runs[-1], placed, walls):
            runs[-1].append(placed)
        else:
            runs.append([placed])
    # Text is drawn twice over for a shadow or for boldness.
    distinct = {(p.text, round(p.left / 2), round(p.top / 2)): p for p in map(_join, runs)}
    return [
        _with_drawn_bullet(p, dots)
        for p in distinct.values()
        if p.right > 0 and p.left < page.right and 0 < p.middle < page.bottom
    ]


def _is_underscored(before: Phrase, word: Phrase, bars: Sequence[Box]) -> bool:
    return 0 < word.left - before.right < word.style.size and any(
        before.right < bar.centre < word.left and word.middle + word.height / 5 < bar.middle < word.bottom
        for bar in bars
    )


def _with_drawn_bullet(phrase: Phrase, dots: Sequence[Box]) -> Phrase:
    """Browsers draw a list's bullets as shapes."""
    for dot in dots:
        if phrase.top < dot.middle < phrase.bottom and 0 < phrase.left - dot.right < 1.5 * phrase.style.size:
            return replace(phrase, left=dot.left, text=f"• {phrase.text}")
    return phrase


def sideways_phrases(words: Sequence[Word], frame: Frame) -> list[Phrase]:
    phrases = []
    for turns, group in groupby(words, key=lambda word: word.setting.turns):
        if turns == frame.turns:
            continue
        own_frame = Frame(frame.crop, turns or 0)
        runs: list[list[Word]] = []
        for word in group:
            if runs and (
                turns is None
                or _follows([_place(runs[-1][-1], own_frame, 0)], _place(word, own_frame, 0), ())
            ):
                runs[-1].append(word)
            else:
                runs.append([word])
        for run in runs:
            box = bounds([frame.box(*word.box) for word in run])
            phrases.append(Phrase(*box, " ".join(word.text for word in run), run[0].setting.style, 0))
    return phrases


def _place(word: Word, frame: Frame, order: int) -> Phrase:
    style = word.setting.style
    left, right = sorted((frame.point(*word.box[:2])[0], frame.point(*word.box[2:])[0]))
    top = frame.point(*word.origin)[1] - _ASCENT * style.size
    return Phrase(left, top, right, top + style.size, word.text, style, order)


def _follows(run: Sequence[Phrase], word: Phrase, walls: Sequence[Box]) -> bool:
    last = run[-1]
    size = max(last.style.size, word.style.size)
    if not level_with(last, word):
        return False
    if word.right <= last.left + 1:
        return last.left - word.right < PHRASE_GAP * size  # a script that runs from right to left
    reach = _BULLET_REACH if len(run) == 1 and last.text in BULLETS else PHRASE_GAP
    return -size < word.left - last.right < reach * size and not any(
        last.right - 1 < wall.left < word.left + 1 and wall.top < word.middle < wall.bottom for wall in walls
    )


def _space(before: Phrase, word: Phrase) -> str:
    """PDFium also reports a space where the baseline rises to an exponent, and where it drops back."""
    if abs(word.left - before.right) > _TOUCHING * word.style.size:
        return " "
    if word.text[0].isdigit() and word.bottom < before.bottom - 0.25 * before.style.size:
        return "^"
    return "" if word.text[0] in ".,;:)" else " "


def _join(run: Sequence[Phrase]) -> Phrase:
    style = shared_style([(word.text, word.style) for word in run])
    longest = max(run, key=lambda word: (word.style.size == style.size, len(word.text)))
    text = run[0].text + "".join(_space(*pair) + pair[1].text for pair in pairwise(run))
    left, _, right, _ = bounds(run)
    return Phrase(left, longest.top, right, longest.bottom, text, style, run[0].order)
