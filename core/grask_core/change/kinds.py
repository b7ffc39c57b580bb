"""Which files are source or configuration. A file of any other kind is never sent.

To have grask read another language, add its extension to `_SOURCE_EXTENSIONS`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from grask_core import limits
from grask_core.privacy.masking.secrets import is_secret_file, mask_path

_SOURCE_EXTENSIONS = """
    py pyi pyx ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro go rs zig nim d v odin
    c h cc cpp cxx hh hpp hxx cu cuh ino m mm swift java kt kts scala sc groovy gradle clj cljs cljc
    cs fs fsx vb razor cshtml dart rb rake gemspec erb php pl pm lua r jl ex exs heex erl hrl hs elm
    ml mli gleam lisp el scm rkt cr f90 f95 pas sol move gd glsl hlsl wgsl metal sv vhd asm s vim
    sh bash zsh fish nu ps1 psm1 bat cmd awk tcl sql prisma graphql gql proto thrift
    html htm css scss sass less j2 jinja jinja2 twig hbs ejs tmpl tpl liquid
    tf hcl nix bicep cue rego jsonnet bzl bazel cmake mk dockerfile nginx service timer
    toml ini cfg conf properties csproj fsproj xaml
"""
_SOURCE_NAME = re.compile(
    r"(?:docker|container)file(?:[.-][\w-]+)?|cmakelists\.txt|requirements[\w-]*\.txt|go\.mod"
    r"|(?:make|gnumake|just|rake|gem|proc|jenkins|vagrant|caddy|pod|fast|tilt)file|meson\.build"
    r"|crontab|\.(?:htaccess|gitignore|dockerignore|gitattributes|editorconfig|\w*shrc)"
)
# These formats carry data as often as configuration, so the file's name or folder has to say which.
_DATA_FORMATS = ("json", "jsonc", "json5", "yaml", "yml", "xml", "plist")
_CONFIGURATION_NAME = re.compile(
    r"(?:package|composer|deno|biome|turbo|nx|vercel|firebase|wrangler|renovate|angular|app|tasks"
    r"|plugin|hooks|pom|web|info|pubspec|chart|values|kustomization|serverless|template|action"
    r"|render|mkdocs|taskfile|skaffold|cloudbuild|buildspec|codecov|pnpm-workspace|ingress"
    r"|deployment|service|cronjob)(?:[.-](?:dev|prod|production|staging|test))?\.\w+$"
    r"|\.[\w.-]*(?:rc|ci|travis|goreleaser|golangci|rubocop)[.-]"
    r"|.*(?:config|settings|manifest|schema|compose|openapi|swagger|pipelines?|playbook)\b"
)
_FOLDER_OF_YAML_CONFIGURATION = re.compile(
    r"(?:^|/)(?:\.github|\.gitlab|\.circleci|\.buildkite|ci|conf|configs?|deploy\w*|k8s|kubernetes"
    r"|helm|charts|manifests|infra\w*|ansible|roles|workflows|docker)/.*\.ya?ml$"
)
# These are source files only outside a folder of data.
_MAY_BE_DATA = (*_DATA_FORMATS, "sql", "html", "htm", "toml", "ini", "properties")
_DATA_FOLDER = re.compile(
    r"(?:^|/)_*(?:data|datasets?|fixtures?|seeds?|dumps?|backups?|exports?|testdata|snapshots)_*/"
)
_SQL_ROW = re.compile(r"\s*(?:insert into .* values\s*)?\(\s*['\d]", re.IGNORECASE)
_GENERATED_NAME = re.compile(
    r"[-.]lock\.(?:json|ya?ml|hcl|toml)$|\.min\.\w+$|\.(?:pb|gen|generated|g)\.\w+$"
    r"|_(?:pb2|generated)\.\w+$|(?:^|/)_*generated_*/"
)
_GENERATED_HEADER = re.compile(r"@generated|(?:auto-?|code )generated|do not edit", re.IGNORECASE)
_OTHERS_CODE = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|site-packages|third[_-]?party|\.?venv|\.git|pods)/"
)
# A project can have such a folder of its own. Tools put theirs beside the package's manifest.
_TOOL_FOLDER = re.compile(r"(?:^|/)(?=(?:vendor|dist)/)")
_MANIFESTS = ("package.json", "go.mod", "composer.json", "Gemfile", "Cargo.toml", "pyproject.toml")
_EXTENSIONS = frozenset(_SOURCE_EXTENSIONS.split())

NOT_SOURCE = "not source code or configuration"
GENERATED = "generated, or another project's code"


def why_not_by_name(top: str, path: str) -> str | None:
    """Why the file at this path from the checkout's top is not opened, if it is not."""
    lowered = path.lower()
    name = os.path.basename(lowered)
    extension = name.rpartition(".")[2] if "." in name else ""
    if extension in _DATA_FORMATS:
        is_known = _CONFIGURATION_NAME.match(name) or _FOLDER_OF_YAML_CONFIGURATION.search(lowered)
    else:
        is_known = _SOURCE_NAME.fullmatch(name)
    # A file with no extension may be a script, which only its first line can show.
    if not (is_known or not extension or extension in _EXTENSIONS) or not path.isprintable():
        return NOT_SOURCE
    if extension in _MAY_BE_DATA and _DATA_FOLDER.search(lowered):
        return NOT_SOURCE
    if is_secret_file(path) or mask_path(path) != path:
        return "named like a file of secrets"
    if _GENERATED_NAME.search(lowered) or _OTHERS_CODE.search(lowered):
        return GENERATED
    for found in _TOOL_FOLDER.finditer(path):
        beside = (os.path.join(top, path[: found.end()], manifest) for manifest in _MANIFESTS)
        if not found.end() or any(map(os.path.exists, beside)):
            return GENERATED
    return None


def why_not_by_content(path: str, lines: Sequence[str]) -> str | None:
    name = os.path.basename(path).lower()
    if not ("." in name or _SOURCE_NAME.fullmatch(name) or "".join(lines[:1]).startswith("#!")):
        return NOT_SOURCE
    if name.endswith(".sql") and _has_rows_of_data(lines):
        return NOT_SOURCE
    if any(map(_GENERATED_HEADER.search, lines[:3])):
        return GENERATED
    if all(any(line.startswith(sign * 7 + " ") for line in lines) for sign in "<>"):
        return "in a merge conflict"
    return "too long" if len(lines) > limits.FILE_LINES else None


def _has_rows_of_data(lines: Sequence[str]) -> bool:
    is_dump = any(line.lower().endswith("from stdin;") for line in lines)
    return is_dump or sum(bool(_SQL_ROW.match(line)) for line in lines) >= limits.SQL_DATA_ROWS
