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
    r"[？؟]+|か。|(?<![=(,<>\s?])\s?\?+(?=\s*$|\s+(?![a-z\[\s])|[^\x00-\x7f]"
    rf"|\s+(?:and|or|y|why|what|how|which|(?:{_AUXILIARY}) {_SUBJECT})\b)"
)
_SENTENCE_END = re.compile(r"[。！？؟\n]|[.!?:]\s")
_DEMANDS_A_REASON = re.compile(
    r"\s*(?:(?:briefly |please )?"
    r"(?:explain|justify|expli(?:ca|quez?)|justifi(?:ca|que|ez)|erkläre|begründe|объясни(?:те)?)"
    r"(?:,? (?:why|how|your|briefly|por qu[eéê]|tu|pourquoi|warum|почему)\b|\.?$)"
    r"|(?:その)?理由[もを].{0,12}(?:ください|なさい)|请(?:解释|说明))",
    re.IGNORECASE,
)
_AND = "and|but|y|e|et|und|и|και"
_QUESTION_OPENS = re.compile(
    r"¿(?:\w{1,5} (?=qué|cu[aá]))?\w*|(?:^|(?<! if so), ) ?"
    rf"(?:(?:(?!(?:{_AND}) )\w+ )?(?:what|why|how|which|who|{_WH_ELSEWHERE})\b(?<! was)"
    rf"|(?:when |where )?(?:{_AUXILIARY})\b|(?:que|qu['’]\w+|combien)\b)",
    re.IGNORECASE,
)
_QUESTION_WORD = re.compile(
    r"\b(?:what|why|how|qué|cómo|cuánt[oa]s?|ماذا|ما|كيف|كم|أي|هل)\b|क्या|कौन|कितन|कैसे",
    re.IGNORECASE,
)
_SECOND_AFTER_COMMA = re.compile(
    rf"[,;—–]\s*(?:{_AND})\s+(?:then |if so,? |also |\w{{2,4}} )?"
    rf"(?:what|why|how|which|who|(?:when|where)(?= (?:{_AUXILIARY})\b|\W*$)"
    rf"|{_WH_ELSEWHERE})\b(?<! was)"
    rf"|[,;—–]\s*(?:and|but) (?:{_AUXILIARY}) {_SUBJECT}\b",
    re.IGNORECASE,
)
# With no comma to mark it, a second question must be shaped like one, and not like a clause.
_SECOND_WITHOUT_COMMA = re.compile(
    rf"\sand (?:why|how (?:many|much|long|often)|(?:what|which)(?: \w+){{0,2}} (?:{_AUXILIARY})"
    rf"|what happens|(?:how|when|where|who) (?:{_AUXILIARY})|(?:in|at|for) (?:what|how))\b"
    r"|\sy (?:(?:por|para|en|a|de|con) )?(?:qué|cómo|cuál(?:es)?|cuándo|dónde|cuánt[oa]s?)\b"
    r"|\s(?:und warum|et (?:pourquoi|combien)|e perché|e por qu[eê]|и почему|και γιατί)\b"
    r"|\sو(?:لماذا|كيف|ماذا|كم)|\sऔर (?:क्यों|कैसे|क्या)",
    re.IGNORECASE,
)
# "And is a follower" may only go on with a clause, so the first question must have none open.
_SECOND_YES_OR_NO = re.compile(
    r"(?:(?:(?!\b(?:if|when|while|after|once|that|which|who)\b)[^,]){1,80},"
    r"|(?: many \w+)? (?:does|do|did)(?: [^\s,]+){2,4})"
    rf" and (?!ha)(?:{_AUXILIARY}) (?:{_SUBJECT}|an?|any)\b",
    re.IGNORECASE,
)

_WH_JAPANESE = (
    "なぜ|何故|どうして|どう[ないすや変]|どの|どんな|どちら|どれ|どこ|いく[つら]"
    "|何(?![度らで十百千万])"
)
_WH_CHINESE = "什[么麼]|为何|怎[么麼]|如何|哪(?!怕)|多少"
_WH_KOREAN = "왜|어떻게|무엇"
# "Some", "every", "no matter which" and reported questions use the same words as questions do.
_NOT_ASKED = re.compile(
    r"(?:何\w?|どれ|どちら|どこ|いく[つら])か(?![、，]|\W*$)"
    rf"|(?:{_WH_JAPANESE})(?:[^、，がをは]{{0,12}}?も"
    r"|[^、，]{0,30}?(?:[てで]も|か[をにがはでのもと\u4e00-\u9fff]))"
    rf"|(?:{_WH_CHINESE})[^，,]{{0,12}}?[都也]|(?:[无無不][论論]|不管)[^，,]{{0,40}}"
    r"|(?:如果|没|知道|检查|记录|显示|统计|判断|决定|取决于)"
    rf"[^，,]{{0,20}}?(?:{_WH_CHINESE})(?![，,]|$)"
)
# The first clause must end as one of a pair does, and not on "when", "after" or "if".
_TWO_UNSPACED = re.compile(
    rf"(?:(?:{_WH_JAPANESE})[^、，,]{{0,60}}(?:(?<!と)き|[ぎしちみびりれえけせてか]|(?<!の)で)"
    rf"|[まで]すか)[、，,].{{0,100}}(?:{_WH_JAPANESE}|理由は)"
    r"|[まで]すか[、，,] ?(?:また(?!は)|そして)"
    rf"|(?:{_WH_CHINESE})[^、，,]{{0,60}}(?<![时時后後前话話])[、，,].{{0,100}}(?:{_WH_CHINESE})"
    rf"|(?:{_WH_KOREAN})[^,]{{0,60}}(?:[고며],?|[요까],) .{{0,100}}(?:{_WH_KOREAN})"
)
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
    prose = _QUOTED.sub("X", _prose(stem))
    ends = list(_QUESTION_END.finditer(prose))
    if len(ends) > 1 or prose.count("¿") > 1:
        return True
    if ends and _DEMANDS_A_REASON.match(prose, ends[0].end()):
        return True
    # Only the sentence that asks is read: the others set the case, whatever words they use.
    asked = prose[: ends[0].end()] if ends else prose
    sentence = _SENTENCE_END.split(asked.rstrip("?？؟.。: \n"))[-1].strip()
    return _joins_two(sentence) or bool(_TWO_UNSPACED.search(_NOT_ASKED.sub("X", sentence)))


def _prose(text: str) -> str:
    return _GREEK_MARK.sub(r"\1?", without_code(text)).strip()


def _joins_two(sentence: str) -> bool:
    # Conditions come before the question, so the last clause that opens like one is the question.
    openings = list(_QUESTION_OPENS.finditer(sentence))
    first = openings[-1] if openings else _QUESTION_WORD.search(sentence)
    if not first:
        return False
    rest = sentence[first.end() :]
    if _SECOND_AFTER_COMMA.search(rest) or _SECOND_YES_OR_NO.match(rest):
        return True
    # In "which log shows what ran and how long it took", the "and" joins two reported questions.
    second = _SECOND_WITHOUT_COMMA.search(rest)
    return second is not None and not _QUESTION_WORD.search(rest, 0, second.start())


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
