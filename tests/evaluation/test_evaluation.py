"""The evaluation's own machinery, and the replay of its kept replies."""

import json
from collections import Counter

import pytest

from grask_core.questions import gates
from grask_core.types import Request
from tests.evaluation import cases, replies, trials
from tests.evaluation.__main__ import main
from tests.evaluation.replies import NoReply, Replies
from tests.support.fake_claude import FakeClaude

SPLITS = ("tuning", "held_out")


@pytest.fixture
def nothing_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(replies, "KEPT", tmp_path / "kept")


def test_a_third_of_each_kind_of_dialogue_is_held_out(tmp_path):
    kinds = [Counter(case.kind for case in cases.dialogues(split, tmp_path)) for split in SPLITS]
    assert kinds == [
        {"planted": 12, "routine": 6, "understood": 6},
        {"planted": 6, "routine": 3, "understood": 3},
    ]


@pytest.mark.parametrize("split", SPLITS)
def test_kept_replies_still_pass_through_the_real_stages(tmp_path, split):
    kept = Replies()
    replayed = trials.run(cases.dialogues(split, tmp_path), kept)
    stale = [f"{name} ({request.stage})" for name, request in kept.missing]
    assert stale == [], "a prompt has changed; run the evaluation, as docs/contributing.md says"
    for trial in replayed:
        assert trial.outcome.verdict != "error", (trial.case.name, trial.outcome)
        if trial.served:
            assert gates.defects(trial.work.question) == []
            assert len(trial.work.question.reasons) == len(trial.work.question.options)


def test_without_go_it_writes_prompts_and_spends_nothing(tmp_path, programs, nothing_kept):
    claude = FakeClaude(programs)
    assert main(["--work", str(tmp_path)]) == 1
    assert claude.calls == []
    prompts = [path.read_text("utf-8") for path in tmp_path.glob("prompts/triage/*.txt")]
    assert len(prompts) == 24
    for case in cases.dialogues("tuning", tmp_path / "scratch"):
        assert not any(case.name in prompt for prompt in prompts)
        assert not case.misconception or not any(case.misconception in p for p in prompts)


@pytest.mark.slow
def test_replies_in_files_are_taken_up_and_counted(tmp_path, capsys, nothing_kept):
    main(["--work", str(tmp_path)])
    for prompt in tmp_path.glob("prompts/triage/*.txt"):
        prompt.with_suffix(".json").write_text('{"moments": []}')
    assert main(["--work", str(tmp_path)]) == 0
    report = " ".join(capsys.readouterr().out.split())
    assert "planted misconception is asked 0 of 12 (0%)" in report
    assert "stay silent 12 of 12 (100%)" in report


@pytest.mark.slow
def test_with_go_it_asks_claude_once_for_each_prompt(tmp_path, programs, nothing_kept):
    claude = FakeClaude(programs)
    claude.reply("triage", {"moments": []})
    assert [main(["--work", str(tmp_path), "--go"]) for _ in range(2)] == [0, 0]
    assert claude.stages == ["triage"] * 24


def test_an_edited_prompt_cannot_reuse_a_reply(tmp_path, nothing_kept):
    asked = Request("probe", "Write a question.", "material")
    (tmp_path / "replies").mkdir()
    (tmp_path / "replies" / f"{replies.digest(asked)}.json").write_text(json.dumps({"a": 1}))
    model = Replies(tmp_path).for_case("case")
    assert model(asked).data == {"a": 1}
    with pytest.raises(NoReply):
        model(asked._replace(system="Write a good question."))
