"""What code can decide about a question. Each reason is written to be sent back to the model.

A question with a defect is never kept. A giveaway is a lesser fault, which hints at the right
answer or makes the question hard to read. The model is asked to rewrite it, but the best such
question is kept when the attempts run out.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from grask_core import limits
from grask_core.privacy.masking.secrets import MASK
from grask_core.questions import language
from grask_core.text import fold
from grask_core.types import Question

# "All of the above" and "none of the above", in their usual wordings.
_ABOUT_THE_OTHERS = re.compile(
    r"\b(?:all|none|both|neither|either|any) (?:of )?(?:the )?"
    r"(?:above|(?:above |other |these |previous )?(?:options|answers|choices)"
    r"(?: (?:above|below|listed|given|shown|here)){0,2}(?=\W*$| (?:are|is) ))"
    r"|^\W*(?:all|none|both|neither) of (?:these|those|them|the others|the listed)"
    r"(?: (?:are|is) (?:correct|true|right))?\W*$"
    r"|\b(?:tod[ao]s|ninguna|nenhuma) (?:de |das )?(?:l?[ao]s )?anteriores"
    r"|\b(?:toutes|aucune|alle|keine|tutte|nessuna|вс[её]|ничего)\b.{0,20}"
    r"(?:ci-dessus|genannten|precedenti|перечисленн)"
    r"|(?:上記|^以上)の?(?:すべて|全て|いずれ|どれ|都|皆|均|所有)|위의? ?모두",
    re.IGNORECASE,
)
# "Answer" is also a verb, as in "servers answer A queries", and counts only where it is a noun.
_OPTION_WORD = (
    r"options?|choices?|opci[oó]n(?:es)?|respuestas?|réponses?|antwort|вариант"
    r"|answer(?! a\b)|(?:(?<!\w )|(?<=\bas ))answer|answers?(?= \S{1,3} (?:is|and [A-E])\b)"
)
_THE_ANSWER_IS = (
    r"(?:answer|(?:correct|right) (?:option|choice)|respuesta|resposta|réponse|antwort)"
    r"(?: corre[ct]+[ae])?(?::| is| es| est| ist| é)(?: la| a)?"
)
_NAMED_OPTION = re.compile(
    rf"\b(?i:{_OPTION_WORD})\s+(?:\(?[A-EА-Г]\b(?![-+#]| records?\b)|\(?[a-e]\)|[b-d]\b)"
    rf"|\b(?i:{_THE_ANSWER_IS}) \(?[A-E](?:[,.;:)](?!\w)|$| (?:because|since|porque|car|weil)\b)"
    r"|(?:正解|答え|答案)[は是为為:] ?[A-E](?:です|[。、,.](?![A-Za-z])|$)"
    r"|(?:選択肢|选项|選項|보기) ?[A-Ea-e](?![A-Za-z0-9])"
    r"|\b(?i:same as [A-E]\W*$"
    r"|(?:first|second|third|fourth|last) (?:answer|choice|option) is (?:right|correct|wrong))"
)
_NUMBERED_OPTION = re.compile(
    r"\b(?i:options?|choices?|opci[oó]n|вариант) [1-5](?!\w|\.\w)"
    r"|(?:選択肢|选项|選項|보기) ?[1-5](?![A-Za-z0-9])"
)
_PROTOCOL_OPTION = re.compile(r"[A-Z]{2}(?:v\d)? [Oo]ption")
_LETTER = r"\(?[A-EА-Г]\)?"
_ONLY_LETTERS = re.compile(
    rf"(?:(?:both|neither|either|ambas|ambos|tanto|ni|sowohl|и|only|s[oó]lo)\s+)?"
    rf"(?:la )?{_LETTER}"
    rf"(?:\s*(?:,|&|、|and|or|nor|y|o|ni|como|et|und|и"
    rf"|と|や|および|和|与|과|와)\s*(?:la )?{_LETTER})+"
    r"\s*(?:(?:are|is|son) (?:both )?(?:correct\w*|true|right)|only"
    r"|の両方\w*|のみ|だけ|が正しい|都\w*|모두)?\W*",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"\(?[A-Ea-e][).:]\s|\([A-Ea-e]\)")
_NAME_OR_NUMBER = re.compile(r"[\d_/]|\.\w")


def defects(question: Question, asked_before: Sequence[Question] = ()) -> list[str]:
    found = _missing_parts(question)
    if found:
        return found
    options = [_plain(option) for option in question.options]
    if len({_identity(option) for option in question.options}) < len(options):
        masked = " once anything shaped like a secret is masked" * (
            MASK in "".join(question.options)
        )
        found.append(f"two options are the same{masked}")
    if language.is_two_questions(question.stem):
        found.append("it asks two questions; ask exactly one")
    if any(_ABOUT_THE_OTHERS.search(option) for option in options):
        found.append("an option says all or none of the others; each must make its own claim")
    if any(_ONLY_LETTERS.fullmatch(option) or _LABELLED.match(option) for option in options) or any(
        names_an_option(text, question.stem)
        for text in (question.stem, question.explanation, *question.options)
    ):
        found.append("it names an option by letter or position, but options are shuffled")
    if any(_repeats(question, earlier) for earlier in asked_before):
        found.append("it nearly repeats an earlier question; set a new case with new options")
    return found


def giveaways(question: Question, recent: Sequence[Question] = ()) -> list[str]:
    """`recent` holds the questions written last, to see if the right answer is often longest."""
    found = []
    if answer_is_clearly_longest(question):
        found.append("the answer is clearly longer than every distractor")
    if answer_alone_has_second_clause(question):
        found.append("only the answer has a second clause")
    extreme = answer_extreme(question)
    if (
        extreme
        and sum(answer_extreme(other) == extreme for other in recent) >= limits.EXTREME_ANSWERS
    ):
        found.append(
            f"the answer is the {extreme} option, as too many have been; make it mid-length"
        )
    if word_total(question) > limits.QUESTION_WORDS:
        found.append(f"question and options come to over {limits.QUESTION_WORDS} words")
    if any(MASK in text for text in (question.stem, *question.options)):
        found.append(f"a value in it was hidden as {MASK}; show no literal password or token")
    return found


def answer_is_clearly_longest(question: Question) -> bool:
    right, others = _lengths(question)
    return (
        right > max(others) * limits.LONG_ANSWER_RATIO
        and right >= max(others) + limits.LONG_ANSWER_MARGIN
    )


def answer_alone_has_second_clause(question: Question) -> bool:
    having = [i for i, option in enumerate(question.options) if language.has_second_clause(option)]
    return having == [question.right_index]


def answer_extreme(question: Question) -> str | None:
    right, others = _lengths(question)
    if right > max(others):
        return "longest"
    return "shortest" if right < min(others) else None


def word_total(question: Question) -> float:
    return language.word_count(" ".join((question.stem, *question.options)))


def names_an_option(text: str, stem: str = "") -> bool:
    """A number is no position where it belongs to the case, as DHCP's option 3 does."""
    text, stem = _plain(text), _plain(stem)
    of_the_case = _NUMBERED_OPTION.search(stem) or _PROTOCOL_OPTION.search(f"{stem} {text}")
    return bool(_NAMED_OPTION.search(text) or (_NUMBERED_OPTION.search(text) and not of_the_case))


def _missing_parts(question: Question) -> list[str]:
    fewest, most = limits.DISTRACTORS
    parts = {
        "question": question.stem,
        "answer": question.options[question.right_index],
        "explanation": question.explanation,
    }
    found = [f"the {name} is missing" for name, text in parts.items() if not text]
    if not fewest <= len(question.options) - 1 <= most or not all(question.options):
        found.append(f"it needs {fewest} or {most} distractors, each a string")
    if any(len(text) >= limits.FIELD_CHARS for text in (*parts.values(), *question.options)):
        found.append("it is far too long")
    return found


def _lengths(question: Question) -> tuple[int, list[int]]:
    lengths = [language.length(option) for option in question.options]
    return lengths.pop(question.right_index), lengths


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", language.without_code(text)).strip()


def _identity(option: str) -> str:
    # `None` and `none` are different answers, so case and spacing count where there is code.
    text = option.strip().rstrip(".。")
    if "`" in text:
        return text.replace("`", "")
    # Case also counts in a file name or a unit: README.md, 1 Mb.
    return " ".join(text.split()) if _NAME_OR_NUMBER.search(text) else fold(text)


def _repeats(question: Question, earlier: Question) -> bool:
    """The same question reworded a little, or reworded more and with the same answer."""
    alike = language.similarity(question.stem, earlier.stem)
    answer = question.options[question.right_index]
    if _identity(answer) != _identity(earlier.options[earlier.right_index]):
        return alike >= limits.REPEAT_SIMILARITY
    # Bare results such as 0, 1, 2 and 3 can serve quite different questions.
    is_bare = language.word_count(answer) <= limits.BARE_ANSWER_WORDS
    same_options = set(map(_identity, question.options)) == set(map(_identity, earlier.options))
    return alike >= limits.SAME_ANSWER_SIMILARITY or (same_options and not is_bare)
