"""A model made of kept replies. Each is filed under its prompt's hash, so an edit orphans it."""

import hashlib
import json
from pathlib import Path

from grask_core.errors import CallFailed
from grask_core.types import Reply

KEPT = Path(__file__).with_name("replies")


class NoReply(Exception):
    """The prompt has no reply yet, so its case can go no further."""


def digest(request):
    text = "\0".join((request.stage, request.system, request.prompt))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Replies:
    """Looks in the repository, then in `work`. What is missing is asked of `live`, if given."""

    def __init__(self, work=None, live=None):
        self._work = work and Path(work)
        self._live = live
        self._kept = {}
        for path in KEPT.glob("*.json"):
            self._kept.update(json.loads(path.read_text(encoding="utf-8")))
        self.used = []
        self.missing = []
        self.spent_usd = 0.0

    def for_case(self, name):
        return lambda request: Reply(self._reply(name, request), None)

    def _reply(self, name, request):
        key = digest(request)
        data = self._kept[key]["reply"] if key in self._kept else self._from_work(request, key)
        if data is None:
            self.missing.append((name, request))
            raise NoReply(request.stage)
        self.used.append((name, request.stage, key, data))
        return data

    def _from_work(self, request, key):
        if self._work is None:
            return None
        folder = self._work / "replies"
        folder.mkdir(parents=True, exist_ok=True)
        saved = folder / f"{key}.json"
        handed_in = self._work / "prompts" / request.stage / f"{key}.json"
        if handed_in.exists():
            _read(handed_in)
            handed_in.replace(saved)
        if not saved.exists() and self._live:
            try:
                reply = self._live(request)
            except CallFailed as failure:
                raise SystemExit(f"{request.stage}: {failure.kind}: {failure.detail}") from failure
            self.spent_usd += reply.cost_usd or 0
            saved.write_text(json.dumps(reply.data), encoding="utf-8")
        return _read(saved) if saved.exists() else None

    def write_missing_prompts(self):
        """One folder for each stage, so that whoever answers it need see no other."""
        for stale in self._work.glob("prompts/*/*.txt"):
            stale.unlink()
        for _, request in self.missing:
            path = self._work / "prompts" / request.stage / f"{digest(request)}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{request.system}\n\n{request.prompt}\n", encoding="utf-8")

    def keep(self, names):
        """Replace the repository's replies with those that these cases used."""
        by_stage = {}
        for name, stage, key, data in self.used:
            if name in names:
                by_stage.setdefault(stage, {})[key] = {"case": name, "reply": data}
        KEPT.mkdir(exist_ok=True)
        for stale in KEPT.glob("*.json"):
            stale.unlink()
        for stage, entries in by_stage.items():
            text = json.dumps(entries, ensure_ascii=False, indent=1)
            (KEPT / f"{stage}.json").write_text(text + "\n", encoding="utf-8")


def _read(path):
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise SystemExit(f"{path} is not JSON: {error}") from error
    if not isinstance(data, dict):
        raise SystemExit(f"{path} is not a JSON object")
    return data
