import pytest

from wellread.core.errors import ModelError
from wellread.core.settings import Settings
from wellread.hub import ModelFiles
from wellread.llm import describe_chat_model, open_chat_model
from wellread.llm.specs import parse_local
from wellread.llm.weights import find_gguf

SPLIT = ["m-Q6_K-00001-of-00002.gguf", "m-Q6_K-00002-of-00002.gguf"]
MANY = ["README.md", "mmproj-Q4_K_M.gguf", "m-F16.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf", *SPLIT]


def find(hub, cache, spec, names):
    parsed = parse_local(spec)
    hub.models[parsed.location] = {name: name.encode() for name in names}
    return find_gguf(ModelFiles(parsed.location, cache), parsed.file, 1, print)


@pytest.mark.parametrize(
    ("spec", "names", "fetched"),
    [
        ("local:acme/m", MANY, ["m-Q4_K_M.gguf"]),
        ("local:acme/m", ["only.gguf"], ["only.gguf"]),
        ("local:acme/m:q8_0", MANY, ["m-Q8_0.gguf"]),
        ("local:acme/m/m-F16.gguf", MANY, ["m-F16.gguf"]),
        ("local:acme/m:Q6_K", MANY, SPLIT),
        (
            "local:Qwen/Qwen3-1.7B-GGUF",
            ["Qwen3-1.7B-Q8_0.gguf", "Qwen3-1.7B-Q4_0.gguf"],
            ["Qwen3-1.7B-Q8_0.gguf"],
        ),
        (
            "local:Qwen/Qwen3-4B-GGUF",
            ["Qwen3-4B-Q8_0.gguf", "Qwen3-4B-Q4_K_M.gguf"],
            ["Qwen3-4B-Q4_K_M.gguf"],
        ),
    ],
)
def test_only_the_wanted_file_of_a_repository_is_downloaded(hub, tmp_path, spec, names, fetched):
    assert find(hub, tmp_path, spec, names).name == fetched[0]
    assert [name for name in names if hub.downloads(name)] == fetched


@pytest.mark.parametrize(
    ("spec", "names", "words"),
    [
        ("local:acme/m:Q2_K", MANY, "no file to match Q2_K; name one of these: m-F16.gguf, "),
        ("local:acme/m", ["a.gguf", "b.gguf"], "several GGUF files; name one of these: a.gguf, b.gguf"),
        ("local:acme/m", ["pytorch_model.bin"], "neither a GGUF file nor safetensors"),
    ],
)
def test_an_unclear_choice_says_what_there_is(hub, tmp_path, spec, names, words):
    with pytest.raises(ModelError, match=words):
        find(hub, tmp_path, spec, names)


@pytest.mark.parametrize("name", ["tiny.gguf", "no suffix", "mmproj-lookalike.gguf"])
def test_a_local_file_is_used_where_it_lies(tiny_gguf, tmp_path, name):
    path = tmp_path.resolve() / name
    path.write_bytes(tiny_gguf)
    settings = Settings(model=f"local:{path}", cache=tmp_path / "cache")
    model = open_chat_model(settings.model, settings)
    model.close()
    assert model.name == settings.model
    assert describe_chat_model(settings.model, settings).path == path
    assert not settings.cache.exists()


@pytest.mark.parametrize(
    ("kept", "words"), [(0, "not a GGUF file"), (30, "cut short"), (900, "cut short"), (-900, "damaged")]
)
def test_a_damaged_file_is_one_line_and_nothing_is_printed(tiny_gguf, tmp_path, capfd, kept, words):
    (tmp_path / "tiny.gguf").write_bytes(tiny_gguf[:kept])
    with pytest.raises(ModelError, match=f"^Cannot load .*tiny.gguf .*{words}.*; replace it"):
        open_chat_model(f"local:{tmp_path / 'tiny.gguf'}", Settings())
    assert capfd.readouterr() == ("", "")
