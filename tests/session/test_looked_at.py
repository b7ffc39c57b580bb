"""The paths that a session named, by which one that reached into an excluded folder is known."""

import pytest

from grask_core import limits
from tests.support.transcripts import Session

VAULT = "/home/dev/vault"


def reaches_the_vault(transcript):
    return any(f"{path}/".startswith(f"{VAULT}/") for path in transcript.looked_at)


@pytest.mark.parametrize(
    "command",
    [
        "sed -n 1,9p ../vault/pay.py",
        "cd .. && ls vault",
        "cd; grep -r rate 'vault'",
        "(cd /tmp && ls); cat ../vault/*.py",
        "cat ~/vault/pay.py",
        'cat "$HOME/vault/a b.py" "${HOME}"/x',
        "wc -l <../vault/pay.py",
        "../vault/run.sh",
        "make --directory=../vault",
        "tar -czf /tmp/copy.tgz -C .. vault",
        "D=/home/dev/vault; ls $D",
        'echo "$(cat ../vault/pay.py)"',
        "python3 - <<'END'\nprint(open('../vault/pay.py').read())\nEND",
        "echo it's; cat ../vault/pay.py",
        pytest.param("true;" * limits.SCRIPT_TOKENS + "cat ../vault/pay.py", id="huge"),
    ],
)
def test_a_shell_command_names_a_path(monkeypatch, read, command):
    monkeypatch.setenv("HOME", "/home/dev")
    assert reaches_the_vault(read(Session().call("Bash", {"command": command})))
    assert reaches_the_vault(read(Session().unlabelled(f"<bash-input>{command}</bash-input>")))


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Read", {"file_path": f"{VAULT}/a b.py"}),
        ("Grep", {"pattern": "rate", "path": "../vault"}),
        ("mcp__shell__run", {"command": ["cat", "../vault/pay.py"]}),
        ("Glob", {"pattern": "vault/**/*.py", "path": "/home/dev"}),
        ("NotebookRead", {"notebook_path": f"{VAULT}/a.ipynb"}),
        ("mcp__files__read", {"options": {"targets": [f"file://{VAULT}/pay.py"]}}),
    ],
)
def test_any_tool_names_a_path(read, tmp_path, tool, arguments):
    assert reaches_the_vault(read(Session().call(tool, arguments)))
    session = Session().user("delegate")
    helper = Session(session_id="agent-a1").call(tool, arguments, isSidechain=True)
    helper.write(tmp_path / session.session_id / "subagents")
    assert reaches_the_vault(read(session))


@pytest.mark.parametrize(
    "prompt",
    [
        "compare @../vault/pay.py#L3 with ours",
        f'see @"{VAULT}/a b.py"',
        f"<ide_opened_file>The user opened the file {VAULT}/a b.py in the IDE.</ide_opened_file>",
        f"<ide_selection>The user selected the lines 1 to 2 from {VAULT}/a.py:\nx</ide_selection>",
    ],
)
def test_a_prompt_attaches_a_path(read, prompt):
    assert reaches_the_vault(read(Session().user(prompt)))


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("grep -r rate ..", "../shop/a.py:rate\n../vault/pay.py:rate = 7"),
        ("cd .. && rg rate", "vault/Makefile:3:rate = 7"),
        ("(cd ~; rg -C1 rate)", "vault/pay.py-1-import os"),
        ("rg --heading rate ~", f"{VAULT}/pay.py\n2:rate = 7"),
        ("grep -r rate ..", "../old work/../vault/my notes:rate = 7"),
        ("cd ..; git diff", "--- /dev/null\n+++ b/vault/pay.py\n+rate = 7"),
        ("find .. -type f | xargs head", "==> ../vault/pay.py <==\nrate = 7"),
    ],
)
def test_a_command_prints_a_path(monkeypatch, read, command, printed):
    monkeypatch.setenv("HOME", "/home/dev")
    asked = Session().call("Bash", {"command": command})
    assert not reaches_the_vault(read(asked))
    assert reaches_the_vault(read(asked.result(printed)))
    typed = Session().unlabelled(f"<bash-input>{command}</bash-input>")
    assert reaches_the_vault(read(typed.unlabelled(f"<bash-stdout>{printed}</bash-stdout>")))


@pytest.mark.parametrize("printed", ["vault/pay.py:2:rate", "Found 2 files\na.py\nvault/pay.py"])
def test_a_search_tool_prints_a_path(read, tmp_path, printed):
    session = Session("/home/dev").user("look")
    helper = Session("/home/dev", "agent-a1").call("Grep", {"pattern": "rate"}, isSidechain=True)
    assert reaches_the_vault(read(session.fork().call("Grep", {"pattern": "rate"}).result(printed)))
    helper.result([{"type": "text", "text": printed}], isSidechain=True)
    helper.write(tmp_path / session.session_id / "subagents")
    assert reaches_the_vault(read(session))


def test_printed_text_that_is_no_files_path_is_not_kept(read):
    printed = "vault/\nMIIEvQ/IBADAN+Bg/kq==\nKEY=abc/def.g\nhttps://a.example/b.c\nx = a/b.c"
    session = Session("/home/dev").call("Bash", {"command": "make"}).result(printed)
    assert read(session).looked_at == ["/home/dev"]


def test_an_attachment_names_a_path(read):
    attached = {"type": "selected_lines_in_ide", "filename": f"{VAULT}/pay.py"}
    assert reaches_the_vault(read(Session().record({"type": "attachment", "attachment": attached})))


def test_talk_of_a_folder_does_not_reach_it(read):
    session = Session("/home/dev").user("leave vault alone").shell("git commit -m 'a vault test'")
    assert not reaches_the_vault(read(session.edit("/home/dev/.gitignore", "", "vault/\n")))


def test_each_path_is_listed_once(read):
    session = Session().shell("cat a.py ./a.py").call("Read", {"file_path": "/home/dev/shop/a.py"})
    assert read(session).looked_at == ["/home/dev/shop", "/home/dev/shop/a.py"]
