"""Install and uninstall edit a file that is not ours."""

import json
import os
import stat

import pytest

from grask_core import files
from grask_core.errors import GraskError
from grask_core.setup import hook_entry, programs
from grask_core.setup.install import install, uninstall
from tests.setup.helpers import (
    GRASK_0_1_GROUP,
    GRASK_0_1_SKILL,
    OTHER_HOOK,
    backup_path,
    files_under,
    hooks_for,
    put,
    session_end_commands,
    settings_path,
    skill_path,
)

COMMAND = "/opt/env/python -I /opt/env/grask-hook >/dev/null 2>&1 || true"
BUSY = {"model": "opus", "note": "日本語 ñ", "hooks": {"SessionEnd": [{"hooks": [OTHER_HOOK]}]}}
SAVED_WAYS = {
    "two spaces": json.dumps(BUSY, indent=2, ensure_ascii=False) + "\n",
    "escaped, no final newline": json.dumps(BUSY, indent=4),
    "tabs": json.dumps(BUSY, indent="\t"),
    "compact": json.dumps(BUSY, separators=(",", ":")),
    "BOM and CRLF": "\ufeff" + json.dumps(BUSY, indent=2).replace("\n", "\r\n") + "\r\n",
    "number spellings": '{"a": 1.50, "b": 1E3, "c": -0, "d": 9007199254740993, "e": "\\/\\ud800"}',
    "blank lines": '\n{\n\n  "a" : 1 ,\n\n  "hooks" : { "Setup" : [ ] }\n\n}\n\n',
    "null hooks": '{"hooks": null}',
    "no hooks": '{\n  "hooks": {}\n}\n',
    "null list": '{"hooks": {"SessionEnd": null}}',
    "empty list": '{"hooks": {"SessionEnd": [\n]}}',
    "empty Stop list": '{"hooks": {"Stop": []}}',
    "repeated key": '{"hooks": {"Stop": []}, "hooks": {}}',
    "empty object": "{ }",
    "empty file": "",
    "only a BOM": "\ufeff\r\n",
}


@pytest.fixture(autouse=True)
def fixed_install(monkeypatch):
    monkeypatch.setattr(
        programs, "invocation", lambda name: ["/opt/env/python", "-I", f"/opt/env/{name}"]
    )


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("way", SAVED_WAYS)
def test_install_then_uninstall_gives_back_the_same_bytes(way):
    original = put(settings_path(), SAVED_WAYS[way]).read_bytes()
    install()
    assert session_end_commands()[-1] == COMMAND
    assert hooks_for("Stop") == [{"type": "command", "command": COMMAND, "async": True}]
    assert backup_path().read_bytes() == original
    uninstall()
    assert settings_path().read_bytes() == original


@pytest.mark.parametrize("way", SAVED_WAYS)
def test_an_install_from_before_the_stop_hook_gains_it_and_is_still_undone(way, monkeypatch):
    original = put(settings_path(), SAVED_WAYS[way]).read_bytes()
    with monkeypatch.context() as older:
        older.delitem(hook_entry.EVENTS, "Stop")
        install()
    install()
    assert [hook["command"] for hook in hooks_for("Stop")] == [COMMAND]
    uninstall()
    assert settings_path().read_bytes() == original


def test_a_stop_entry_written_by_hand_is_made_asynchronous():
    put(settings_path(), {"hooks": {"Stop": [{"hooks": [OTHER_HOOK]}, GRASK_0_1_GROUP]}})
    install()
    assert hooks_for("Stop") == [OTHER_HOOK, {"type": "command", "command": COMMAND, "async": True}]


@pytest.mark.parametrize("way", list(SAVED_WAYS)[:7])
def test_every_other_setting_survives_an_uninstall_without_the_backup(way):
    put(settings_path(), SAVED_WAYS[way])
    install()
    backup_path().unlink()
    uninstall()
    assert json.loads(settings_path().read_bytes()) == json.loads(SAVED_WAYS[way].encode())


def test_text_that_is_not_ascii_is_written_as_it_was():
    put(settings_path(), b'{"name": "Jos\xe9", "city": "%s"}' % "東京".encode())
    install()
    assert b'"Jos\xe9",\n  "city": "%s"' % "東京".encode() in settings_path().read_bytes()


def test_a_file_that_needs_no_change_keeps_its_layout():
    original = put(settings_path(), json.dumps(hook_entry.added(BUSY, COMMAND))).read_bytes()
    install()
    assert settings_path().read_bytes() == original


def test_a_second_install_touches_nothing(home):
    put(settings_path(), BUSY)
    install()
    before = {name: (home / name).stat().st_ino for name in files_under(home)}
    assert all("already" in line for line in install())
    assert {name: (home / name).stat().st_ino for name in files_under(home)} == before


def test_changes_made_after_install_survive_uninstall():
    put(settings_path(), {"model": "opus"})
    install()
    values = json.loads(settings_path().read_text())
    values["model"] = "sonnet"
    values["hooks"]["SessionEnd"][0]["hooks"].append(OTHER_HOOK)
    put(settings_path(), values)
    uninstall()
    assert json.loads(settings_path().read_text()) == {
        "model": "sonnet",
        "hooks": {"SessionEnd": [{"hooks": [OTHER_HOOK]}]},
    }


def test_entries_of_grask_0_1_and_of_a_moved_install_become_one():
    moved = {"hooks": [{"command": "'/old place/python' -E '/old place/grask-hook'"}, OTHER_HOOK]}
    put(settings_path(), {"hooks": {"SessionEnd": [GRASK_0_1_GROUP, moved, GRASK_0_1_GROUP]}})
    install()
    assert session_end_commands() == [COMMAND, OTHER_HOOK["command"]]
    uninstall()
    assert session_end_commands() == [OTHER_HOOK["command"]]


@pytest.mark.parametrize("second", [{}, {"matcher": "clear"}], ids=["plain", "narrow"])
@pytest.mark.parametrize("others", [[], [OTHER_HOOK]], ids=["own group", "shared group"])
def test_the_entry_that_is_left_matches_every_ending(second, others):
    narrow = {"matcher": "logout", "hooks": [{"command": COMMAND}, *others]}
    put(
        settings_path(),
        {
            "hooks": {
                "SessionEnd": [narrow, {**second, **hook_entry.group_for("SessionEnd", COMMAND)}]
            }
        },
    )
    install()
    theirs = [{"matcher": "logout", "hooks": others}] if others else []
    groups = json.loads(settings_path().read_text())["hooks"]["SessionEnd"]
    assert groups == [*theirs, hook_entry.group_for("SessionEnd", COMMAND)]


@pytest.mark.parametrize(
    "command",
    ["my-grask-hook", "echo grask-hook", "grask-hook && make", "/x/grask-hook/log", "'grask-hook"],
)
def test_a_command_that_only_mentions_ours_is_left_alone(command):
    put(settings_path(), {"hooks": {"SessionEnd": [{"hooks": [{"command": command}]}]}})
    install()
    assert session_end_commands() == [command, COMMAND]
    backup_path().unlink()
    uninstall()
    assert session_end_commands() == [command]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n  "a": 1,\n}', r"line [23], column \d+"),
        ('\ufeff{\r\n  // why\r\n  "a": 1}', "line 2, column 3"),
        ('{"a": "NaN",\n "b": NaN}', "not JSON compliant"),
        ('{"a": 1e999}', "Out of range"),
        ("[]", "not contain a JSON object"),
        ('{"hooks": []}', '"hooks" is not an object'),
        ('{"hooks": {"SessionEnd": {}}}', '"SessionEnd" is not a list'),
        ('{"hooks": {"Stop": 1}}', '"Stop" is not a list'),
        ("{}".encode("utf-16"), "not valid JSON in UTF-8"),
        pytest.param("[" * 1_000_000, "nested too deeply", id="deep"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_as_it_is(home, content, cause):
    original = put(settings_path(), content).read_bytes()
    with pytest.raises(GraskError, match=cause):
        install()
    assert settings_path().read_bytes() == original
    assert files_under(home) == [".claude/settings.json"]


def test_a_symlink_stays_one_and_its_target_keeps_its_mode(home):
    target = put(home / "dotfiles" / "claude.json", BUSY)
    target.chmod(0o664)
    settings_path().parent.mkdir()
    settings_path().symlink_to("../dotfiles/claude.json")
    install()
    assert settings_path().is_symlink()
    assert COMMAND in target.read_text()
    assert mode_of(target) == 0o664
    assert mode_of(backup_path()) == 0o600
    assert os.listdir(target.parent) == ["claude.json"]


def test_a_read_only_file_is_refused_with_the_entry_to_paste():
    put(settings_path(), "{}").chmod(0o444)
    with pytest.raises(GraskError, match=r"read-only.*/opt/env/grask-hook"):
        install()
    assert settings_path().read_text() == "{}"


def test_a_failed_write_leaves_the_settings_and_no_draft(home, monkeypatch):
    original = put(settings_path(), BUSY).read_bytes()
    replace = os.replace

    def fail_on_settings(draft, path):
        if path.endswith("settings.json"):
            raise OSError(28, "No space left on device")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", fail_on_settings)
    with pytest.raises(GraskError, match="No space left"):
        install()
    assert settings_path().read_bytes() == original
    assert files_under(home / ".claude") == ["settings.json", "settings.json.grask-backup"]


def test_a_change_by_another_program_meanwhile_is_not_overwritten(monkeypatch):
    put(settings_path(), "{}")
    monkeypatch.setattr(files, "replace", lambda *_: put(settings_path(), '{"model": "opus"}'))
    with pytest.raises(GraskError, match="Another program changed"):
        install()
    assert settings_path().read_text() == '{"model": "opus"}'


def test_claude_config_dir_moves_everything(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work config"))
    install()
    assert files_under(home) == ["work config/settings.json", "work config/skills/grask/SKILL.md"]
    uninstall()
    assert json.loads(settings_path().read_text()) == {}
    assert not skill_path().parent.exists()


def test_uninstall_with_nothing_installed_writes_nothing(home):
    assert "No hook or skill" in uninstall()[0]
    assert os.listdir(home) == []


def test_uninstall_takes_what_grask_0_1_wrote_too():
    put(settings_path(), {"hooks": {"SessionEnd": [GRASK_0_1_GROUP]}})
    put(skill_path(), GRASK_0_1_SKILL)
    uninstall()
    assert json.loads(settings_path().read_text()) == {}
    assert not skill_path().exists()
