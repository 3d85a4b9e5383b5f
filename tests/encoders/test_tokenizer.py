from tokenizers import Tokenizer as Editable
from tokenizers.models import Unigram

from wellread.encoders.tokenizer import Tokenizer
from wellread.hub import ModelFiles


def test_a_unigram_vocabulary_spells_out_its_own_special_tokens(tmp_path):
    special = ["<unk>", "<s>", "</s>"]
    editable = Editable(Unigram([(piece, -1.0) for piece in [*special, *"<>/ unks"]], unk_id=0))
    editable.add_special_tokens(special)
    editable.save(tmp_path / "tokenizer.json")
    (tmp_path / "config.json").write_text("{}")
    tokenizer = Tokenizer(ModelFiles(str(tmp_path), tmp_path / "cache"))
    ids = tokenizer.encode("<s>sunk</s>").ids
    assert min(ids) >= len(special)
    assert tokenizer.count(["<s>sunk</s>"]) == [len(ids)]
