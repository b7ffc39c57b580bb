"""An account: the login, API key, gateway or cloud provider that a session's requests went to.

A model call runs outside the project, where its settings are lost and the user's personal ones
win. An `Account` has what must be set again so that the call goes to the same place.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterable
from typing import Any, Callable, NamedTuple

from grask_core import paths
from grask_core.claude import identity, program, settings
from grask_core.claude.identity import API_KEY, AUTH_TOKEN, BASE_URL, OAUTH_TOKEN
from grask_core.claude.settings import NO_OPTIONS, Options, Settings
from grask_core.folders import real_path
from grask_core.text import one_line

SCRUB = "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"
# An app that starts the session sets this, and then no settings file affects the account.
_HOSTED = "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"
_SET_BY_A_SESSION = ("CLAUDE_PID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_PROJECT_DIR")

# The variables that say where a request goes, with what credential, and in what form.
_OF_ACCOUNT = re.compile(
    r"(ANTHROPIC|AWS|AZURE|GOOGLE|GCLOUD|CLOUDSDK|CLOUD_ML|VERTEX)_\w+|(?i:(https?|all|no)_proxy)"
    r"|CLAUDE_CODE_(USE_|SKIP_\w+_AUTH|CLIENT_|OAUTH_|API_KEY_)\w*"
    r"|CLAUDE_CODE_EXTRA_BODY|MAX_THINKING_TOKENS|CLAUDE_SECURESTORAGE_CONFIG_DIR"
)
_SECRET = re.compile(r"\w+_(KEY|KEY_ID|TOKEN|TOKEN_BEDROCK|SECRET|CREDENTIALS|HEADERS)")
_FILE = re.compile(r"\w+_(FILE|CONFIG|CONFIG_DIR|CREDENTIALS|CLIENT_CERT|CLIENT_KEY)")
# The settings that give a command which fetches a credential.
_HELPERS = (
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "proxyAuthHelper",
)
_MODEL_SETTINGS = ("model", "modelOverrides")
_UNKNOWN = "unknown: grask could not read the session's command line or its --settings"


class Account(NamedTuple):
    """`id` and `name` contain no secret and may be stored. The rest stays in memory.

    `hidden` means that this process cannot see the session's credential, and so makes no call.
    `hidden_id` is the id that a hook records if it can learn nothing of the credential.
    `reply_ids` is a pattern for the ids that its provider gives to replies.
    `environment` is the call's, and `overrides` are the settings that must beat the user's own.
    `has_changed` says whether a login or a settings file now gives another account.
    `is_automatic` is set for the calls that no user is waiting for.
    """

    id: str
    name: str
    uses_login: bool
    hidden: bool
    hidden_id: str
    reply_ids: str
    environment: dict[str, str]
    overrides: dict[str, Any]
    has_changed: Callable[[], bool]
    is_automatic: bool = False

    @property
    def ids(self) -> tuple[str, str]:
        """Each id under which a hook may have recorded it."""
        return self.id, self.hidden_id

    def __repr__(self) -> str:
        return f"Account({self.id!r}, {self.name!r})"


def of_hook(project: str | None) -> Account:
    """The account of the session that started this process.

    A hook inherits the session's variables, those from its settings included, except for the
    credentials that Claude Code withholds.
    """
    if "CLAUDECODE" not in os.environ:
        return of_shell(project)
    project = _resolved(os.environ.get("CLAUDE_PROJECT_DIR") or project)
    found = settings.read(project, settings.session_options())
    env, configured = dict(os.environ), _applied(found)["env"]
    unknown = _withheld(found) - configured.keys()
    if found.options.given is None:
        # Its command line or its --settings could not be read, and may have named another API key.
        unknown.add(API_KEY)
    for name in configured.keys() - env.keys():
        if _is_kept_from_hooks(name, env):
            env[name] = configured[name]
        elif configured[name] and _OF_ACCOUNT.fullmatch(name):
            # The session did not take this from its settings, and what it did take is unknown.
            unknown.add(name)
    # A project that has been deleted may have named both this gateway and an apiKeyHelper.
    is_gone = project is not None and not os.path.isdir(settings.existing_folder(project))
    if is_gone and env.get(BASE_URL) != configured.get(BASE_URL) and AUTH_TOKEN not in env:
        unknown |= {API_KEY} - env.keys()
    return _account(env, unknown, found, project)


def of_shell(project: str | None, options: Options = NO_OPTIONS) -> Account:
    """The account of a session that this shell would start in `project`."""
    project = _resolved(project)
    found = settings.read(project, options)
    env, unknown = dict(os.environ), set[str]()
    if is_inside_a_session():
        if project and project == _resolved(env.get("CLAUDE_PROJECT_DIR")):
            return of_hook(project)
        # What the surrounding session took from its own project's settings does not apply here.
        unchanged = program.launch_variables()
        altered = {
            n for n in env if _OF_ACCOUNT.fullmatch(n) and not (unchanged and unchanged.get(n))
        }
        env = {name: value for name, value in env.items() if name not in altered}
        unknown = _withheld(found) | (altered if unchanged is None else altered & unchanged.keys())
    configured = _applied(found)["env"]
    return _account({**env, **configured}, unknown - configured.keys(), found, project)


def is_inside_a_session() -> bool:
    """An editor's extension also sets CLAUDECODE in its terminals, which are ordinary shells."""
    return "CLAUDECODE" in os.environ and any(name in os.environ for name in _SET_BY_A_SESSION)


def _account(
    env: dict[str, str], unknown: set[str], found: Settings, project: str | None
) -> Account:
    """`env` has the session's variables, and `unknown` names those whose values we cannot see."""
    env = _as_the_session_read_it(env, found, project)
    configured = _applied(found)["env"]
    from_shell = {name: value for name, value in env.items() if name not in configured}
    withheld = [name for name in from_shell if env[name] and _is_kept_from_hooks(name, env)]

    def account_of(variables: dict[str, str], files: Settings) -> identity.Identity:
        return identity.describe(variables, _helper_identity(files, project), files.state)

    def facts_given(files: Settings) -> dict[str, str]:
        return account_of({**from_shell, **_applied(files)["env"]}, files).facts

    checksums = {n: sum_ for n, sum_ in (program.withheld() or {}).items() if sum_ and n in unknown}
    own = account_of({**env, **_stand_ins(unknown), **checksums}, found)
    as_hooks_see_it = account_of({**env, **_stand_ins([*unknown, *withheld])}, found)
    hidden, at_first = not unknown.isdisjoint(own.facts), facts_given(found)
    return Account(
        id=_id_of(own.facts),
        name=_UNKNOWN if hidden and found.options.given is None else _name(own.name, hidden),
        uses_login=identity.LOGIN in own.facts,
        hidden=hidden,
        hidden_id=_id_of(as_hooks_see_it.facts),
        reply_ids=own.reply_ids,
        environment=_environment(env),
        overrides=_overrides(env, found, project),
        has_changed=lambda: facts_given(settings.read(project, found.options)) != at_first,
    )


def _resolved(project: str | None) -> str | None:
    return real_path(project) if project else None


def _applied(found: Settings) -> dict[str, Any]:
    """The settings that affect the account."""
    return {"env": {}} if identity.is_on(os.environ.get(_HOSTED)) else found.in_project()


def _is_kept_from_hooks(name: str, env: dict[str, str]) -> bool:
    if identity.is_on(env.get(SCRUB)) or identity.is_on(env.get(_HOSTED)):
        return _SECRET.fullmatch(name) is not None
    return name.startswith(OAUTH_TOKEN)


def _withheld(found: Settings) -> set[str]:
    """The variables that the session has and this process lacks."""
    known = program.withheld()
    names = set(known or ())
    if known is None:
        # The session's process cannot be read, so assume an API key wherever one would be withheld.
        names = {API_KEY} if _is_kept_from_hooks(API_KEY, dict(os.environ)) else set()
    # An app that hands the session a token says whose it is. The login may be the same account.
    owner = [os.environ.get(f"CLAUDE_CODE_{part}_UUID") for part in ("ACCOUNT", "ORGANIZATION")]
    if all(owner) and tuple(owner) == identity.login(found.state):
        names = {name for name in names if not name.startswith(OAUTH_TOKEN)}
    return set(filter(_OF_ACCOUNT.fullmatch, names))


def _stand_ins(names: Iterable[str]) -> dict[str, str]:
    """Fixed values for unknown variables, so that a hidden account still has an id and a name."""
    return {name: "1" if name.startswith("CLAUDE_CODE_USE_") else "unknown" for name in names}


def _as_the_session_read_it(
    env: dict[str, str], found: Settings, project: str | None
) -> dict[str, str]:
    env = dict(env)
    # A session leaves alone an API key that the user declined, and `claude -p` would use it.
    declined = settings.section(found.state, "customApiKeyResponses").get("rejected")
    if API_KEY in env and isinstance(declined, list) and env[API_KEY][-20:] in declined:
        del env[API_KEY]
    # A relative path meant a file in the project, and a call runs somewhere else.
    for name, value in env.items():
        is_path = _OF_ACCOUNT.fullmatch(name) and _FILE.fullmatch(name)
        if project and is_path and value and not value.startswith("~"):
            env[name] = os.path.join(settings.existing_folder(project), value)
    return env


def _helper_identity(found: Settings, project: str | None) -> str:
    """The apiKeyHelper, and its repository where the same words could mean another program."""
    command = _applied(found).get("apiKeyHelper")
    if not isinstance(command, str) or not command.strip():
        return ""
    if project is None:
        return command
    words = re.findall(r"[^\s\"'`;|&<>()\0]+", command)
    relative = [word for word in words if not word.startswith(("/", "~", "$HOME"))]
    folder = settings.existing_folder(project)
    names_a_file = any(os.path.isfile(os.path.join(folder, word)) for word in relative)
    runs_in_place = command == found.project.get("apiKeyHelper") and words[:1] == relative[:1]
    if names_a_file or runs_in_place:
        return f"{command}\n{settings.repository(project)}"
    return command


def _id_of(facts: dict[str, str]) -> str:
    config = os.path.realpath(paths.claude_config_dir())
    return hashlib.sha256(json.dumps([config, facts], sort_keys=True).encode()).hexdigest()[:16]


def _name(name: str, hidden: bool) -> str:
    config = paths.claude_config_dir()
    if os.path.realpath(config) != os.path.realpath(os.path.expanduser("~/.claude")):
        name += f" with CLAUDE_CONFIG_DIR={config}"
    return one_line(f"{name}, hidden from hooks" if hidden else name)


def _environment(env: dict[str, str]) -> dict[str, str]:
    """Our own environment, with the variables that choose the account taken from `env`."""
    inherited = {
        n: v for n, v in os.environ.items() if not _OF_ACCOUNT.fullmatch(n) and n != _HOSTED
    }
    of_account = {n: v for n, v in env.items() if _OF_ACCOUNT.fullmatch(n)}
    return {**inherited, **paths.config_variable(), **of_account}


def _overrides(env: dict[str, str], found: Settings, project: str | None) -> dict[str, Any]:
    """What must be set again outside the project. An empty value switches a thing off."""
    applied, personal = _applied(found), found.outside_project()
    by_default = {**_environment(env), **personal["env"]}
    names = {*env, *filter(_OF_ACCOUNT.fullmatch, by_default)} - {_HOSTED, "CLAUDE_CONFIG_DIR"}
    overrides: dict[str, Any] = {
        "env": {name: env.get(name, "") for name in names if env.get(name) != by_default.get(name)}
    }
    for helper in _HELPERS:
        command = applied.get(helper)
        if project and isinstance(command, str) and command.strip():
            folder = shlex.quote(settings.existing_folder(project))
            overrides[helper] = f"cd {folder} 2>/dev/null\n{command}"
        elif personal.get(helper) and not command:
            overrides[helper] = ""
    # A project with a provider of its own may have no access to the user's usual model.
    own = [found.project, found.options.given or {}]
    if any("apiKeyHelper" in s or any(map(_OF_ACCOUNT.fullmatch, s.get("env", ()))) for s in own):
        overrides.update({key: applied[key] for key in _MODEL_SETTINGS if key in applied})
    return overrides
