"""The table of subcommands. Only the module of the one that runs is imported.

Each is a function of the command's name, in the module named here. It takes a parser that already
has its description and example, adds its own arguments, and returns the exit code.
"""

from __future__ import annotations

from typing import Any

# heading: {name: (module, summary, the arguments of an example)}
GROUPS = {
    "every day": {
        "ask": ("asking", "write a question about a change in this repository", "main..HEAD"),
        "todo": ("history", "list the findings that you kept, add one, or drop one", "done 12"),
        "capture": ("capturing", "read a session --now, or catch up on past ones", "--now --go"),
        "history": ("history", "show answered and expired questions", "--markdown"),
        "pause": ("controls", "stop all reading and calls, for a while or until resumed", "2h"),
        "resume": ("controls", "end a pause or a quiet week", ""),
    },
    "after a question": {
        "dispute": (
            "feedback",
            "say that a question's right answer is wrong",
            '12 "c is true as well"',
        ),
        "vote": ("feedback", "say whether a question was worth asking", "12 y"),
        "topics": ("topics", "list, merge, split and mute topics", "merge 3 7"),
        "stats": ("stats", "show how the tool is doing", "--json"),
    },
    "privacy and cost": {
        "inspect": ("inspection", "preview what grask takes from a transcript", "FILE"),
        "exclude": ("controls", "never read sessions in a folder", "~/work/client"),
        "forget": ("forgetting", "erase a session, a project or everything", "--project ."),
        "budget": ("controls", "show or set the daily budget", "1.50"),
    },
    "set-up and repair": {
        "install": ("installing", "add the hooks and the /grask skill to Claude Code", ""),
        "uninstall": ("installing", "remove the hooks and the skill", "--purge"),
        "doctor": ("doctor", "check the set-up, and say how to fix it", "--json"),
        "retry": ("retrying", "finish jobs that failed", "--go"),
        "accounts": ("accounts", "list Claude accounts, or say that two are one", "merge 1 2"),
        "tmux": ("tmux", "print key bindings for tmux", ">> ~/.tmux.conf"),
        "skill": ("installing", "print or install the /grask skill", "--install"),
    },
    "for programs": {
        "status": ("status", "tell a status bar that a question is waiting", ""),
        "serve": ("serving", "print the waiting question as JSON, without its answer", "--json"),
        "record": ("serving", "store an answer and print the result as JSON", "12 --pick b"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}


def help_for(command: str, summary: str, example: str) -> dict[str, Any]:
    """The arguments that give a parser its description and example."""
    from argparse import RawDescriptionHelpFormatter

    return {
        "description": f"{summary[0].upper()}{summary[1:]}.",
        "epilog": f"example:\n  grask {command} {example}".rstrip(),
        "formatter_class": RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }
