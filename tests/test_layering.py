"""What may import what. Loading is checked in a fresh interpreter, and the rest in the source."""

import ast
import functools
import graphlib
import importlib.util
import subprocess
import sys
import sysconfig

import pytest

from tests.support.places import REPOSITORY
from tests.support.questions import add_question

CORE = REPOSITORY / "core" / "grask_core"
TUI = REPOSITORY / "grask_tui"
USERS_OF_STORAGE = ["jobs", "inbox", "setup", "cli"]


@functools.cache
def imports_of(path):
    """Each module or name that the file imports, inside functions too."""
    found = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            found += [f"{node.module}.{alias.name}" for alias in node.names]
    return found


def imports_in(folder):
    return [(path.name, name) for path in folder.rglob("*.py") for name in imports_of(path)]


def is_standard(name):
    if sys.version_info >= (3, 10):
        return name in sys.stdlib_module_names
    spec = importlib.util.find_spec(name)
    origin = (spec and spec.origin) or ""
    inside = origin.startswith(sysconfig.get_path("stdlib")) and "site-packages" not in origin
    return inside or name in sys.builtin_module_names


def loaded_by(code):
    """The modules that `code` loads in a Python that has the core and nothing else."""
    script = f"import sys; sys.path.append({str(CORE.parent)!r})\n{code}\nprint(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script], capture_output=True, input=b""
    )
    assert done.stderr.decode() == ""
    return set(done.stdout.decode().splitlines()[-1].split())


def within(modules, *packages):
    return {name for name in modules if any(f"{name}.".startswith(f"{p}.") for p in packages)}


@pytest.mark.parametrize("folder", [CORE, REPOSITORY / "hooks"], ids=["core", "hooks"])
def test_only_the_standard_library_is_imported(folder):
    found = {(file, name.partition(".")[0]) for file, name in imports_in(folder)}
    assert found
    assert {each for each in found if each[1] != "grask_core" and not is_standard(each[1])} == set()


def test_every_core_module_loads_with_nothing_installed():
    files = (path.relative_to(CORE.parent).with_suffix("") for path in CORE.rglob("[!_]*.py"))
    names = {".".join(file.parts) for file in files}
    assert names <= loaded_by(f"import {', '.join(names)}")


@pytest.mark.parametrize(
    ("layer", "above"),
    [
        ("privacy/masking", ["session", "change", "storage", *USERS_OF_STORAGE]),
        ("session", ["questions", "storage", *USERS_OF_STORAGE]),
        ("change", ["questions", "storage", *USERS_OF_STORAGE]),
        ("questions", ["claude", "storage", *USERS_OF_STORAGE]),
        ("claude", ["questions", "storage", *USERS_OF_STORAGE]),
        ("storage", ["questions", *USERS_OF_STORAGE]),
        ("privacy", ["questions", *USERS_OF_STORAGE]),
        ("inbox", ["questions", "jobs", "setup", "cli"]),
        ("jobs", ["inbox", "setup", "cli"]),
    ],
)
def test_no_layer_imports_one_above_it(layer, above):
    imported = [name for _, name in imports_in(CORE / layer)]
    assert imported
    assert within(imported, *(f"grask_core.{name}" for name in above)) == set()


def test_the_core_has_no_import_circle():
    """Imports inside functions, and those for types alone, count too."""
    modules = {
        ".".join(path.relative_to(CORE.parent).with_suffix("").parts): path
        for path in CORE.rglob("[!_]*.py")
    }
    needs = {
        module: {
            each
            for name in imports_of(path)
            for each in (name, name.rpartition(".")[0])
            if each in modules
        }
        for module, path in modules.items()
    }
    assert "grask_core.jobs.intake" in needs["grask_core.jobs.worker"]
    # This raises CycleError, which names the circle.
    graphlib.TopologicalSorter(needs).prepare()


def test_the_inbox_has_no_sql_and_no_job_code():
    imported = [name for _, name in imports_in(TUI)]
    assert within(imported, "sqlite3", "grask_core.storage", "grask_core.jobs") == set()


@pytest.mark.parametrize("waiting", [True, False], ids=["question", "empty"])
@pytest.mark.parametrize("words", [["status"], ["serve", "--json"], []], ids=str)
def test_reading_the_queue_loads_no_job_code(words, waiting):
    add_question(days_old=0 if waiting else 30)
    loaded = loaded_by(f"from grask_core.cli.main import main; assert main({words}) == 0")
    assert "grask_core.storage.questions" in loaded
    unwanted = ("grask_core.jobs", "grask_core.questions", "grask_core.session", "subprocess")
    assert within(loaded, *unwanted) == set()


def test_the_hook_loads_almost_nothing():
    loaded = loaded_by("import grask_core.hook")
    assert within(loaded, "grask_core") == {"grask_core", "grask_core.hook", "grask_core.paths"}
    assert within(loaded, "sqlite3", "subprocess", "pathlib", "typing") == set()


def test_package_files_are_empty():
    files = [*CORE.rglob("__init__.py"), *TUI.rglob("__init__.py")]
    assert {path.read_text() for path in files} == {""}
