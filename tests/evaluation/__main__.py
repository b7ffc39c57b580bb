"""Measure question quality: `python -m tests.evaluation --work FOLDER`."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from grask_core.claude.call import Claude
from tests.evaluation import cases, measures, topic_pairs, trials
from tests.evaluation.replies import Replies


def main(argv=None):
    args = _parse(argv)
    replies = Replies(args.work, Claude() if args.go else None)
    splits = ("tuning", "held_out") if args.held_out else ("tuning",)
    own_names, every_trial, every_pair = set(), [], []
    with tempfile.TemporaryDirectory() as scratch:
        for split in splits:
            own = [] if args.no_dialogues else cases.dialogues(split, scratch)
            own_names.update(case.name for case in own)
            public = cases.sessions(split, args.sessions, args.work) if args.sessions else []
            asked = cases.changes(public, args.ask) if public and split == "tuning" else []
            sets = {"dialogues": own, "sessions": public, "grask ask": asked}
            for name, members in sets.items():
                if members:
                    done = trials.run(members, replies, with_follow_ups=members is own)
                    every_trial += done
                    _print_table(f"{name}, {split}", measures.figures(done))
                    for trial in done if args.show else ():
                        _print_trial(trial)
            if args.pairs:
                pairs = topic_pairs.run(args.pairs, split, replies)
                every_pair += pairs
                _print_table(f"topic pairs, {split}", measures.topic_figures(pairs))
    _print_table("all", {**measures.figures(every_trial), **measures.topic_figures(every_pair)})
    return _conclude(args, replies, own_names)


def _parse(argv):
    parser = argparse.ArgumentParser(prog="python -m tests.evaluation", description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="folder for prompts and replies")
    parser.add_argument("--go", action="store_true", help="ask your own `claude`, which spends")
    parser.add_argument("--sessions", type=Path, help="has index.jsonl, tune/, check/ and repos/")
    parser.add_argument("--ask", type=int, default=0, help="run `grask ask` on this many of them")
    parser.add_argument("--no-dialogues", action="store_true", help="leave out the project's own")
    parser.add_argument("--pairs", type=Path, help='JSON lines of {"a", "b", "same"}')
    parser.add_argument("--held-out", action="store_true", help="also run the held-out third")
    parser.add_argument("--show", action="store_true", help="print each question and judgement")
    parser.add_argument("--keep", action="store_true", help="save the dialogues' replies for CI")
    args = parser.parse_args(argv)
    if args.keep and (args.no_dialogues or not args.held_out):
        parser.error("--keep replaces every kept reply, so it needs all the dialogues")
    for path in filter(None, (args.sessions, args.pairs)):
        if not path.exists():
            parser.error(f"{path} does not exist")
    return args


def _conclude(args, replies, own_names):
    replies.write_missing_prompts()
    if args.go:
        print(f"\nSpent ${replies.spent_usd:.2f}.")
    if replies.missing:
        print("\nThese figures are incomplete. Add --go, or answer each HASH.txt with a HASH.json:")
        for stage, count in Counter(request.stage for _, request in replies.missing).items():
            print(f"  {count:>3} in {args.work / 'prompts' / stage}")
        return 1
    if args.keep:
        replies.keep(own_names)
    return 0


def _print_table(title, figures):
    print(f"\n{title} (model-labelled)")
    for name, value in figures.items():
        if value not in ("-", ""):
            print(f"  {name:<42} {value}")


def _print_trial(trial):
    work = trial.work
    print(f"\n--- {trial.case.name} [{work.angle or trial.case.kind}] {trial.outcome or 'waiting'}")
    if work.candidate:
        print(f"{work.candidate.signal}: {work.candidate.topic}")
    if work.claim and not work.angle:
        print(f"{work.claim.topic}: {work.claim.hypothesis}")
    if work.question:
        if code := work.question.code:
            print(f"{code.path}:{code.line}", *code.lines, sep="\n  | ")
        print(work.question.stem)
        for index, option in enumerate(work.question.options):
            print(f"  {'*' if index == work.question.right_index else ' '} {option}")
        print(work.question.explanation)
    for judge, judgement in trial.judgements.items():
        print(f"{judge}: {judgement}")


if __name__ == "__main__":
    raise SystemExit(main())
