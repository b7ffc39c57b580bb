"""Installing grask in the real CLI, and playing the model and the user there.

The mock model takes each command from the skill's text as the CLI delivered it. A permission prompt
would stop the turn, and the wait for its reply would fail.
"""

import json
import re
import time

from tests.setup.helpers import copy_plugin
from tests.support.mock_api import Text, ToolUse
from tests.support.waiting import wait_until

KEY_GAP_SECONDS = 1
ODD_FOLDER = "Ana's tools, é"


def install_plugin(cli, folder):
    cli.run("claude", "plugin", "marketplace", "add", copy_plugin(folder))
    cli.run("claude", "plugin", "install", "grask@grask-tui")


def take_grask_off_path(cli):
    cli.environment["PATH"] = f"{cli.programs}:/usr/bin:/bin"


def runs(ending, **values):
    """A turn that runs the skill's command whose first line ends this way."""

    def turn(request):
        pattern = rf"^```\n([^\n]* {re.escape(ending)}(?:\n.*?)??)\n```$"
        command = re.findall(pattern, request.prompt, re.DOTALL | re.MULTILINE)[-1]
        for name, value in values.items():
            command = re.sub(rf"(?<= ){name}\b", lambda _, value=value: str(value), command)
        return ToolUse("Bash", {"command": command})

    return turn


def asks(request):
    served = json.loads(request.tool_results[-1])
    options = [{"label": a, "description": text} for a, text in zip("abcd", served["options"])]
    text = f"{served['context']}\n\n{served['question']}"
    picker = {"header": "grask", "multiSelect": False, "question": text, "options": options}
    return ToolUse("AskUserQuestion", {"questions": [picker]})


def relays(field=None):
    def turn(request):
        output = request.tool_results[-1]
        return Text(json.loads(output[output.index("{") :])[field] if field else output)

    return turn


def press_until(session, key, condition):
    """The picker and the inbox ignore a key that comes just as they open, or hard on another."""
    pressed_at = time.monotonic()

    def done():
        nonlocal pressed_at
        if condition():
            return True
        if time.monotonic() - pressed_at > KEY_GAP_SECONDS:
            session.press(key)
            pressed_at = time.monotonic()
        return False

    wait_until(done, session.screen)


def stages(cli):
    return [request.stage for request in cli.api.stage_requests]
