"""The table of subcommands. Only the module of the one that runs is imported.

Each is a function of the command's name, in the module named here. It takes a parser that already
has its description and example, adds its own arguments, and returns the exit code.
"""

from __future__ import annotations

# name: (module, summary, example)
COMMANDS = {
    "install": ("wiring", "wire the hook and the /grask skill into Claude Code", "grask install"),
    "uninstall": ("wiring", "remove the hook and the skill", "grask uninstall --purge"),
    "doctor": ("doctor", "check the set-up, and say how to fix it", "grask doctor --json"),
    "tmux": ("tmux", "print key bindings for tmux", "grask tmux >> ~/.tmux.conf"),
    "status": ("status", "tell a status bar that a question is waiting", "grask status"),
    "inspect": ("inspection", "preview what grask takes from a transcript", "grask inspect FILE"),
    "capture": ("catch_up", "catch up on past sessions", "grask capture --recent 7 --go"),
    "retry": ("retrying", "finish captures that failed", "grask retry --go"),
    "pause": ("controls", "stop capturing, for a while or until resumed", "grask pause 2h"),
    "resume": ("controls", "end a pause or a quiet week", "grask resume"),
    "exclude": ("controls", "never read sessions in a folder", "grask exclude ~/work/client"),
    "budget": ("controls", "show or set the daily spending cap", "grask budget 1.50"),
    "forget": (
        "forgetting",
        "erase a session, a project or everything",
        "grask forget --project .",
    ),
    "vote": ("looking_back", "say whether a question was worth asking", "grask vote 12 y"),
    "topics": ("topic_commands", "list, merge, split and mute topics", "grask topics merge 3 7"),
    "history": ("looking_back", "show answered questions", "grask history --markdown"),
    "stats": ("looking_back", "show how the tool is doing", "grask stats --json"),
    "serve": (
        "machine",
        "print the waiting question as JSON, without its key",
        "grask serve --json",
    ),
    "record": (
        "machine",
        "store an answer and print the result as JSON",
        "grask record 12 --pick b",
    ),
    "skill": ("wiring", "print or install the /grask skill", "grask skill --install"),
}
