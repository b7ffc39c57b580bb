"""The figures. Each counts only the trials that have the replies it needs."""

from collections import Counter
from statistics import median

from grask_core.questions import gates, language


def figures(trials):
    firsts = [trial for trial in trials if trial.outcome and not trial.work.angle]
    served = [trial for trial in trials if trial.served]
    planted = [
        t for t in firsts if t.case.kind == "planted" and (not t.served or "aim" in t.judgements)
    ]
    quiet = [t for t in firsts if t.case.kind in ("routine", "understood")]
    judged = [t for t in served if "quality" in t.judgements]
    checked = [t for t in served if "truth" in t.judgements]
    with_code = [t for t in firsts if t.case.repository]
    assessed = [t for t in checked if "quality" in t.judgements]
    guessed = [t for t in served if "guess" in t.judgements]
    verdicts = Counter(t.outcome.verdict for t in firsts)
    follow_ups = [t for t in trials if t.outcome and t.work.angle]
    written = [t for t in trials if t.outcome and t.work.drafts]
    words = [gates.word_total(t.work.question) for t in served]
    return {
        "sessions by verdict": ", ".join(
            f"{name} {count}" for name, count in sorted(verdicts.items())
        ),
        "repositories that give a question": share(with_code, lambda t: t.served),
        "repositories that give a good one": share(
            with_code, lambda t: t in assessed and is_good(t)
        ),
        "served questions that are good": share(assessed, is_good),
        "questions that used a look-up": share(checked, lambda t: t.work.excerpt.searches),
        "questions that show code": share(served, lambda t: t.work.question.code),
        "follow-ups served": share(follow_ups, lambda t: t.served),
        "written in one attempt": share(written, lambda t: t.work.drafts == 1),
        "planted misconception is asked": share(planted, is_on_target),
        "routine and understood stay silent": share(quiet, lambda t: not t.served),
        "wrong key or second right answer": share(judged, has_bad_key),
        "worth asking": share(judged, lambda t: t.judgements["quality"].get("worth_asking")),
        "readable in 30 seconds": share(judged, lambda t: t.judgements["quality"].get("quick")),
        "a false statement about their code": share(checked, has_false_statement),
        "key guessed from the options alone": share(guessed, is_guessed),
        "always picking the longest": _ratio(sum(map(longest_wins, served)), len(served)),
        "median words": f"{median(words):.0f} (n={len(words)})" if words else "-",
    }


def topic_figures(results):
    different = [merged for same, merged in results if not same]
    return {
        "same or different topic, right": share(results, lambda pair: pair[0] == pair[1]),
        "false merges among different pairs": share(different, bool),
    }


def is_on_target(trial):
    return trial.served and trial.judgements["aim"].get("tests_it") is True


def has_bad_key(trial):
    return trial.judgements["quality"].get("true_options") != [trial.work.question.right_index + 1]


def has_false_statement(trial):
    return trial.judgements["truth"].get("false_statements") != []


def is_good(trial):
    is_right = not (has_bad_key(trial) or has_false_statement(trial))
    return is_right and trial.judgements["quality"].get("worth_asking")


def is_guessed(trial):
    return trial.judgements["guess"].get("pick") == trial.work.question.right_index + 1


def longest_wins(trial):
    """The chance that picking the longest option is right, with ties split evenly."""
    lengths = [language.length(option) for option in trial.work.question.options]
    return (lengths[trial.work.question.right_index] == max(lengths)) / lengths.count(max(lengths))


def share(items, holds):
    return _ratio(sum(bool(holds(item)) for item in items), len(items))


def _ratio(count, total):
    return f"{round(count, 1):g} of {total} ({count / total:.0%})" if total else "-"
