"""The encounter, with all that the user has done to the screen but has not stored."""

from __future__ import annotations

from grask_core.types import Line
from grask_tui.encounter import Encounter
from grask_tui.entry import Entry


class View:
    def __init__(self, encounter: Encounter, colour: bool = True) -> None:
        self.encounter = encounter
        self.colour = colour
        self.highlight: int | None = None
        self.skip_offered = False
        self.entry: Entry | None = None
        self.helping = False
        self.ignoring_keys = False
        self.top = 0
        # The inbox that an example was opened from.
        self.behind: Encounter | None = None
        self.installing = False
        self.install_report: list[Line] = []

    def clear(self) -> None:
        self.highlight, self.skip_offered, self.entry = None, False, None

    @property
    def is_welcoming(self) -> bool:
        return self.encounter.phase == "empty" and not self.encounter.wired

    @property
    def closes_on_any_key(self) -> bool:
        encounter = self.encounter
        nothing_to_do = encounter.phase not in ("question", "result")
        return encounter.popup and nothing_to_do and not (self.installing or self.helping)

    def allows(self, action: str) -> bool:
        """Whether a key's action applies now. Both the bindings and the footer go by this."""
        encounter = self.encounter
        if action == "quit":
            return True
        if self.entry:
            return False
        if action in ("move", "page", "edge", "leave", "help"):
            return True
        if self.helping:
            return False
        if action in ("install", "example"):
            return self.is_welcoming and not self.installing
        if encounter.phase == "question":
            return action in ("pick", "skip", "object", "confirm")
        if encounter.result is None:
            return False
        if action == "vote":
            return encounter.result.outcome != "premise_rejected"
        if action == "mute":
            return not encounter.muted and bool(encounter.question and encounter.question.topic)
        return action == "confirm" and (encounter.popup or self.behind is not None)
