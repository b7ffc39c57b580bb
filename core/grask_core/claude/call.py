"""The one place that runs `claude -p`, with none of the user's customisation and no tools.

`account` says where the call must go, from the `settings` files and the session's `process`.
`program` finds `claude`, `child` runs it, `output` reads what it printed, and `reply` finds the
model's JSON in that.
"""

from __future__ import annotations

import json
import os
import re
from typing import Any

from grask_core import limits, paths
from grask_core.claude import child, program
from grask_core.claude.account import Account, of_shell
from grask_core.claude.output import plan_report, read_reply
from grask_core.claude.reply import JOINER
from grask_core.errors import CallFailed
from grask_core.states import Failure, Stage
from grask_core.text import well_formed
from grask_core.types import Reply, Request

# A CLI that lacks one of these exits before it reads the prompt.
_FLAGS = (
    *("-p", "--output-format", "json"),
    # This prints the model's messages too, and so saves a reply that passed --max-budget-usd.
    "--verbose",
    *("--safe-mode", "--tools", "", "--disable-slash-commands", "--strict-mcp-config"),
    *("--no-session-persistence", "--permission-mode", "dontAsk"),
)
_SETTINGS = {"language": "", "disableAllHooks": True}
# The user's `settings.env` beats the environment, so these go in --settings as well.
_SWITCHES = {
    "CLAUDE_CODE_SAFE_MODE": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_ADVISOR_TOOL": "1",
    "CLAUDE_CODE_DISABLE_FAST_MODE": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1",
    "CLAUDE_CODE_RETRY_WATCHDOG": "0",
    "CLAUDE_CODE_MAX_RETRIES": str(limits.CALL_RETRIES),
    "CLAUDE_CODE_EFFORT_LEVEL": limits.CALL_EFFORT,
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(limits.CALL_OUTPUT_TOKENS),
}
_THINKING = "MAX_THINKING_TOKENS"
_EXTRA_BODY = "CLAUDE_CODE_EXTRA_BODY"
_LIMITED_FIELDS = ("max_tokens", "thinking", "output_config", "speed", "tools")
# These tie a process to the session that started it.
_SESSION_VARIABLE = re.compile(
    r"CLAUDECODE|OLDPWD|CLAUDE_(PID|PROJECT_DIR|EFFORT)"
    r"|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_(ID|ATTENDED)|(CHILD|MESSAGING|HOST|SDK)_\w+)"
)

# The CLI attaches the file named by an `@` that starts a word. A word joiner in front stops that.
_MENTION = re.compile(r"(?<![\w@.+-])(?=@+[^\s@])")
_SLASH_COMMAND = re.compile(r"[\s\ufeff]*/")


class Claude:
    """A `Model` backed by the user's own CLI. With no account, it takes this folder's.

    `plan` is what the latest call reported of the subscription's limits.
    """

    def __init__(self, account: Account | None = None) -> None:
        self._account = account or of_shell(os.curdir)
        self.plan: dict[str, Any] = {}

    def __call__(self, request: Request) -> Reply:
        most_usd = limits.CALL_USD
        if request.most_usd is not None:
            most_usd = min(most_usd, request.most_usd)
        if most_usd <= 0:
            raise CallFailed(Failure.BUDGET, cost_usd=0.0)
        if self._account.hidden:
            raise CallFailed(Failure.UNKNOWN_ACCOUNT, cost_usd=0.0)
        if self._account.has_changed():
            raise CallFailed(Failure.OTHER_ACCOUNT, cost_usd=0.0)
        try:
            output = self._run(request, most_usd)
            self.plan = plan_report(output)
            # When a question is being checked, words after the JSON may take the verdict back.
            data, cost = read_reply(output, must_end_text=request.stage == Stage.VERIFY)
        except OSError as error:
            detail = f"could not prepare the call: {error}"
            raise CallFailed(Failure.CLI_ERROR, detail, 0.0) from error
        except CallFailed as failure:
            # The CLI does not know whether its budget was the day's remainder or our own ceiling.
            is_at_ceiling = max(most_usd, failure.cost_usd or 0) >= limits.CALL_USD
            if failure.kind == Failure.BUDGET and is_at_ceiling:
                failure.kind = Failure.TOO_COSTLY
            raise
        return Reply(data, cost)

    def _run(self, request: Request, most_usd: float) -> child.Output:
        claude = program.find()
        if claude is None:
            detail = "claude is not on PATH or in a usual install folder"
            raise CallFailed(Failure.NO_CLI, detail, 0.0)
        folder = paths.private_dir(os.path.join(paths.private_dir(paths.data_dir()), paths.CALLS))
        inherited = self._account.environment
        switches = {**_SWITCHES, **_within_limits(inherited), "GRASK_STAGE": str(request.stage)}
        environment = {n: v for n, v in inherited.items() if not _SESSION_VARIABLE.fullmatch(n)}
        environment.update(switches, PWD=folder, PATH=program.search_path(claude))
        overrides = self._account.overrides
        settings = json.dumps({**overrides, **_SETTINGS, "env": {**overrides["env"], **switches}})
        command = [claude, *_FLAGS, "--max-budget-usd", f"{most_usd:.6g}"]
        files = {"--system-prompt-file": request.system}
        # Other users can read argv, so only settings that are all our own may go there.
        if any(overrides.values()) or switches.get(_EXTRA_BODY):
            files["--settings"] = settings
        else:
            command += ["--settings", settings]
        return child.run(command, files, _as_plain_text(request.prompt), folder, environment)


def _within_limits(inherited: dict[str, str]) -> dict[str, str]:
    """A gateway may need thinking off, or fields of its own. Neither may raise our limits."""
    switches = {
        _THINKING: "0" if inherited.get(_THINKING) == "0" else str(limits.CALL_THINKING_TOKENS)
    }
    try:
        fields: dict[str, Any] = dict(json.loads(inherited.get(_EXTRA_BODY, "")))
    except (ValueError, TypeError, RecursionError):
        fields = {}
    kept = {name: value for name, value in fields.items() if name not in _LIMITED_FIELDS}
    return {**switches, _EXTRA_BODY: json.dumps(kept) if kept else ""}


def _as_plain_text(prompt: str) -> str:
    """The prompt in a form that the CLI will not take for a command or a file to attach."""
    prompt = _MENTION.sub(JOINER, well_formed(prompt))
    return f"Input:\n{prompt}" if _SLASH_COMMAND.match(prompt) else prompt
