import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grask_core import limits
from grask_core.claude.call import Claude
from grask_core.claude.child import Output
from grask_core.claude.output import read_reply
from grask_core.errors import FAILURES, CallFailed
from grask_core.states import Stage
from grask_core.types import Request
from tests.support.fake_claude import FakeClaude, result_record, saying

DATA = {"topic": 'braces } and "quotes" in text', "refs": ["a.py:3"]}
TEXT = json.dumps(DATA)


def printed(**fields):
    return json.dumps(result_record(**fields))


def read(stdout, stderr="", status=0):
    return read_reply(Output(status, stdout, stderr), must_end_text=False)


def failure(stdout, stderr="", status=0):
    with pytest.raises(CallFailed) as caught:
        read(stdout, stderr, status)
    return caught.value


@pytest.mark.parametrize("banner", ["", "Update available\n", "[warn] {old} node\r\n"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("events", [None, [], [{"type": "system"}, {"type": "assistant"}]])
def test_an_object_or_an_array_is_read_after_any_banner(banner, indent, events):
    record = result_record(result=TEXT, total_cost_usd=0.25)
    document = record if events is None else [*events, record]
    assert read(f"{banner}{json.dumps(document, indent=indent)}\nbye\n") == (DATA, 0.25)


DRAFT = json.dumps({"topic": "a draft, and a longer one " * 5})


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"```json\n{TEXT}\n```",
        f"Given {{x}}, my answer is {TEXT}.",
        f'The code builds {{"line": line}}, so:\n```\n{json.dumps(DATA, indent=2)}\n```\n',
        f"<think>{DRAFT}</think>{TEXT}",
        f"Since `{{}}` is truthy: {TEXT}",
        f"{TEXT}\n\nThis tests whether they know that `{{}}` is truthy.",
        f'<Thinking kind="a">\n```json\n{DRAFT}\n```\n{{"cut": "off</THINKING>\n{TEXT}',
        f"Let me see. {DRAFT}</think>{TEXT}",
        f"```json\n{DRAFT}\n```\nNo, on reflection:\n{TEXT}",
    ],
)
def test_the_reply_is_the_object_that_comes_last(text):
    assert read(printed(result=text))[0] == DATA


@pytest.mark.parametrize(
    "text",
    [
        f"<think>{DRAFT}",
        f"<think>{DRAFT}</think>",
        f"{DRAFT}</think>",
        f"<reasoning>{DRAFT}</think>\n{TEXT}",
        f"<think>{DRAFT}</think>There is nothing to ask.",
        f"{DRAFT}\n<think>That is wrong.</think>",
        f'{DRAFT}\nCorrected:\n{{"topic": "cut o',
        f"{TEXT}, or else {DRAFT}",
        '{"' * 200_000,
    ],
    ids=range(9),
)
def test_a_draft_is_no_reply(text):
    assert failure(printed(result=text)).kind == "bad_reply"


@pytest.mark.parametrize("stage", list(Stage))
def test_only_a_verifiers_closing_words_can_take_its_reply_back(programs, stage):
    claude, request = FakeClaude(programs), Request(stage, "", "")
    claude.reply(stage, saying(f"Here it is:\n<json>\n~~~json\n{TEXT}\n~~~\n</json>\n"))
    assert Claude()(request).data == DATA
    claude.reply(stage, saying(f"```json\n{TEXT}\n```\nThe second option is also correct."))
    if stage is Stage.VERIFY:
        with pytest.raises(CallFailed) as caught:
            Claude()(request)
        assert caught.value.kind == "bad_reply"
    else:
        assert Claude()(request).data == DATA


def test_a_reply_may_quote_a_thinking_tag():
    data = {"code": ['text.split("</think>")', "<think>"]}
    assert read(printed(result=json.dumps(data)))[0] == data


def test_a_reply_with_no_result_around_it_has_an_unknown_cost():
    assert read(TEXT) == (DATA, None)


def test_a_raw_line_break_in_a_string_is_accepted():
    assert read(printed(result='{"a": "one\ntwo"}'))[0] == {"a": "one\ntwo"}


def test_unstorable_values_are_replaced():
    text = r'{"a\u0000": ["x\udcb2\u0000 日本語 \ud83d\ude00", NaN]}'
    assert read(printed(result=text))[0] == {"a\ufffd": ["x\ufffd\ufffd 日本語 😀", None]}


@pytest.mark.parametrize(
    "stdout",
    [
        "",
        "null",
        printed(),
        printed(result=None),
        printed(result="I cannot help with that."),
        printed(result='[{"turn": 1}]'),
        printed(result='{"moments": [{"turn": 1}, {"turn"'),
        printed(result='{"moments": [{"turn": 1} {"turn": 2}]}'),
        printed(result=TEXT)[:-20],
        '[{"type": "system"}, {"type": "assistant"}]',
        '{"type": "system"}',
    ],
)
def test_a_missing_or_broken_reply_is_never_taken_for_a_good_one(stdout):
    assert failure(stdout).kind == "bad_reply"


def test_a_bad_reply_keeps_its_cost():
    error = failure(printed(result="No.", total_cost_usd=0.4))
    assert error.cost_usd == 0.4


@pytest.mark.parametrize("wrap", [str, lambda text: printed(result=text)])
def test_nesting_is_bounded(wrap):
    def nested(depth):
        return wrap('{"a":' * depth + "1" + "}" * depth)

    assert "a" in read(nested(limits.NESTING_DEPTH))[0]
    for depth in (limits.NESTING_DEPTH + 1, 100_000):
        assert "nested" in failure(nested(depth)).detail


@pytest.mark.parametrize(
    "figure", [None, -0.5, float("nan"), float("inf"), 10**400, "1", True], ids=range(7)
)
def test_an_impossible_cost_is_unreported(figure):
    assert read(printed(result=TEXT, total_cost_usd=figure))[1] is None


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"api_error": "usage_limit_reached"}, "usage_limit"),
        ({"api_error": "no_credential"}, "no_login"),
        ({"api_error": "connection_failed"}, "network"),
        ({"terminal_reason": "blocking_limit"}, "too_long"),
        ({"api_error_status": 503, "result": "the rate limiter is down"}, "server_error"),
        ({"api_error_status": 404, "result": "No such model"}, "cli_error"),
        ({"api_error_status": 401, "api_error": "provider_credentials"}, "cloud_login"),
        ({"subtype": "error_max_budget_usd", "stop_reason": "refusal"}, "refused"),
    ],
)
def test_failures_are_named_from_the_result(fields, kind):
    assert failure(printed(is_error=True, **fields), status=1).kind == kind


@pytest.mark.parametrize("status", [0, 1])
def test_a_missing_login_is_a_failure_however_it_arrives(status):
    notice = "Not logged in · Please run /login"
    ways = [
        (notice, ""),
        ("", notice),
        (printed(result=notice), ""),
        (printed(result=notice, is_error=True), ""),
    ]
    assert [failure(stdout, stderr, status).kind for stdout, stderr in ways] == ["no_login"] * 4


def test_a_notice_after_a_banner_is_still_a_notice():
    assert failure("Update available\nNot logged in · Please run /login\n").kind == "no_login"


@pytest.mark.parametrize(
    "prose", ["", "Not logged in is the case at hand: ", "API errors are the topic. "]
)
def test_a_reply_about_limits_and_logins_is_not_a_failure(prose):
    data = {"question": "Not logged in, usage limit reached, API Error: 529 overloaded. Why?"}
    assert read(printed(result=prose + json.dumps(data)), "rate limit near")[0] == data


def test_prose_about_limits_is_a_bad_reply_and_not_a_limit():
    assert failure(printed(result="The user hit a rate limit.")).kind == "bad_reply"


def test_a_crash_after_a_reply_is_not_named_from_the_models_words():
    error = failure(printed(result='{"topic": "rate limit"}'), "Segmentation fault", 139)
    assert (error.kind, error.detail, error.cost_usd) == ("cli_error", "exit status 139", 0.01)


def test_an_unreported_cost_is_zero_only_where_no_model_ran():
    assert failure("Not logged in").cost_usd == 0.0
    assert failure("", status=-9).cost_usd is None


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text().filter(lambda text: "\0" not in text),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("abc"), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(["result", "type", "is_error", "a"]), JSON, min_size=1))
def test_any_object_from_the_model_comes_back_whole(data):
    assert read(printed(result=json.dumps(data, ensure_ascii=False)))[0] == data


FIELDS = ["result", "is_error", "subtype", "errors", "api_error_status", "total_cost_usd", "type"]


@given(
    st.text('{}[]":,\\ a1\n') | st.dictionaries(st.sampled_from(FIELDS), JSON).map(json.dumps),
    st.integers(0, 1),
)
def test_any_output_gives_a_reply_or_a_named_failure(stdout, status):
    try:
        assert isinstance(read(stdout, status=status)[0], dict)
    except CallFailed as error:
        assert error.kind in FAILURES
