"""Moving the highlight and the page, so that the arrows alone can reach every line."""

from __future__ import annotations

from grask_tui.frame import Frame
from grask_tui.view import View


def move(view: View, frame: Frame, direction: int) -> None:
    """Highlight the next option. If there is none, or text would go by unseen, scroll instead."""
    target = _next_option(view, direction)
    if target is None:
        view.top = frame.top + direction
        return
    distance = frame.top_showing(target) - frame.top
    if abs(distance) > frame.room:
        view.top = frame.top + (1 if distance > 0 else -1) * max(frame.room - 1, 1)
    else:
        view.highlight, view.top = target, frame.top + distance


def show_what_matters(view: View, frame: Frame) -> None:
    """Scroll to whatever waits for a key, or else to the result or the highlight."""
    encounter = view.encounter
    if view.entry or view.skip_offered or encounter.refusal:
        view.top = frame.top_showing("prompt")
    elif encounter.phase in ("result", "closed"):
        view.top = frame.top_showing("result")
    elif view.highlight is not None:
        view.top = frame.top_showing(view.highlight)


def _next_option(view: View, direction: int) -> int | None:
    question = view.encounter.question
    if question is None or not view.allows("pick"):
        return None
    if view.highlight is None:
        # Going up from a scrolled page means rereading it.
        if direction < 0:
            return None if view.top > 0 else len(question.options) - 1
        return 0
    target = view.highlight + direction
    return target if 0 <= target < len(question.options) else None
