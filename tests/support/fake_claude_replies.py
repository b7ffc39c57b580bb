"""Valid replies for each stage, worked out from the prompt, for any transcript."""

import re

QUESTION = (
    "A client retries a timed-out POST with a fresh idempotency key. What does the server do?"
)
ANSWER = "It runs the request a second time"
DISTRACTORS = (
    "It replays the stored response",
    "It rejects the retry as a duplicate",
    "It waits for the first to finish",
)
EXPLANATION = "The server matches requests by key alone, so a fresh key makes a new request."
HYPOTHESIS = "The developer believes that any idempotency key makes a retried request safe."
# An added line with this word in it is a candidate, and is shown with the line after it.
PITFALL = "fresh_key"
REASON_FOR = "A fresh key matches nothing that the server has stored."
REASON_AGAINST = "The server cannot link the two requests without the same key."


def default_reply(stage, prompt):
    return {"triage": _triage, "seed": _claim, "probe": _question, "verify": _verify}[stage](prompt)


def topic_for(text):
    """The longest words of `text`, so that different sessions get different topics."""
    words = list(dict.fromkeys(re.findall(r"\w+", text.casefold())))
    longest = sorted(words, key=len, reverse=True)[:4]
    return " ".join(word[:15] for word in words if word in longest) or "idempotency keys"


def _numbered(tag, prompt):
    found = re.findall(rf'<{tag} n="(\d+)"[^>]*>(.*?)</{tag}>', prompt, re.DOTALL)
    return [(int(number), text.strip()) for number, text in found]


def _triage(prompt):
    asked = [(n, text) for n, text in _numbered("turn", prompt) if re.search("[?？]", text)]
    if not asked:
        return {"moments": _in_the_code(prompt)}
    turn, text = asked[-1]
    # A long turn is shown with its middle cut out, and a quote cannot span the cut.
    quote = next(part for part in text.split(" […] ") if re.search("[?？]", part))
    candidate = {"turn": turn, "quote": quote, "signal": "asked_why", "topic": topic_for(quote)}
    return {"moments": [{**candidate, "shows": "The developer asked for the reason."}]}


def _in_the_code(prompt):
    return [
        {
            "turn": 0,
            "quote": line.strip(),
            "signal": "new_pattern",
            "topic": topic_for(line),
            "shows": "Someone who approved this would expect a retry to be safe, and it is not.",
            "file": block.partition("\n")[0],
        }
        for block in re.findall(r"<code>\n(.*?)</code>", prompt, re.DOTALL)
        for line in re.findall(rf"^\+(.*{PITFALL}.*)", block, re.MULTILINE)
    ]


def _claim(prompt):
    quote = re.search(r"<quote>(.*?)</quote>", prompt, re.DOTALL).group(1).strip()
    return {
        "topic": topic_for(quote),
        "hypothesis": HYPOTHESIS,
        "quotes": [quote],
        "refs": [],
        "decision": "Retries send an idempotency key.",
    }


def _question(prompt):
    shown = re.search(rf"^\+(.*{PITFALL}.*)\n\+(.*)", prompt, re.MULTILINE)
    return {
        "code": shown and list(shown.groups()),
        "question": QUESTION,
        "answer": ANSWER,
        "distractors": list(DISTRACTORS),
        "explanation": EXPLANATION,
    }


def _verify(prompt):
    verdicts = [text == ANSWER for _, text in _numbered("option", prompt)]
    options = [{"correct": v, "reason": REASON_FOR if v else REASON_AGAINST} for v in verdicts]
    return {"answerable": True, "options": options}
