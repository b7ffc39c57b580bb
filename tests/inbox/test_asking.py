"""`r` in the empty inbox, with a script in place of `grask ask`."""

import json

import pytest

from grask_core.setup import programs
from tests.inbox.user import opened
from tests.support.questions import add_question
from tests.support.terminal import wait_until

pytestmark = pytest.mark.usefixtures("wired")


@pytest.fixture
def ask_does(home, monkeypatch):
    """The script reports one stage, waits for the file ~/go, and then runs `ending`."""

    def write(ending):
        script = f"""echo "$PWD $*" > ~/started; trap 'echo > ~/interrupted; exit 130' INT
            echo "Reading the change" >&2; until [ -e ~/go ]; do /bin/sleep 0.02; done; {ending}"""
        monkeypatch.setattr(programs, "invocation", lambda name: ["/bin/sh", "-c", script, name])

    monkeypatch.chdir(home)
    yield write
    (home / "go").touch()


def prints(**reply):
    return f"echo '{json.dumps(reply)}'"


async def test_r_twice_asks_about_this_folder_and_shows_progress_then_the_question(home, ask_does):
    ask_does(prints(probe_id=1))
    async with opened(popup=True) as user:
        await user.press("r")
        assert f"Press r again to send the latest change in {home.name}" in user.text
        assert not (home / "started").exists()
        await user.press("r")
        await user.wait_for("Reading the change")
        assert (home / "started").read_text() == f"{home} ask --json\n"
        add_question()
        (home / "go").touch()
        await user.wait_for("carry on?")


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (prints(pending=None, reason="nothing", note="Nothing to ask."), "Nothing to ask."),
        (prints(error="Not a git repository."), "Not a git repository."),
        ("echo Crashed >&2; exit 3", "grask ask ended with status 3. Crashed"),
    ],
)
async def test_it_says_why_no_question_came(home, ask_does, ending, said):
    ask_does(ending)
    (home / "go").touch()
    async with opened() as user:
        await user.press("r", "r")
        await user.wait_for(said)
        await user.wait_for("r ask")


async def test_leaving_stops_it(home, ask_does):
    ask_does("")
    async with opened() as user:
        await user.press("r", "r")
        await user.wait_for("Reading the change")
        await user.press("q")
        assert user.has_left
    wait_until((home / "interrupted").exists)
