"""How long a text is to a chat model, where there is no tokenizer to ask."""

BYTES_A_TOKEN = 4


def rough_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_A_TOKEN)
