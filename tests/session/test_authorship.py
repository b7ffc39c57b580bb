"""One case for each kind of record that carries text."""

import pytest

from tests.support.transcripts import Session

HUMAN = {"origin": {"kind": "human"}}
IMAGE = {"type": "image", "source": {"type": "base64", "data": "AAAA"}}
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected. "


def text(words):
    return {"type": "text", "text": words}


def paste(body, name="a1"):
    return f'<pasted_content id="{name}">{body}</pasted_content id="{name}">'


def command(arguments):
    return (
        "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>\n"
        f"<command-args>{arguments}</command-args>"
    )


TYPED = {
    "unlabelled": ("why?", {}),
    "typed": ("why?", {"promptSource": "typed"}),
    "queued": ("why?", {"promptSource": "queued", **HUMAN}),
    "desktop app": ("why?", {"promptSource": "sdk", "entrypoint": "sdk-ts", **HUMAN}),
    "list of blocks": ([text("why?")], {}),
    "after an image": ([IMAGE, text("why?")], {}),
    "after IDE context": ([text("<ide_selection>x = 1</ide_selection>"), text("why?")], {}),
    "in one block with IDE context": ("<ide_opened_file>a.py</ide_opened_file>\nwhy?", {}),
    "beside a reminder": ([text("<system-reminder>be brief</system-reminder>"), text("why?")], {}),
    "command arguments": (command("why?"), {}),
    "name tag first": ("<command-name>/tidy</command-name><command-args>why?</command-args>", {}),
    "before a paste": (f"why? {paste('log')}", {}),
    "before an unclosed paste": ('why? <pasted_content id="a1">log', {}),
    "after a paste that quotes a closing tag": (paste('</pasted_content id="b">x') + "why?", {}),
    "arguments with a paste": (command(f"why? {paste('log')}"), {}),
}

NOT_TYPED = {
    "meta": ("Explain the loop", {"isMeta": True}),
    "subagent brief": ("Audit this", {"isSidechain": True}),
    "compaction summary": ("They asked why", {"isCompactSummary": True}),
    "unflagged summary": ("This session is being continued from a previous conversation.", {}),
    "plan": ("Do this", {"planContent": "Do this"}),
    "unflagged plan": ("Implement the following plan:\n# Plan", {}),
    "blocked by a hook": ("Operation stopped by hook: no", {}),
    "headless": ("why?", {"entrypoint": "sdk-cli"}),
    "sdk": ("why?", {"promptSource": "sdk"}),
    "suggestion": ("why?", {"promptSource": "suggestion_accepted", **HUMAN}),
    "system": ("why?", {"promptSource": "system"}),
    "peer": ("why?", {"origin": {"kind": "peer"}}),
    "scheduled": ("why?", {"turnOrigin": "scheduled", "promptSource": "typed"}),
    "teammate": ('<teammate-message teammate_id="b">why?</teammate-message>', {}),
    "other session": ("<cross-session-message>why?</cross-session-message>", {}),
    "agent message": ('<agent-message from="b">why?</agent-message>', {}),
    "task notice": ("<task-notification>done</task-notification>", {}),
    "command output": ("<local-command-stdout>ok</local-command-stdout>", {}),
    "shell input": ("<bash-input>ls</bash-input>", {}),
    "shell output": ("<bash-stdout>a</bash-stdout>", {"turnOrigin": "human"}),
    "interruption": ([text("[Request interrupted by user for tool use]")], {}),
    "bare command": (command(""), HUMAN),
    "image alone": ([text("[Image #1]"), IMAGE], {}),
    "paste alone": (paste("why?"), {"promptSource": "typed", **HUMAN}),
    "paste of a notice": ("<task-notification>x</task-notification>", {"origin": "task"}),
}


@pytest.mark.parametrize("kind", TYPED)
def test_typed_words_are_found(said, kind):
    content, fields = TYPED[kind]
    assert said(Session().unlabelled(content, **fields)) == ["why?"]


@pytest.mark.parametrize("kind", NOT_TYPED)
def test_other_text_is_no_turn(said, kind):
    content, fields = NOT_TYPED[kind]
    assert said(Session().unlabelled(content, **fields)) == []


@pytest.mark.parametrize(
    "words",
    [
        "<div> breaks the page",
        "Stop hook says that a test fails",
        "I got this: Operation stopped by hook: no",
        "what is a <system-reminder> for?",
        "[Image #1] why is this red?",
        "first\n\tindented",
    ],
)
def test_words_that_resemble_a_marker_are_kept(said, words):
    assert said(Session().unlabelled(words)) == [words]


def test_a_prompt_labelled_as_typed_may_open_like_a_plan(said):
    words = "Implement the following plan: cache it"
    assert said(Session().user(words)) == [words]


def test_words_around_insertions_are_one_turn(said):
    prompt = f"a {paste('x')} b {paste('y', 'b2')} c <system-reminder>z</system-reminder> d"
    assert said(Session().user(prompt)) == ["a\nb\nc\nd"]


def test_unknown_and_bookkeeping_records_are_ignored(said):
    session = Session().record({"type": "last-prompt", "lastPrompt": "why?"})
    session.record({"type": "novel", "message": {"role": "user", "content": "why?"}})
    session.record({"type": "attachment", "attachment": {"type": "file", "prompt": "why?"}})
    assert said(session) == []


@pytest.mark.parametrize(
    ("content", "fields", "expected"),
    [
        (REFUSAL + "To tell you how to proceed, the user said:\nwhy?", {}, ["why?"]),
        (REFUSAL + "The following reason for the rejection:  why?", {}, ["why?"]),
        ([text(REFUSAL + "the user said:\nwhy?\n\nNote: The user's next message x")], {}, ["why?"]),
        (REFUSAL + "the user said:\nwhy?", {"userFeedback": "why?"}, ["why?"]),
        (REFUSAL + "the user said:\nThe user wants to clarify these questions.", {}, []),
        (REFUSAL + "STOP what you are doing.", {}, []),
        ("grep found: " + REFUSAL + "the user said:\nwhy?", {}, []),
    ],
)
def test_only_the_reason_for_a_refusal_is_a_turn(said, content, fields, expected):
    assert said(Session().call("Bash", {}).result(content, is_error=True, **fields)) == expected


@pytest.mark.parametrize("output", ["ok", "long output " * 500])
def test_a_note_on_an_approval_is_a_turn(said, output):
    session = Session().call("Bash", {}).result(output).call("Bash", {}).result(output)
    session.records[-1]["message"]["content"].append(text("keep it small"))
    assert said(session) == ["keep it small"]


def answered(answers, notes=None, multiple=False):
    options = [{"label": label} for label in ("Yes", "Fast, but lossy", "Safe")]
    outcome = {
        "questions": [
            {"question": q, "options": options, "multiSelect": multiple} for q in answers
        ],
        "answers": answers,
        "annotations": {"How?": {"notes": notes}},
    }
    return Session().call("AskUserQuestion", {}).result("Answered.", toolUseResult=outcome)


@pytest.mark.parametrize(
    ("answer", "notes", "multiple", "expected"),
    [
        ("Safe", None, False, []),
        ("Fast, but lossy, Safe", None, True, []),
        (["Yes", "Safe"], None, True, []),
        (None, None, False, []),
        ("why not both?", None, False, ["why not both?"]),
        ("why not both?", "why not both?", False, ["why not both?"]),
        ("Safe", "but why?", False, ["but why?"]),
        ("(notes only)", "but why?", False, ["but why?"]),
        ("Yes, but why?", None, False, ["Yes, but why?"]),
        ("Yes, Safe, and log it", None, True, ["and log it"]),
    ],
)
def test_only_typed_answers_are_turns(said, answer, notes, multiple, expected):
    assert said(answered({"How?": answer}, notes, multiple)) == expected


def test_two_answers_in_one_record_are_two_turns(read, said):
    session = answered({"How?": "no idea", "When?": "no idea"})
    assert said(session) == ["no idea", "no idea"]
    assert len({each.identity for each in read(session).turns}) == 2


@pytest.mark.parametrize("name", ["/grask", "/grask:grask"])
def test_a_command_to_grask_is_no_turn(said, name):
    assert said(Session().unlabelled(command("pause 2h").replace("/tidy", name))) == []


def test_text_typed_into_grasks_own_picker_is_no_turn(said):
    question = {"question": "How many?", "header": "grask", "options": [{"label": "a"}]}
    outcome = {"questions": [question], "answers": {"How many?": "/wrong it is zsh"}}
    assert said(Session().call("AskUserQuestion", {}).result(toolUseResult=outcome)) == []


@pytest.mark.parametrize(("typed", "turns"), [("opus", []), ("keep the why", ["keep the why"])])
def test_a_built_in_commands_setting_is_no_turn_and_its_sentence_is(said, typed, turns):
    assert said(Session().unlabelled(command(typed), rowSource="local")) == turns


RELAYED = "Another Claude session sent a message:"
TEAMMATE = (
    f'{RELAYED}\n<teammate-message teammate_id="tester">Why twice?</teammate-message>\nAct on it.'
)


def test_a_teammates_message_is_no_turn_and_no_rewind(said):
    session = Session().user("first").agent("one")
    start = session.leaf
    session.user("second").agent("two").unlabelled(TEAMMATE, parentUuid=start).agent("three")
    session.record({"type": "queue-operation", "operation": "enqueue", "content": TEAMMATE})
    session.record({"type": "queue-operation", "operation": "remove"})
    assert said(session) == ["first", "second"]


def test_a_person_can_type_what_opens_a_teammates_message(said):
    session = Session().unlabelled(f"{RELAYED} why?").agent("x").user(TEAMMATE)
    assert said(session) == [f"{RELAYED} why?", TEAMMATE]


def test_an_apps_block_before_the_prompt_is_not_the_developers(said):
    block = "<system_instruction>\nYou work inside an app.\n</system_instruction>"
    about = "what is the <system_instruction> tag for?"
    assert said(Session().user(f"{block}\n\nAdd retries.").user(about)) == ["Add retries.", about]
