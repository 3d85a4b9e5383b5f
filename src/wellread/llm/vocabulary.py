"""Copies a model's tokenizer and chat template into a GGUF file."""

from collections.abc import Mapping
from typing import Any

import gguf
from gguf import TokenType

from wellread.core.errors import ModelError
from wellread.hub import ModelFiles

_TEMPLATE_FILE = "chat_template.jinja"
# llama.cpp knows pre-tokenizers by name. These are the steps that each name stands for.
_PRE_TOKENIZERS = {
    ("Digits", "ByteLevel"): "smollm",
    ("Split", "ByteLevel"): "llama-bpe",
    ("ByteLevel",): "gpt-2",
}
_LLAMA_3_DIGITS = r"|\p{N}{1,3}|"  # what sets Llama 3's splitting pattern apart from its relatives'


def add_vocabulary(writer: gguf.GGUFWriter, files: ModelFiles, config: Mapping[str, Any]) -> None:
    tokenizer, options = files.read_json("tokenizer.json"), files.read_json("tokenizer_config.json")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_name_pre_tokenizer(files.name, tokenizer))
    writer.add_chat_template(_read_template(files, options))

    known = {number: (text, TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer.get("added_tokens", ()):
        known[added["id"]] = (
            added["content"],
            TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED,
        )
    tokens = [
        known.get(number, (f"[PAD{number}]", TokenType.UNUSED)) for number in range(config["vocab_size"])
    ]
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])

    numbers = {text: number for number, (text, _) in known.items()}
    if start := _spelling(options.get("bos_token")):
        writer.add_bos_token_id(numbers[start])
    writer.add_eos_token_id(numbers[_spelling(options["eos_token"])])
    writer.add_add_bos_token(False)  # a chat template writes it if the model wants it


def _name_pre_tokenizer(model: str, tokenizer: Mapping[str, Any]) -> str:
    outer = tokenizer.get("pre_tokenizer") or {}
    steps = outer.get("pretokenizers", [outer])
    name = _PRE_TOKENIZERS.get(tuple(step.get("type") for step in steps))
    if name is None or (name == "llama-bpe" and _LLAMA_3_DIGITS not in steps[0]["pattern"].get("Regex", "")):
        raise ModelError(
            f"Cannot convert {model}: its tokenizer.json is not of the SmolLM, Llama 3 or GPT-2 kind; "
            "choose a GGUF build of it."
        )
    return name


def _read_template(files: ModelFiles, options: Mapping[str, Any]) -> Any:
    if _TEMPLATE_FILE in files.names:
        return files.fetch(_TEMPLATE_FILE).read_text(encoding="utf-8")
    if not options.get("chat_template"):
        raise ModelError(f"{files.name} has no chat template; choose its instruction-tuned version.")
    return options["chat_template"]


def _spelling(token: Any) -> str:
    return str(token["content"] if isinstance(token, dict) else token or "")
