import subprocess
import sys

from tests.support.questions import add_question, outcomes


def test_with_no_database_it_prints_and_creates_nothing(user):
    assert user.grask("status") == (0, "", "")
    assert not user.data.exists()


def test_the_mark_shows_no_count_and_goes_with_the_last_question(user, clock):
    first = add_question()
    mark = user.grask("status")
    add_question(days_old=6)
    assert user.grask("status") == mark == (0, "grask ?\n", "")
    user.grask("record", first, "--skip")
    assert user.grask("status") == mark
    clock.advance(days=2)
    assert user.grask("status").out == ""


def test_a_malformed_row_gives_no_mark_and_is_not_consumed(user):
    add_question(key=9)
    assert (user.grask("status").out, outcomes()) == ("", [])


def test_polling_is_not_a_visit(user):
    for _ in range(3):
        add_question(days_old=9)
    user.grask("status")
    assert user.current().reason == "away"


def test_a_corrupt_database_keeps_the_status_bar_blank(user):
    user.data.mkdir(parents=True)
    (user.data / "grask.db").write_text("not a database " * 100)
    ran = user.grask("status")
    assert (ran.code, ran.out) == (1, "")
    assert "corrupt" in ran.err


def test_it_loads_neither_textual_nor_job_code():
    add_question()
    script = "import sys, grask_core.cli.main as m; m.main(['status']); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    mark, loaded = ran.stdout.splitlines()
    heavy = ("textual", "grask_tui", "grask_core.jobs", "grask_core.session")
    assert mark == "grask ?"
    assert [name for name in loaded.split() if name.startswith(heavy)] == []
