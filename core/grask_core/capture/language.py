"""What the gates need to know about prose, in any script. Code is never read as prose."""

from __future__ import annotations

import re
import unicodedata

_CODE = re.compile(r"```.*?```|``[^\n]*?``|`[^`\n]*`", re.DOTALL)
_QUOTED = re.compile(r'"[^"\n]{0,200}"|“[^”\n]{0,200}”|「[^」\n]{0,200}」|«[^»\n]{0,200}»')
_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f"
_THAI_TO_KHMER = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Scripts written without spaces, and how many of their characters make one English word.
_UNSPACED = ((re.compile(f"[{_HAN_AND_KANA}]"), 2.2), (re.compile(f"[{_THAI_TO_KHMER}]"), 4.5))

_AUXILIARY = (
    r"(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)(?:n['’]?t)?"
    r"|can['’]?t|won['’]?t"
)
_SUBJECT = "(?:it|that|this|the|you|they|there)"
_WH = "what|why|how|which|when|where|who"
_WH_ELSEWHERE = (
    "por ?qué|para qué|qué|cómo|cuál(?:es)?|cuándo|dónde|quién|cuánt[oa]s?"
    "|pourquoi|comment|quel(?:le)?s?|warum|wieso|weshalb|wie|was|welche[rsn]?"
    "|por qu[eê]|o que|qual|perché|cosa|почему|зачем|как|что|како[йе]"
    "|γιατί|πώς|τι|ποι[οα]"
)
_WH_UNSPACED = (
    "なぜ|何故|なんで|どうして(?!も)|どう(?:な|い|す|や|変)|どのよう|どちら(?!も)|どれ(?!も)"
    "|どこ(?![もか])|何(?![もか度らで])|为什么|為什麼|为何|怎么|如何|什么|哪|왜|어떻게|무엇"
)

_OPENING = r"(?:^|[.!,;:\n—]\s*)(?:(?:ok|okay|so|but|and|wait|hmm+|then|also|y|pero)\b[\s,]*){0,4}"
_ASKS = re.compile(
    r"[¿？؟]|(?<![=(,<>\s])\s?\?(?![.\w=])"
    rf"|{_OPENING}(?:why|how come|what(?:['’]?s| if| happens(?! is)| about)"
    rf"|(?:{_WH})(?: (?!happens)\w+)? (?:{_AUXILIARY}) (?:i|we|you|it|this|that|the|there)"
    rf"|(?:how|what) (?:{_AUXILIARY})"
    rf"|(?!do |don|have )(?:{_AUXILIARY}) (?:i|we|you|it|this|that|the|there)|do (?:i|we|you)"
    r"|por qu[eé]|cómo|qué|cuál|pourquoi|warum|wieso|weshalb|почему|зачем)\b"
    r"|なぜ(?!なら)|何故(?!なら)|なんで(?![もす、])|どうして(?!も)|为什么|為什麼|왜(?!냐)"
    r"|(?:です|ます|の|でしょう|ません)か(?![らもど])|(?:かな|っけ|吗|呢)(?:[。\s]|$)",
    re.IGNORECASE,
)
_WANTS_TO_KNOW = re.compile(
    r"\b(?:explain|wonder|curious|confus"
    r"|(?:\w+n['’]?t|not) (?:\w+ )?(?:understand|get|see|follow|sure)"
    r"|(?:tell|show|walk) me|help me understand|expl[ií]c|expliq|erklär|no entiendo|объясни"
    r"|(?<!that's )(?<!that’s )(?<!thats )(?<!is )why\b|por ?qué|por que|pourquoi|warum|wieso)"
    rf"|教えて|説明して|理由|[分わ]か(?:らな|りません)|解释|{_WH_UNSPACED}",
    re.IGNORECASE,
)

# An ASCII mark ends a question only where a sentence can end, unlike `id = ?` or `user?.name`.
_QUESTION_END = re.compile(
    r"[？؟]+|か。|(?<![=(,<>\s])\s?\?+(?=\s*$|\s+(?![a-z])|[^\x00-\x7f]"
    rf"|\s+(?:and|or|y|why|what|how|which|(?:{_AUXILIARY}) {_SUBJECT})\b)"
)
_SENTENCE_END = re.compile(r"[。！？؟\n]|[.!?:]\s")
_FIRST_QUESTION = re.compile(
    rf"¿|(?:^|, )\s*(?:\w+ )?(?:which|who|{_WH_ELSEWHERE})\b(?<! was)"
    rf"|(?:^|, )\s*(?:when |where )?(?:{_AUXILIARY})\b"
    r"|\b(?:what|why|how|ماذا|ما|كيف|كم|أي|هل)\b|क्या|कौन|कितन|कैसे",
    re.IGNORECASE,
)
# With no comma to mark it, a second question must be shaped like one, and not like a clause.
_SECOND_QUESTION = re.compile(
    r"[,;—–]\s*(?:and|but|y|e|et|und|и|και)\s+(?:then |if so,? |also |\w{2,4} )?"
    rf"(?:what|why|how|which|who|(?:when|where)(?= (?:{_AUXILIARY})\b|\W*$)"
    rf"|{_WH_ELSEWHERE})\b(?<! was)"
    rf"|[,;—–]\s*(?:and|but) (?:{_AUXILIARY}) {_SUBJECT}\b"
    rf"|\sand (?:why|how (?:many|much|long|often)|(?:what|which)(?: \w+){{0,2}} (?:{_AUXILIARY})"
    rf"|what happens|(?:how|when|where|who) (?:{_AUXILIARY}))\b"
    r"|\sy (?:por qué|qué|cómo|cuál(?:es)?|cuándo|dónde|cuánt[oa]s?)\b"
    r"|\s(?:und warum|et pourquoi|e perché|e por qu[eê]|и почему|και γιατί)\b"
    r"|\sو(?:لماذا|كيف|ماذا|كم)|\sऔर (?:क्यों|कैसे|क्या)",
    re.IGNORECASE,
)
# "Some times" and "however many" are built on the same words as questions are.
_INDEFINITE = re.compile(
    r"(?:何\w?|どれ|どちら|どこ)か(?![、，]|\W*$)|(?:何|どの|どんな)[^、，]{0,20}?[てで]も"
)
_TWO_UNSPACED = re.compile(
    rf"(?:{_WH_UNSPACED}|ますか|ですか)[^、，,]*(?:[、，,]|[고며] ).*?(?:{_WH_UNSPACED}|理由は)"
)
_CLAUSE_BREAK = re.compile(
    r"[;；،、，（(—–]|,(?!\d)|\s-{1,2}\s|[a-z]{2}\. [A-Z][a-z]|。.|ので|ため(?![のに])|因为|때문에"
    r"|\b(?:because|since (?:it|the|they|a|no)|so (?:that|it|the|they)|porque|ya que|puesto que"
    r"|parce que|weil|потому что)\b",
    re.IGNORECASE,
)


def without_code(text: str) -> str:
    return _CODE.sub("X", text)


def is_question(text: str) -> bool:
    return bool(_ASKS.search(without_code(text).strip()))


def asks_something(text: str) -> bool:
    """A question, or a request for an explanation that is not phrased as one."""
    return is_question(text) or bool(_WANTS_TO_KNOW.search(without_code(text)))


def is_two_questions(stem: str) -> bool:
    prose = _QUOTED.sub("X", without_code(stem))
    if len(_QUESTION_END.findall(prose)) > 1 or prose.count("¿") > 1:
        return True
    for sentence in _SENTENCE_END.split(prose):
        first = _FIRST_QUESTION.search(sentence)
        if first and _SECOND_QUESTION.search(sentence, first.end()):
            return True
        if _TWO_UNSPACED.search(_INDEFINITE.sub("", sentence)):
            return True
    return False


def has_second_clause(option: str) -> bool:
    # `f(x)` and `1,000` outside a code span are still not punctuation.
    prose = re.sub(r"(?<=[A-Za-z0-9_])\([^()]*\)", "", without_code(option))
    return bool(_CLAUSE_BREAK.search(prose))


def word_count(text: str) -> float:
    """Words, or their equal in reading time where a script has no spaces."""
    total = 0.0
    for script, per_word in _UNSPACED:
        text, characters = script.subn(" ", text)
        total += characters / per_word
    return total + sum(any(letter.isalnum() for letter in word) for word in text.split())


def length(text: str) -> int:
    """How long text looks: a wide character takes two cells, and a backtick none."""
    return sum(
        1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text if letter != "`"
    )


def similarity(first: str, second: str) -> float:
    """The overlap of character trigrams, from 0 to 1, which needs no word boundaries."""
    ours, theirs = trigrams(first), trigrams(second)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def trigrams(text: str) -> set[str]:
    letters = "".join(letter for letter in text.casefold() if letter.isalnum())
    return {letters[start : start + 3] for start in range(max(len(letters) - 2, 1))}
