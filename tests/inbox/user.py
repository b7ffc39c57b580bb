"""Someone at the inbox, through Textual's Pilot. The guard's clock moves only when they say."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Offset

from grask_core import limits
from grask_core.inbox.encounter import Encounter
from grask_core.inbox.inbox import Inbox
from grask_core.storage.database import open_database
from grask_tui.app import InboxApp
from grask_tui.guard import Guard
from tests.support.terminal import WAIT_SECONDS


class Stopwatch:
    def __init__(self):
        self.seconds = 0.0

    def __call__(self):
        return self.seconds


class User:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def lines(self):
        # Textual's public way to read a screen goes cell by cell, which is far slower.
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """The screen with its wrapping undone."""
        return " ".join(" ".join(self.lines).split())

    @property
    def has_left(self):
        return self.app.return_code == 0

    async def wait(self, seconds):
        self.app.guard.now.seconds += seconds
        await self.app.release()

    async def hit(self, key):
        """Press a key now, and let no time pass."""
        name = {"\n": "enter", " ": "space"}.get(key, key)
        await self.app.on_event(events.Key(name, key if len(key) == 1 else None))

    async def press(self, *keys):
        """Press each key by itself."""
        for key in keys:
            await self.wait(limits.TEXT_PAUSE_SECONDS)
            await self.hit(key)
            await self.wait(limits.KEY_PAUSE_SECONDS + 0.01)
            await self.settle()

    async def type(self, keys, gap=0.1, settle=True):
        """After a pause, type a string, or a list of key names."""
        await self.wait(limits.TEXT_PAUSE_SECONDS)
        for key in keys:
            await self.hit(key)
            await self.wait(gap)
            if self.app.reason_box and len(key) > 1:
                await self.settle()
        if settle:
            await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def click(self, text):
        row = next(row for row, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=Offset(self.lines[row].index(text), row))
        await self.settle()

    async def settle(self):
        if not self.has_left:
            await self.pilot.pause()
        while not self.has_left and len(self.app.workers):
            await self.pilot.pause()
            await self.pilot.pause()

    async def after_a_poll(self):
        self.app.poll()
        await self.settle()
        await self.settle()
        return self.text

    async def wait_for(self, text):
        deadline = time.monotonic() + WAIT_SECONDS
        while text not in self.text:
            assert time.monotonic() < deadline, "\n".join(self.lines)
            await asyncio.sleep(0.02)


@asynccontextmanager
async def opened(size=(80, 24), popup=False):
    with Inbox() as inbox:
        encounter = Encounter(inbox, popup=popup)
        encounter.open()
        app = InboxApp(encounter, Guard(Stopwatch()))
        async with app.run_test(size=size) as pilot:
            user = User(app, pilot)
            await user.settle()
            yield user


def stored():
    """Every row that a key could add or change."""
    with open_database() as db:
        tables = ("asks", "answers", "votes", "disputes", "todos", "topics WHERE muted")
        return [[tuple(row) for row in db.rows(f"SELECT * FROM {table}")] for table in tables]
