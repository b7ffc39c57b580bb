"""What the gates need to know about prose, in any script. Code is never read as prose."""

from __future__ import annotations

import re
import unicodedata

from grask_core.text import blocks, code_spans

_QUOTED = re.compile(
    r'"[^"\n]{0,200}"|“[^”\n]{0,200}”|[「『][^」』\n]{0,200}[」』]|«[^»\n]{0,200}»'
    r"|(?<![A-Za-z0-9])['‘][^\n]{1,200}?['’](?![A-Za-z0-9])"
)
# Greek asks with a semicolon, which counts after Greek words but not after a statement of code.
_GREEK_MARK = re.compile(r"([ά-ώ]{2}[^.;=(){}\n]{0,40})[;\u037e](?!\S)", re.IGNORECASE)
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

# An ASCII `?` ends a question only where a sentence can end, unlike `id = ?` or `user?.name`.
_QUESTION_END = re.compile(
    r"[？؟]+|か。|(?<![=(,<>\s?])\s?\?+(?=\s*$|\s+(?![a-z\[\s])|[^\x00-\x7f]"
    rf"|\s+(?:and|or|y|why|what|how|which|(?:{_AUXILIARY}) {_SUBJECT})\b)"
)
_AND_WHY = re.compile(r", and (?:why|how|what|which)\b[^.,?]{0,200}\?")
_CLAUSE_BREAK = re.compile(
    r"[;；،、，（(—–]|,(?!\d)|\s-{1,2}\s|[a-z]{2}\. [A-Z][a-z]|。.|ので|ため(?![のに])|因为|때문에"
    r"|\b(?:because|since (?:it|the|they|a|no)|so (?:that|it|the|they)|porque|ya que|puesto que"
    r"|parce que|weil|потому что)\b",
    re.IGNORECASE,
)


def without_code(text: str) -> str:
    parts = (["X"] if is_code else map(_without_spans, lines) for is_code, lines in blocks(text))
    return "\n".join(line for part in parts for line in part)


def _without_spans(line: str) -> str:
    for start, end, _ in reversed(code_spans(line)):
        line = f"{line[:start]}X{line[end:]}"
    return line


def is_question(text: str) -> bool:
    return bool(_ASKS.search(_prose(text)))


def asks_something(text: str) -> bool:
    """A question, or a request for an explanation that is not phrased as one."""
    return is_question(text) or bool(_WANTS_TO_KNOW.search(without_code(text)))


def is_two_questions(stem: str) -> bool:
    """Whether it has two question marks outside code and quotations, or ends in ", and why?"."""
    prose = _QUOTED.sub("X", _prose(stem))
    return len(_QUESTION_END.findall(prose)) > 1 or bool(_AND_WHY.search(prose))


def _prose(text: str) -> str:
    return _GREEK_MARK.sub(r"\1?", without_code(text)).strip()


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
