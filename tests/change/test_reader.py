"""Which files are opened and sent, by a session's job and by its look-ups."""

import json

import pytest

from grask_core import limits
from grask_core.change import kinds
from tests.change.conftest import NEW, NEW_LINES
from tests.support.fake_claude_replies import default_reply
from tests.support.transcripts import Session

PRIVATE = "def fresh_key():\n    return halvorsen_counter()\n"


@pytest.mark.parametrize(
    "path",
    [
        *(
            "CMakeLists.txt",
            "src/file-lock.ts",
            "src/dist/build.ts",
            "Dockerfile.dev",
            "bin/deploy",
        ),
        *("app/controllers/vendor/orders.rb", "package.json", ".github/workflows/test.yml"),
        *("tsconfig.build.json", "docker-compose.yml", "src/data/loader.py", "db/001_add.sql"),
        "alembic/versions/3f2a9c1be7d4_add_cards.py",
    ],
)
def test_source_and_configuration_are_read(path):
    assert kinds.why_not_by_name("/nowhere", path) is None


@pytest.mark.parametrize(
    "path",
    [
        *("data/customers.json", "customers.json", "patients.yaml", "fixtures/config.yml", "a.csv"),
        *("dumps/users.sql", "notes.txt", "README.md", "package-lock.json", "pnpm-lock.yaml"),
        *("third_party/z/inflate.c", "lib/site-packages/a.py", "vendor/a/b.go", "dist/app.js"),
        *(".env", "config/secrets.yml", "prod.tfvars", "app.min.js", "export.xml", "app.sqlite"),
    ],
)
def test_everything_else_is_not(path):
    assert kinds.why_not_by_name("/nowhere", path)


def test_sql_with_rows_in_it_is_data():
    rows = ["INSERT INTO people VALUES", *["(1, 'Ann', '1984-02-03'),"] * limits.SQL_DATA_ROWS]
    assert kinds.why_not_by_content("people.sql", rows)
    assert kinds.why_not_by_content("people.sql", ["ALTER TABLE people ADD born date;"]) is None


def looking_up(loop, *names):
    def triage(request):
        found = default_reply("triage", request.prompt)["moments"]
        return {
            "moments": [{**each, "look": [*names]} for each in found if each["file"] == "pay.py"]
        }

    loop.model.reply("triage", triage)


def deny(shop, rule):
    shop.save({".claude/settings.json": json.dumps({"permissions": {"deny": [f"Read({rule})"]}})})


def link_out(shop, name):
    (shop.top / name).rename(shop.top.parent / "outside")
    (shop.top / name).symlink_to(shop.top.parent / "outside")


CLOSINGS = {
    "ignored": lambda shop: shop.save({".gitignore": "lib/\n"}),
    "generated": lambda shop: shop.save({".gitattributes": "lib/** linguist-generated\n"}),
    "vendored": lambda shop: shop.save({".gitattributes": "keys.py linguist-vendored=true\n"}),
    "excluded": lambda shop: shop.save({"lib/.graskignore": ""}),
    "denied": lambda shop: deny(shop, "./lib/**"),
    "denied by name": lambda shop: deny(shop, "key*.py"),
    "denied in full": lambda shop: deny(shop, f"/{shop.top}/lib"),
    "a linked file": lambda shop: link_out(shop, "lib/keys.py"),
    "a linked folder": lambda shop: link_out(shop, "lib"),
}


@pytest.mark.parametrize("closing", CLOSINGS)
def test_a_closed_file_is_not_looked_up(shop, loop, closing):
    shop.save({"lib/keys.py": PRIVATE}).commit(minutes=-30)
    CLOSINGS[closing](shop)
    looking_up(loop, "fresh_key", "lib/keys.py", "../outside", str(shop.top / "lib/keys.py"))
    assert loop.end(shop.write(shop.session(), "pay.py", NEW)) == ["triage", "probe", "verify"]
    assert "halvorsen" not in loop.model.sent
    assert "lib/keys.py: not available" in loop.model.sent


def test_a_denied_file_is_not_sent_from_the_transcript_when_its_folder_is_gone(home, added):
    session = Session().user("Add retries.")
    for name in ("pay.py", "keys.py"):
        session.edit(f"{session.cwd}/{name}", "", NEW)
    (home / ".claude").mkdir(exist_ok=True)
    rules = {"permissions": {"deny": ["Read(keys.py)"]}}
    (home / ".claude" / "settings.json").write_text(json.dumps(rules))
    assert list(added(session)) == ["pay.py"]


def test_no_look_up_leads_out_of_the_project(shop, loop):
    outside = shop.top.parent / "other" / "keys.py"
    outside.parent.mkdir()
    outside.write_text(PRIVATE)
    looking_up(loop, str(outside), "../other/keys.py", "lib/../../other/keys.py")
    assert loop.end(shop.write(shop.session(), "pay.py", NEW)) == ["triage", "probe", "verify"]
    assert "halvorsen" not in loop.model.sent


def test_a_look_up_gives_the_writer_definitions_and_uses_masked_in_no_extra_call(shop, loop):
    caller = 'def checkout(order):\n    password = "Tr0ub4dor&3xyz"\n    return send(order)\n'
    shop.save({"lib/keys.py": PRIVATE + "\n\ndef unrelated():\n    pass\n", "api.py": caller})
    shop.commit(minutes=-30)
    looking_up(loop, "keys.fresh_key()", "send", "missing_name")
    assert loop.end(shop.write(shop.session(), "pay.py", NEW)) == ["triage", "probe", "verify"]
    [to_writer] = loop.model.prompts("probe")
    assert "return halvorsen_counter()" in to_writer and "return send(order)" in to_writer
    assert "missing_name: 0 places" in to_writer
    assert "unrelated" not in to_writer and "Tr0ub4dor" not in to_writer
    assert "halvorsen" not in loop.model.prompts("triage")[0] + loop.model.prompts("verify")[0]


def test_a_file_that_a_paused_stretch_wrote_stays_closed(shop, loop, clock, added):
    session = shop.session()
    clock.advance(minutes=1)
    loop.grask("pause")
    clock.advance(minutes=1)
    shop.shell(session.user("Off the record."), f"cat > keys.py <<'END'\n{PRIVATE}END")
    shop.commit().git("mv", "keys.py", "ids.py")
    clock.advance(minutes=1)
    loop.grask("resume")
    clock.advance(minutes=1)
    shop.write(session.user("Go on."), "pay.py", NEW)
    shop.write(session, "ids.py", PRIVATE + "limit = read_limit(settings)\n")
    assert added(session) == {"pay.py": NEW_LINES}
    looking_up(loop, "fresh_key")
    assert loop.end(session) == ["triage", "probe", "verify"]
    assert "halvorsen" not in loop.model.sent


def test_reading_runs_no_program_of_the_repositorys_and_changes_nothing(shop, loop, tmp_path):
    ran = tmp_path / "ran"
    for setting in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        shop.git("config", setting, f"touch {ran}; cat")
    shop.git("config", "filter.x.required", "true")
    shop.save({".gitattributes": "* filter=x diff=x\n"})
    (shop.top / "cart.py").touch()

    def state():
        return {path: path.stat().st_mtime_ns for path in shop.top.rglob("*")}

    session = shop.write(shop.session(), "pay.py", NEW)
    before = state()
    looking_up(loop, "total")
    assert loop.end(session) == ["triage", "probe", "verify"]
    assert (ran.exists(), state()) == (False, before)
