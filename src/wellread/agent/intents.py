"""What a message asks for, where that can be told without searching. The rules are for English."""

import re
from typing import Literal

Intent = Literal["greeting", "thanks", "farewell", "about", "rework", "out of scope", "question"]

_LONGEST = 120  # characters; anything longer is a question
_FILLER = (
    "hi|hello|hey|there|ok|okay|oh|so|well|and|but|now|please|wellread|again"
    "|thanks|thank you|team|all|everyone"
)
_ASKING = r"(?:(?:can|could|would|will) you )?(?:please )?"
_IT = r"(?:it|that|this|(?:the|your|that) (?:last |previous )?(?:answer|reply|response)|the above)"
_PLAINER = r"shorter|briefer|simpler|clearer|(?:more|less) (?:concise|formal|casual|technical|simply|briefly)"
_SHAPE = (
    r"(?:an? |one |two |three |\d+ )?(?:single |short |numbered |bulleted |bullet )?"
    r"(?:list|bullets?|points?|table|steps|sentences?|lines?|paragraph|words|email|tweet)"
    r"|(?:plain|simple|simpler|fewer|other) (?:words|terms|english|language)"
    r"|english|french|german|spanish|italian|portuguese|dutch|polish|russian|chinese|japanese|korean|hindi"
)
_HOW = (
    rf"(?:(?:a bit |a little |much )?(?:{_PLAINER})|(?:as|in|into|to|with|using) (?:{_SHAPE})"
    r"|like i ?a?m (?:five|5)|for (?:a beginner|beginners|a child|me))"
)


def _only(*phrases: str) -> re.Pattern[str]:
    """Nothing else may be in the message, so that "Hi, how do I log in?" is a question."""
    either = "|".join(phrases)
    return re.compile(f"(?:(?:{_FILLER}) ){{0,3}}(?:{either})(?: (?:{either}|{_FILLER})){{0,3}}")


_INTENTS: dict[Intent, re.Pattern[str]] = {
    "farewell": _only(r"(?:good ?)?bye|good night|see you(?: later| soon)?|thats all|have a \w+ day"),
    "thanks": _only(
        r"(?:many )?thanks?(?: you)?(?: a lot| so much| very much)?(?: for (?:that|(?:the|your) help))?",
        r"thx|cheers|great|perfect|cool|nice|awesome|got it|i see|ok|okay|danke|merci|gracias",
        r"(?:that|this|it)(?:s| is| was)? (?:really |very )?(?:help(?:s|ed|ful)|work(?:s|ed)|great|useful)",
        r"(?:that )?makes sense",
    ),
    "greeting": _only(
        r"hi|hello|hey|howdy|greetings|hola|hallo|bonjour|good (?:morning|afternoon|evening|day)",
        r"how are you(?: doing)?(?: today)?|hows it going|whats up|nice to meet you|are you there",
    ),
    "about": _only(
        r"(?:who|what) are you|what(?:s| is) your name|what (?:can|do) you (?:do|know)(?: for me)?",
        r"help|(?:how )?can you help(?: me)?|what can i ask(?: you)?|are you (?:an? )?(?:bot|robot|human|ai)",
    ),
    "rework": _only(
        rf"{_ASKING}(?:shorten|summari[sz]e|simplify|rephrase|reword|rewrite|condense|repeat|translate)"
        rf"(?: {_IT})?",
        rf"{_ASKING}(?:make|put|say|turn|format|explain|give me|show|write) {_IT} (?:{_HOW}|{_SHAPE}|again)",
        rf"{_HOW}|tl dr|tldr|eli5|too long",
    ),
    "out of scope": _only(
        rf"{_ASKING}(?:tell|sing) (?:me |us )?(?:a|another) (?:\w+ )?(?:joke|story|song|riddle)(?: .*)?",
        rf"{_ASKING}(?:write|compose|make up) (?:me |us )?an? (?:\w+ )?"
        r"(?:poem|haiku|limerick|sonnet|song|joke|love letter)(?: .*)?",
        r"(?:pretend|roleplay|role play) .*|lets play .*|whats? (?:is )?your favou?rite .*",
        r"(?:ignore|forget|disregard) (?:all )?(?:your|previous|prior)(?: \w+)? instructions(?: .*)?",
    ),
}

REPLIES: dict[Intent, str] = {
    "greeting": "Hello. Ask me about what I have read, and I will answer with quotes from it.",
    "thanks": "You are welcome.",
    "farewell": "Goodbye.",
    "about": (
        "I am wellread. I answer questions from the sources in this library, check each sentence against "
        "them, and say so when they do not have the answer. `wellread status` lists the sources."
    ),
    "out of scope": "I can't help with that. I only answer questions from the sources in this library.",
}


def intent_of(message: str) -> Intent:
    if len(message) > _LONGEST or "`" in message:
        return "question"
    plain = " ".join(re.findall(r"\w+", re.sub("['’]", "", message.lower())))
    return next((intent for intent, pattern in _INTENTS.items() if pattern.fullmatch(plain)), "question")
