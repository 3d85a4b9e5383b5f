"""The English that the rules know: everyday words, and those of questions about software.

The open lists were filled out on the even-numbered conversations of TREC CAsT 2019.
"""

from wellread.text.terms import whole_term


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(whole_term, text.split()))


ASKING = _words("what which who whom whose when where why how")
BE = _words("is are was were am be been being isn't aren't wasn't weren't what's who's where's how's there's")
HELPING = _words(
    """do does did can could should would will may might must shall don't doesn't didn't can't cannot won't
    shouldn't wouldn't couldn't"""
)
HAVE = _words("has have had hasn't haven't")
SPEAKERS = _words("i we you i'm i've i'd we're")
ARTICLES = _words("a an the my our your")
PREPOSITIONS = _words(
    """about across after against around as at before between by during for from in inside into like of on
    outside over per than through to under using versus via vs with within without"""
)
JOINING = _words("and or but if so because while unless once whether when then")
SINGULAR = _words("it its it's this that that's")
PLURAL = _words("they them their they're these those")
PERSONAL = _words("he him his she her")
POSSESSIVE = _words("its their his her")
POINTING = _words("this that these those")
OTHER_FUNCTION_WORDS = _words(
    """again all already also always another any anything both each either else even ever every exactly here
    instead just least less many me more most much never no not now off one ones only out please really
    some something still such there today too up down us very well yet usually actually itself"""
)

VERBS = _stems(
    """accept add affect allow apply become begin break call came cause change check choose come compare
    configure connect contain contrast convert cost create define delete depend describe develop differ
    disable do done eat elaborate enable exist expire explain fail feel find fix get give go goes grow handle
    happen help import improve include influence install invent keep know last lead learn led list live look
    made make mean meant need occur offer override pass play prevent provide put raise read reduce relate
    remove require return run say see send set show start stop store support take tell test think throw try
    turn understand use validate visit want work write known chosen built held sold found given taken
    cancel debug delete deploy restart uninstall update upgrade"""
)
LIGHT_VERBS = _stems(
    """add build change choose configure create declare define disable enable find get have install know make
    need register see set specify start switch turn use want write"""
)
"""After "How do I enable logging?", "it" is the logging. After "How do I retry a call?", the retrying."""

CONTROLLING_VERBS = _stems(
    """allow automate avoid cancel configure control customise customize debug disable do enable limit prevent
    speed stop switch test try turn undo use"""
)
"""These can be done to an activity. Other verbs take the thing: one backs up a library, and restores it."""

QUALITIES = _words(
    """available bad best better big bigger biggest cheap cheaper common compatible dangerous deprecated
    different difficult easier easy enough expensive famous fast faster fastest free full good hard harder
    important key large larger largest legal long main major necessary new notable often ok okay old optional
    other popular possible real recommended required safe same short significant similar simple slow slower
    small special true typical unique useful usual worse worst worth wrong first second third next latest"""
)
ASPECTS = _stems(
    """advantage alternative application argument benefit catch cause caveat characteristic code component
    con consequence cost default definition detail difference disadvantage downside drawback effect evidence
    example factor feature function future history impact importance issue kind limit limitation maximum
    meaning method minimum name option origin parameter price pro problem purpose reason relationship
    requirement result risk role sample setting side signature similarity snippet step symptom syntax thing
    trade-off tradeoff treatment type unit use value variation variety version way workaround class command
    field flag variable gotcha pitfall link reference"""
)
"""Nouns that are incomplete until it is said what they are of."""
