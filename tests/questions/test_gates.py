import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grask_core.questions import gates, language
from grask_core.types import Question
from tests.support.places import PUBLIC_DATA, needs_public_data

STEM = "A row is locked by another transaction. What does a plain `SELECT` do?"
OPTIONS = ("Returns the old row", "Waits for the commit", "Skips that row", "Raises an error")


def question(stem=STEM, options=OPTIONS, key=0, explanation="Readers see a snapshot."):
    return Question(stem, tuple(options), key, explanation)


def with_option(text):
    return question(options=(*OPTIONS[:3], text))


def test_a_plain_question_passes_every_gate():
    assert gates.defects(question()) == gates.giveaways(question()) == []


@pytest.mark.parametrize(
    "stem",
    [
        "What does it return? And how would you notice?",
        "What does it return? why?",
        "If the lock is lost, which write wins, and why?",
        "what is returned? is the lock released?",
        "¿Qué devuelve la función? ¿Por qué?",
        "何が返りますか？それはなぜですか？",
        "何が返りますか?なぜですか?",
        "何が返りますか。理由は何ですか。",
        "Que renvoie la fonction ? Pourquoi ?",
        "ماذا تعيد الدالة؟ ولماذا؟",
        "The user's job fails. What is logged? What is the workers' state?",
        "Τι επιστρέφει το `f()`; Γιατί;",
    ],
)
def test_two_questions_in_one_are_never_kept(stem):
    assert gates.defects(question(stem)) == ["it asks two questions; ask exactly one"]


@pytest.mark.parametrize(
    "stem",
    [
        "What does `WHERE id = ?` do with a null?",
        "The query is WHERE id = ? AND kind = ? with two nulls. What is returned?",
        "What does user?.name give when user is null?",
        "Given `a ? b : c`, and `x ?? y`, which is evaluated first?",
        "What does the ? operator do here?",
        'The dialog says "Are you sure?" and blocks. Which thread waits?',
        "```sql\nSELECT ?, ?\n```\nHow many values are bound?",
        "`WHERE id = ?` に null を渡すと、何が返りますか？",
        "The CLI prints 'Continue? [y/N]' with stdin closed. What is the exit code?",
        "The CLI prints ‘Don’t save? Press Y’ and waits. What is the exit code?",
        "The CLI prints Continue? [y/N] with stdin closed. What is the exit code?",
    ],
)
def test_one_question_is_not_mistaken_for_two(stem):
    assert gates.defects(question(stem)) == []


@pytest.mark.parametrize(
    "option",
    [
        "All of the above",
        "None of the above.",
        "none of these",
        "Neither of the other options",
        "Both A and C",
        "A and B are correct",
        "Same as option B",
        "B) Waits for ever",
        "Todas las anteriores",
        "Ninguna de las anteriores",
        "Tanto A como B",
        "La opción C",
        "上記すべて",
        "上記のいずれでもない",
        "ＡとＢの両方",
        "選択肢Aと同じ",
        "以上都不对",
        "Всё вышеперечисленное",
        "Aucune des réponses ci-dessus",
        "Keine der oben genannten",
        "위의 모두",
        "None of the listed",
        "All of the options above",
        "All of the answers above",
        "None of the options listed",
        "以上所有",
        "A and B only",
        "Only A and C",
        "Same as option 2",
        "Same as answer B",
    ],
)
def test_an_option_about_the_other_options_is_never_kept(option):
    assert gates.defects(with_option(option))


@pytest.mark.parametrize(
    "option",
    [
        "None of these rows is locked",
        "All of the rows",
        "Transactions A and B both commit",
        "Thread A blocks",
        "`None`",
        "`a` and `b`",
        "All options passed to it are lost",
        "The answer a server caches",
        "Ninguna fila",
        "Todas las filas anteriores al corte",
        "すべての行が返る",
        "3件以上すべて削除される",
        "All of the options listed in the file",
        "Aucune réponse",
        "Keine Antworten",
        "Ninguna de las respuestas llega",
        "上述所有行被删除",
        "Only A and AAAA",
        "Only thread A",
    ],
)
def test_an_option_that_only_sounds_like_one_is_kept(option):
    assert gates.defects(with_option(option)) == []


@pytest.mark.parametrize(
    "explanation",
    [
        "Option A is right: readers see a snapshot.",
        "Option 2 confuses readers with writers.",
        "Answer A confuses readers with writers.",
        "Unlike answer B, it reads a snapshot.",
        "So answers A and C are wrong.",
        "The answer is A, because readers see a snapshot.",
        "The correct option is (C).",
        "正解はBです",
        "答案是C。",
        "La respuesta correcta es la B.",
    ],
)
def test_an_explanation_may_not_name_a_letter_that_the_shuffle_will_move(explanation):
    assert "by letter" in gates.defects(question(explanation=explanation))[0]


@pytest.mark.parametrize(
    "text",
    [
        "The DNS server answers A queries with a TTL of 60 s.",
        "Both servers answer A and AAAA queries.",
        "DHCP option 3 names the router.",
        "The answer is a snapshot.",
        "The answer is A records only.",
        "The answer is 3, because each retry counts.",
        "The locale option is C.",
        "正解はBツリーです。",
    ],
)
def test_a_letter_or_number_from_the_subject_names_no_option(text):
    assert gates.defects(question(f"{text} What is cached?")) == []
    assert gates.defects(question(explanation=text)) == []


@pytest.mark.parametrize("stem", ["Which DHCP option is read?", "It sends option 3. What is read?"])
def test_numbered_options_may_be_the_subject(stem):
    assert gates.defects(question(stem, ("Option 1", "Option 3", "Option 6"))) == []


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        (question(options=OPTIONS[:2]), "2 or 3 distractors"),
        (question(options=(*OPTIONS, "Hangs")), "2 or 3 distractors"),
        (with_option(""), "2 or 3 distractors"),
        (with_option("returns  the OLD row."), "two options are the same"),
        (question(explanation=""), "explanation is missing"),
        (question(stem=""), "question is missing"),
    ],
)
def test_a_question_that_cannot_be_graded_is_never_kept(draft, reason):
    assert reason in gates.defects(draft)[0]


def test_code_that_differs_only_in_case_or_spacing_is_two_options():
    assert gates.defects(question(options=("`a b`", "`a  b`", "`ab`"))) == []
    assert gates.defects(question(options=("`True`", "`true`", "`TRUE`"))) == []


@pytest.mark.parametrize(
    "pair",
    [
        ("readme.md", "README.md"),
        ("Only readme.md", "Only README.md"),
        ("1 MB", "1 Mb"),
    ],
)
def test_case_tells_names_and_units_apart_without_backticks(pair):
    assert gates.defects(question(options=(*pair, "Nothing"))) == []
    assert "the same" in gates.defects(question(options=(*pair, f"{pair[0]}.")))[0]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (("Returns the row as last committed before it", *OPTIONS[1:]), "clearly longer"),
        (("更新前のコミット済みの行をそのまま返す", "待機する", "行を飛ばす"), "clearly longer"),
        (("Reads, then returns", *OPTIONS[1:]), "second clause"),
        (("Waits since it is held", *OPTIONS[1:]), "second clause"),
        (("It waits. Rows lock", *OPTIONS[1:]), "second clause"),
        (("Espera ya que hay uno", *OPTIONS[1:]), "second clause"),
        (("古いので返す", "待機してから返す", "行を飛ばす"), "second clause"),
        (("読んで、返す", "待機してから返す", "行を飛ばす"), "second clause"),
    ],
)
def test_a_right_answer_that_stands_out_is_a_giveaway_and_no_defect(options, reason):
    assert gates.defects(question(options=options)) == []
    assert [reason in tell for tell in gates.giveaways(question(options=options))] == [True]


@pytest.mark.parametrize("key", ["Returns `(a, b)` now", "Returns 1,000 rows", "Calls f(x) again"])
def test_punctuation_in_code_or_a_number_is_no_second_clause(key):
    assert not gates.answer_alone_has_second_clause(question(options=(key, *OPTIONS[1:])))


@pytest.mark.parametrize(("key", "extreme"), [(1, "longest"), (2, "shortest")])
def test_a_longest_or_shortest_right_answer_is_fine_until_it_is_a_habit(key, extreme):
    draft = question(key=key)
    assert gates.giveaways(draft, [draft, *[question()] * 7]) == []
    assert extreme in gates.giveaways(draft, [draft, draft, *[question()] * 6])[0]
    assert gates.giveaways(question(), [draft] * 8) == []


@pytest.mark.parametrize(("unit", "fits", "too_many"), [("word ", 70, 91), ("処理", 80, 105)])
def test_the_word_limit_holds_with_and_without_spaces(unit, fits, too_many):
    assert gates.giveaways(question(unit * fits + "?")) == []
    assert "90 words" in gates.giveaways(question(unit * too_many + "?"))[0]


def test_a_question_that_masking_has_cut_into_is_rewritten():
    cut = question('The file sets `password = "[masked]"`. What does a reader get?')
    assert gates.defects(cut) == []
    assert [reason for reason in gates.giveaways(cut) if "[masked]" in reason]


def test_a_near_repeat_is_sent_back_and_a_new_case_is_not():
    reworded = question(STEM.replace("What does", "So what will"), ("One", "Two", "Three"))
    reshuffled = question("Guess what a reader gets?", OPTIONS[::-1], key=3)
    new_case = question("Two sessions `UPDATE` one row. What does the second do?", key=1)
    assert "repeats" in gates.defects(reworded, [question()])[0]
    assert "repeats" in gates.defects(reshuffled, [question()])[0]
    assert gates.defects(new_case, [question()]) == []


RETRY = "A client retries a POST twice with the same key. How many charges are made?"
CHARGES = ("1 charge", "0 charges", "2 charges", "3 charges")


@pytest.mark.parametrize(
    ("stem", "options", "repeats"),
    [
        (RETRY, ("Two", "Four", "Six"), True),
        (
            "How many charges result when a POST is retried twice with the same key?",
            (*CHARGES[:3], "4 charges"),
            True,
        ),
        (RETRY.replace("are made", "result"), ("One charge", *CHARGES[1:]), True),
        ("Two workers take one job under a lock. How many charges are made?", CHARGES, False),
        (f"{RETRY[:-1]} in the end?", ("Two", "Four", "Six"), True),
    ],
)
def test_a_repeat_is_told_by_its_stem_and_answer_together(stem, options, repeats):
    assert bool(gates.defects(question(stem, options), [question(RETRY, CHARGES)])) == repeats


@given(st.text(st.characters(exclude_characters="`\n"), max_size=40))
def test_nothing_inside_a_code_span_changes_the_verdict(code):
    stem = f"The code runs `{code}` twice. What is returned?"
    assert gates.defects(question(stem, (f"It is `{code}x`", *OPTIONS[1:]))) == []


@given(st.text(), st.lists(st.text(), min_size=1, max_size=5), st.text())
def test_whatever_passes_can_be_graded(stem, options, explanation):
    draft = question(stem, options, 0, explanation)
    if not gates.defects(draft):
        assert len(set(options)) == len(options) in (3, 4)
        assert all([stem, explanation, *options])
        assert all(isinstance(tell, str) for tell in gates.giveaways(draft))


@given(st.permutations(range(4)), st.lists(st.text(min_size=1), min_size=4, max_size=4))
def test_the_shuffle_changes_no_tell(order, options):
    moved = question(options=[options[i] for i in order], key=order.index(0))
    assert gates.giveaways(moved) == gates.giveaways(question(options=options))


@pytest.mark.parametrize(
    ("quote", "is_question", "asks"),
    [
        ("why is the key outside the loop", True, True),
        ("ok but how does that not deadlock", True, True),
        ("so it retries for ever, right?", True, True),
        ("¿por qué hace falta el índice", True, True),
        ("por que hace falta el índice", True, True),
        ("なんでロックが必要なの", True, True),
        ("これはロックが必要ですか", True, True),
        ("Γιατί χρεώνει δύο φορές;", True, True),
        ("Γιατί χρεώνει δύο φορές το API\u037e", True, True),
        ("το κλείδωμα θέτει x = 1;", False, False),
        ("it waits 5 μs; then it takes the lock", False, False),
        ("i don't get the need for the lock", False, True),
        ("explain the lock", False, True),
        ("ロックが必要な理由を教えて", False, True),
        ("that's why the lock is safe", False, False),
        ("what this does is take a lock", False, False),
        ("so WHERE id = ? escapes it for us", False, False),
        ("so `a?.b` throws on null", False, False),
        ("do it with a lock", False, False),
        ("el índice hace que sea única porque la ordena", False, False),
        ("ロックがあるから安全ですから", False, False),
    ],
)
def test_a_question_is_told_from_a_statement(quote, is_question, asks):
    assert (language.is_question(quote), language.asks_something(quote)) == (is_question, asks)


@pytest.mark.parametrize(
    "account",
    [
        "what happens is the lock makes it atomic",
        "Entiendo por qué: el lock lo hace atómico",
        "これは冪等なんで、二重課金は起きない",
    ],
)
def test_an_account_that_holds_a_question_word_keeps_its_rank(account):
    assert not language.is_question(account)


def flagged_share(name):
    lines = (PUBLIC_DATA / "questions" / name / "questions.jsonl").read_text("utf-8").splitlines()
    questions = [
        question(q["stem"], q["options"], q["correct_idx"]) for q in map(json.loads, lines)
    ]
    flagged = [
        gates.answer_is_clearly_longest(p) or gates.answer_alone_has_second_clause(p)
        for p in questions
    ]
    return sum(flagged) / len(flagged)


@needs_public_data
def test_the_free_pass_gates_tell_people_from_a_model():
    assert flagged_share("rust-book") <= 0.10
    assert flagged_share("javascript-questions") <= 0.10
    assert flagged_share("ai-engineering") >= 0.80
