from wellread.text.gist import gist


def test_markup_goes_and_code_gives_each_word_once():
    text = "Call **`pool.get_size()`**, then then:\n\n```py\npool = Pool(pool_size=8)\npool.open()\n```"
    assert gist(text) == "Call pool get size then then py pool Pool pool size 8 open"


def test_scripts_with_combining_marks_stay_whole():
    assert gist("हिन्दी, ภาษาไทย!") == "हिन्दी ภาษาไทย"
