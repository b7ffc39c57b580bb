"""Topic identity, through the real triage prompt.

Every pair's first name is listed as a known topic. A developer then asks about its second name,
and the pair counts as merged when triage gives that turn the first name's id, or that very name.
"""

import contextlib
import json
from pathlib import Path

from grask_core.questions import triage
from grask_core.questions.evidence import Quote, Speaker
from grask_core.questions.material import Material
from grask_core.text import fold
from tests.evaluation.cases import in_split
from tests.evaluation.replies import NoReply

TURNS_A_SESSION = 9


def run(path, split, replies):
    """(labelled the same, merged) for each pair that has a reply."""
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    everything = [json.loads(line) for line in lines if line.strip()]
    known = list(enumerate(sorted({pair["a"] for pair in everything}), start=1))
    ids = {name: number for number, name in known}
    pairs = in_split(everything, split)
    sessions = -(-len(pairs) // TURNS_A_SESSION)
    results = []
    for start in range(sessions):
        batch = pairs[start::sessions]
        with contextlib.suppress(NoReply):
            candidates = _triage(batch, known, replies.for_case("topic pairs"))
            for turn, pair in enumerate(batch):
                merged = any(
                    candidate.topic_id == ids[pair["a"]] or fold(candidate.topic) == fold(pair["a"])
                    for candidate in candidates
                    if candidate.turn == turn
                )
                results.append((pair["same"], merged))
    return results


def _triage(batch, known, model):
    quotes = tuple(
        Quote(turn, Speaker.DEVELOPER, f"about {pair['b']}: why does it work like that?")
        for turn, pair in enumerate(batch)
    )
    session = Material(tuple(range(len(batch))), (), quotes)
    reply = model(triage.request(session, known)._replace(stage="topics"))
    return triage.read_candidates(reply.data, session, known)[0]
