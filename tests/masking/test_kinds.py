"""Kinds of secret that no single word gives away, and the code that resembles them."""

import pytest

from grask_core import log
from grask_core.privacy.masking.secrets import mask, mask_path, mask_reply
from tests.support.loop import Loop

UUID = "5b1e7c0a-93d4-4f6e-8a27-c1d09e3b7f45"
TOKEN = "ghp_" + "q7Xv2LmZ9aKd4TfB1nWc8RyH3sJe6UgP0oVi"
BYTES = [(index * 167 + 43) % 256 for index in range(32)]
HEX_BYTES = ", ".join(f"0x{byte:02x}" for byte in BYTES[:16])
PHRASE = "gravity ocean pupil toast rival denial wisdom cactus mimic lunar shrimp opera"
WORDS = PHRASE.split()

PATHS = [
    "alembic/versions/3f2a9c1be7d4_add_cards.py",
    "3f2a9c1be7d4_add_cards.py",
    ".claude/worktrees/agent-a414c343c1027c4d1/src/cart.ts",
    "/home/dev/shop/.claude/worktrees/agent-a414c343c1027c4d1/",
    "dist/assets/index-Bx7Kq2mZ9aLd.js",
    f"fixtures/{UUID}/9f86d081884c7d659a2feaa0c55ad015.json",
]


@pytest.mark.parametrize("path", PATHS)
def test_an_id_in_a_path_stays(path):
    assert mask_path(path) == path
    for place in ("§", "See `§`.", "+§:12", "the token is read in §.", 'key = "§"'):
        text = place.replace("§", path)
        assert mask(text) == mask_reply(text) == text


def test_a_known_token_in_a_path_is_hidden():
    assert mask_path(f"a/{TOKEN}/b.py") == mask(f"a/{TOKEN}/b.py") == "a/[masked]/b.py"


@pytest.mark.parametrize(
    "place",
    [
        'pymysql.connect(host, user, "§", "shop")',
        'mysqli_connect("db", "root", "§", "shop");',
        "new PDO('mysql:host=db;dbname=shop', 'app', '§');",
        'cx_Oracle.connect("scott", "§", "db.example.com/orcl")',
        'psycopg2.connect(\n+    os.getenv("HOST"),\n+    5432,\n+    "app",\n+    "§",\n+)',
        "new Sequelize('shop', 'root', '§', { dialect: 'mysql' })",
        'WiFi.begin(ssid, "§");',
        'new SftpClient("files.example.com", 22, "app", "§");',
        'wlan.connect("Home", "§")',
        'conn.simple_bind_s("cn=admin,dc=example", "§")',
        'smtp.PlainAuth("", "bot@example.com", "§", host)',
        'signInWithEmailAndPassword(auth, email, "§")',
        "ftp.login(name, '§')",
        'new PasswordAuthentication("bob", "§".toCharArray())',
        'jedis.auth("§");',
    ],
)
def test_a_password_passed_by_position_is_masked(place):
    for secret in ("swordfish", "Winter2026!", "blue otter lamp", "a,b)c9"):
        assert mask(place.replace("§", secret)) == place.replace("§", "[masked]")


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("static const uint8_t aes_key[16] = {§};", HEX_BYTES),
        ("byte[] secret = { § };", "12, -45, 99, (byte) 0xA3, 7, -128, 64, 31"),
        ("uint32_t key[4] = {§};", "0x2b7e1516, 0x28aed2a6, 0xabf71588, 0x09cf4f3c"),
        ("Keypair.from(new Uint8Array([§]))", str(BYTES)[1:-1]),
        ("[§]", str(BYTES)[1:-1]),
        ('KEY = b"§"', "".join(f"\\x{byte:02x}" for byte in BYTES)),
        ('Wallet.fromPhrase("§")', PHRASE),
        ("I typed: §. It fails.", " ".join(WORDS * 2)),
        ('seedWords = ["§"]', '", "'.join(WORDS)),
        ('words = ["§"]', '","'.join(WORDS)),
        ("restore(['§'])", "', '".join(WORDS * 2)),
        ("Recovery phrase: 1. §", " ".join(f"{n}. {w}" for n, w in enumerate(WORDS, 1))[3:]),
        ('password = "§"', "$unshine"),
        ("DB_PASSWORD='§'", "$MONEYBAGS"),
        ("DB_PASSWORD=§", "$uperSecret"),
        ("DB_PASSWORD=§", "$TR0NG99"),
        ("password: §", "$hadowFax"),
        ("postgres://app:§@db/shop", "$ecret"),
        ("curl https://hc-ping.com/§/fail", UUID),
        ("https://api.example.com/feed?u=§", UUID),
        ("https://hooks.example.com/catch/§/", "b7x2kq9"),
    ],
)
def test_the_secret_alone_is_masked(place, secret):
    assert mask(place.replace("§", secret)) == place.replace("§", "[masked]")


@pytest.mark.parametrize("host", ["https://example.com", "https://example.com:8443", "example.com"])
def test_a_web_address_is_no_file_path(host):
    assert "9f86" not in mask(f"{host}/feed/9f86d081884c7d659a2feaa0c55ad015/all.json")


def test_a_password_with_a_dot_is_not_taken_for_a_host():
    assert "Otter" not in mask("imap.authenticate('PLAIN', 'desk', 'Qu1et.Otter')")


@pytest.mark.parametrize("cast", [".toByte()", " as u8"])
def test_key_bytes_with_a_cast_are_masked(cast):
    row = ", ".join(f"0x{byte:02X}{cast}" for byte in BYTES[:16])
    assert mask(f"val key = arrayOf({row})") == "val key = arrayOf([masked])"


def test_a_phrase_on_several_lines_is_masked():
    rows = [" ".join(WORDS[start : start + 4]) for start in (0, 4, 8)]
    assert mask("Keep:\n" + "\n".join(rows)) == "Keep:" + "\n[masked]" * 3


@pytest.mark.parametrize(
    ("name", "words"),
    [("labels", WORDS), ("keywords", WORDS), ("words", sorted(WORDS)), ("words", [*WORDS, "one"])],
)
def test_an_ordinary_list_of_words_is_kept(name, words):
    assert mask(f"{name} = {words}") == f"{name} = {words}"


def test_the_log_keeps_a_sessions_id_and_masks_the_rest(home):
    log.write(f"session {UUID}: not read: you excluded /home/dev/shop")
    log.write(f"session {UUID}: password=hunter2x")
    lines = Loop(home).log().splitlines()
    assert [(UUID in line, "hunter2x" in line) for line in lines] == [(True, False)] * 2


def test_a_key_on_several_lines_keeps_them():
    text = f"key = [\n+  {HEX_BYTES}, // first half\n+  {HEX_BYTES}\n+]"
    assert mask(text) == "key = [\n+  [masked]\n+  [masked]\n+]"


@pytest.mark.parametrize(
    "code",
    [
        'button.connect("pressed", self, "on_pressed")',
        'pipeline.connect("retriever", "prompt_builder")',
        'socket.connect("db.example.com", 5432)',
        'connect(host, user, password, "shop")',
        'login(user, os.environ["PASSWORD"])',
        'passport.authenticate("google", { scope: "email" })',
        "keys = [1, 2, 3, 4, 5, 6, 7, 8, 9]",
        "keyCodes = [37, 38, 39, 40, 65, 68, 83, 187]",
        "PNG = [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]",
        "DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]",
        "# the wallet keeps each entry until the user signs out and then drops them all again",
        '"break case catch class const default delete else export finally import return"',
        'PASSWORD="$DB_PASS" PGPASSWORD=$1 TOKEN="$REPLY"',
        "psql -c \"ALTER USER app PASSWORD '$APP_PASSWORD'\"",
        'read -rs answer\nPASSWORD="$answer"',
        "$password = $given;",
        "['password' => $given]",
        "password: $dbPassword2",
        "MYSQL_PASSWORD: $$MYSQL_ROOT_PASSWORD",
        f"http://localhost:8000/orders/{UUID}",
        "https://github.com/acme/shop/blob/main/hooks/use_cart.ts#L100",
        "https://example.com/webhooks/stripe",
    ],
)
def test_code_that_resembles_these_arrives_intact(code):
    assert mask(code) == code
