"""The one source of time. Tests replace `now`, so call it as `clock.now()`."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone


def now() -> datetime:
    return datetime.now(timezone.utc)


def stamp(when: datetime | None = None) -> str:
    """grask 0.1's timestamp format, which sorts as text."""
    return (when or now()).astimezone(timezone.utc).isoformat()


def ago(days: float = 0, minutes: float = 0) -> str:
    return stamp(now() - timedelta(days=days, minutes=minutes))


def parse(text: object) -> datetime | None:
    if not isinstance(text, str):
        return None
    try:
        when = datetime.fromisoformat(text.replace("Z", "+00:00"))
        return when.astimezone(timezone.utc) if when.tzinfo else when.replace(tzinfo=timezone.utc)
    except (ValueError, OverflowError):
        return None


def later(text: str, days: float) -> str:
    return stamp((parse(text) or now()) + timedelta(days=days))


def local(text: str, pattern: str | None = None) -> str:
    """The local date, or whatever `pattern` asks for."""
    if not (when := parse(text)):
        return "an unknown date"
    here = when.astimezone()
    return here.strftime(pattern) if pattern else here.date().isoformat()


def start_of_today() -> str:
    return stamp(now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0))
