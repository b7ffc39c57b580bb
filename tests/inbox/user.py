"""Someone at the inbox, through Textual's Pilot."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Region

from grask_core.delivery.inbox import Inbox
from grask_tui.app import InboxApp
from grask_tui.canvas import Canvas
from grask_tui.encounter import Encounter
from grask_tui.view import View
from tests.support.terminal import WAIT_SECONDS


class User:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def lines(self):
        strips = self.app.query_one(Canvas).render_lines(Region(0, 0, *self.app.size))
        return [strip.text.rstrip() for strip in strips]

    @property
    def text(self):
        """The screen with its wrapping undone."""
        return " ".join(" ".join(self.lines).split())

    @property
    def footer(self):
        return " ".join([line for line in self.lines if line][-1].split())

    @property
    def has_left(self):
        return self.app.return_code == 0

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    async def click(self, text):
        row = next(row for row, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(self.lines[row].index(text), row))
        await self.pilot.pause()

    async def after_a_poll(self):
        self.app.poll()
        await self.pilot.pause()
        return self.text

    async def wait_for(self, text):
        deadline = time.monotonic() + WAIT_SECONDS
        while text not in self.text:
            assert time.monotonic() < deadline, "\n".join(self.lines)
            await asyncio.sleep(0.02)


@asynccontextmanager
async def opened(size=(80, 24), popup=False, colour=True):
    with Inbox() as inbox:
        encounter = Encounter(inbox, popup=popup)
        encounter.open()
        app = InboxApp(View(encounter, colour))
        async with app.run_test(size=size) as pilot:
            yield User(app, pilot)


def answer_elsewhere(index=1):
    with Inbox() as inbox:
        inbox.pick(inbox.current(), index)
