"""Lines that people type into a shell or Claude Code. Each is typed with its Enter."""

COMMANDS = [
    *("ls", "cd", "cd ..", "cd -", "pwd", "clear", "exit", "q", "quit", "bc", "dc", "cc", "ab"),
    *("c", "d", "s", "w", "y", "n", "m", "o", "p", "i", "e", "h", "j", "k", "1", "2", "42", "?"),
    *("sudo ls", "make", "make test", "npm test", "npm i", "yarn", "node", "man w", "mv a b"),
    *("git status", "git add -p", "git checkout -b a", "gco -", "kubectl get pods", "k9s", "jobs"),
    *("jq . a", "docker ps -a", "cat a", "cp a b", "ssh db", "sl", "which python", "watch ls"),
    *("whoami", "wc -l", "open .", "python -m pytest -q", "pip install -e .", "echo $?", "htop"),
    *("history", "brew up", "bun dev", "ag todo", "./a.out", "~/bin/x", "!!", ":wq", "jj", "kk"),
    *("sleep 1", "head -n 3", " ls", "nano", "ps aux | grep a", "is_ok && echo y", "SELECT 1;"),
]
PROMPTS = [
    *("continue", "do it", "yes", "no", "ok", "y or n", "a new test", "plan b", "option c", "b is"),
    *("why is this failing?", "what about a", "wait", "w is wrong", "wrong", "wrong file", "stop"),
    *("add a test", "a b c d", "1 and 2", "2 please", "commit and push", "ship it", "lgtm", "more"),
    *("make it so", "now do d", "please", "i think so", "explain", "help", "Actually, no", "YES"),
    *("s / a / b", "see /wrong here", "да, продолжай", "続けて", "ça va", "? what", "o k", "m m"),
]
SLASH_COMMANDS = [
    *("/", "/clear", "/compact", "/grask", "/grask now", "/model", "/w", "/wro", "/wrongly done"),
    *("/wrong-file", "/write a test", "/usr/bin/w", "/ wrong", "//wrong", "/review 1", "/exit"),
]
LINES = [*COMMANDS, *PROMPTS, *SLASH_COMMANDS]
# Each begins with keys that mean something on one of the screens.
SLOW_LINES = [
    *("cd ..", "make", "ssh host", "npm test", "ls", "w", "yarn", "top", "awk", "sqlite3", "c"),
    *("any", "do it", "ok", "ps", "rr", "rm a", "r", "ip a", "t", "y", "django"),
]

KEY_RUNS = [
    ["up", "enter"],
    ["up", "up", "enter"],
    ["down", "enter"],
    ["enter", "enter", "enter"],
    ["c", "d", "tab", "enter"],
    ["c", "backspace", "l", "s", "enter"],
    ["ctrl+r", "s", "enter"],
    ["escape", ":", "w", "enter"],
    ["ctrl+l", "y", "enter"],
]
