"""The program behind the fake `claude`. `FakeClaude` writes its script and reads its records."""

import fcntl
import json
import os
import subprocess
import sys
import time

from fake_claude_replies import default_reply

# A test that fails before it releases a call must not leave that call running.
LONGEST_BLOCK_SECONDS = 120


def main(folder, arguments):
    with open(os.path.join(folder, "script.json")) as file:
        script = json.load(file)
    if "--version" in arguments:
        print(f"{script['version']} (Claude Code)")
        return 0
    if arguments[:2] == ["auth", "status"]:
        method = "claude.ai" if script["logged_in"] else "none"
        print(json.dumps({"loggedIn": script["logged_in"], "authMethod": method}))
        return 0 if script["logged_in"] else 1
    refusals = [script["refusals"][word] for word in arguments if word in script["refusals"]]
    if refusals:
        print(refusals[0], file=sys.stderr)
        return 1

    call = describe_call(arguments)
    stage = call["stage"]
    earlier = record(folder, "calls", call)
    steps = script["stages"].get(stage, {"skip": 0, "steps": [{}]})
    position = sum(other["stage"] == stage for other in earlier) - steps["skip"]
    step = steps["steps"][min(position, len(steps["steps"]) - 1)]
    return perform(step, call, folder)


def describe_call(arguments):
    started, system = time.time(), None
    if "--system-prompt-file" in arguments:
        with open(arguments[arguments.index("--system-prompt-file") + 1], "rb") as file:
            system = file.read().decode()
    settings = arguments[arguments.index("--settings") + 1] if "--settings" in arguments else "{}"
    if not settings.startswith("{"):
        with open(settings) as file:
            settings = file.read()
    return {
        "stage": os.environ.get("GRASK_STAGE"),
        "argv": arguments,
        "stdin": sys.stdin.buffer.read().decode(),
        "system": system,
        "settings": json.loads(settings),
        "env": dict(os.environ),
        "cwd": os.getcwd(),
        "pid": os.getpid(),
        "started": started,
    }


def record(folder, name, entry):
    """Append `entry`, and return the entries before it."""
    with open(os.path.join(folder, f"{name}.jsonl"), "a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        earlier = [json.loads(line) for line in file]
        file.write(json.dumps(entry) + "\n")
    return earlier


def perform(step, call, folder):
    if "shell" in step:
        subprocess.run(step["shell"], shell=True, stdin=subprocess.DEVNULL, check=False)
    time.sleep(step.get("sleep", 0))
    give_up = time.monotonic() + LONGEST_BLOCK_SECONDS
    while step.get("block") and not os.path.exists(os.path.join(folder, "released")):
        if time.monotonic() > give_up:
            return 1
        time.sleep(0.01)
    stdout = step.get("stdout")
    if stdout is None:
        data = step["data"] if "data" in step else default_reply(call["stage"], call["stdin"])
        result = {"type": "result", "subtype": "success", "is_error": False}
        result.update(result=json.dumps(data), total_cost_usd=step.get("cost_usd", 0.01))
        stdout = json.dumps(result)
    if "plan" in step:
        report = {"type": "rate_limit_event", "rate_limit_info": step["plan"]}
        stdout = f"[{json.dumps(report)}, {stdout}]"
    record(folder, "ends", {"pid": call["pid"], "started": call["started"], "ended": time.time()})
    sys.stdout.buffer.write(stdout.encode(errors="surrogateescape"))
    sys.stderr.buffer.write(step.get("stderr", "").encode())
    return step.get("status", 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
