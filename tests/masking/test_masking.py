"""The fake secrets are put together here, so that scanners find none in the repository."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grask_core.privacy.masking.secrets import is_secret_file, mask
from tests.masking.measure import is_caught
from tests.support.transcripts import Session

RANDOM = "q7Xv2LmZ9aKd4TfB1nWc8RyH3sJe6UgP0oVi5NbM"
HEX = "9f86d081884c7d659a2feaa0c55ad015"
PREFIXES = "sk-ant-api03- sk-proj- sk- ghp_ gho_ github_pat_ glpat- AIza GOCSPX- ya29. xoxb-12- "
PREFIXES += "xapp-1- sk_live_ rk_test_ whsec_ npm_ pypi-AgE hf_ gsk_ xai- dckr_pat_ hvs. lin_api_"
TOKENS = [
    *(prefix + RANDOM for prefix in PREFIXES.split()),
    "AK" + "IA" + RANDOM[:16].upper(),
    "SG." + RANDOM[:22] + "." + RANDOM,
    "shpat_" + HEX,
    "123456789:" + "AA" + RANDOM[:33],
    ".".join(["eyJ" + RANDOM[:17], "eyJ" + RANDOM, RANDOM]),
]
BEGIN, END = (f"-----{edge} RSA " + "PRIVATE KEY-----" for edge in ("BEGIN", "END"))
KEY = [BEGIN, RANDOM + "+/" + RANDOM[:22], RANDOM[::-1] + RANDOM[:24], "Zq9=", END]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("around", ["@", "use @.", '"@"', "a\\n@", "x=@&y=1", "鍵は@です"])
def test_known_tokens_are_masked(token, around):
    assert mask(around.replace("@", token)) == around.replace("@", "[masked]")


# In each template, § stands for the secret.
PASSWORD_PLACES = [
    "postgres://app:§@db.example.com:5432/shop",
    "redis://:§@localhost",
    "https://dev@example.com:§@example.com/repo",
    "export DB_PASSWORD=§",
    "PGPASSWORD=§ psql shop",
    "DB_PASS=§",
    "ENV ADMIN_PASSWORD §",
    "db:\n  password: §\n  port: 5432",
    "+  password: § # rotate",
    "password = §",
    "spring.datasource.password=§",
    '{"password": "§", "user": "app"}',
    '{\\"password\\":\\"§\\"}',
    "connect(user='app', password='§')",
    'dbPassword := "§"',
    "'password' => '§',",
    'password: str = "§"',
    'config["password"] = "§"',
    'os.Setenv("DB_PASSWORD", "§")',
    "- name: DB_PASSWORD\n  value: §",
    "Server=db;Password=§;Database=shop",
    "https://example.com/login?password=§&next=home",
    "tool --password § --verbose",
    "tool --password=§",
    "mysql -u root -p§ shop",
    "curl -s -u admin:§ https://example.com",
    "sshpass -p § ssh host",
    "CREATE USER app WITH PASSWORD '§';",
    "<password>§</password>",
    'process.env.DB_PASSWORD || "§"',
    "process.env['DB_PASSWORD'] ?? '§'",
    'password = os.getenv("DB_PASSWORD") or "§"',
    "${DB_PASSWORD:-§}",
    ': "${DB_PASSWORD:=§}"',
    "DB_PASSWORD=${DB_PASSWORD:-§}",
    "url: ${DB_PASSWORD:-§}@db/shop",
    "DB_PASSWORD_ADMIN=§",
    '#define WIFI_PASSWORD "§"',
    'password: Optional[str] = "§"',
    'password: str | None = "§"',
    'val password: String? = "§"',
    'const PASSWORD: &\'static str = "§";',
    'char password[] = "§";',
    'static const char wifi_password[32] = "§";',
    'sql.Open("mysql", "app:§@tcp(db:3306)/shop")',
    "mysql://app:§@unix(/run/mysqld.sock)/shop",
]


@pytest.mark.parametrize("place", PASSWORD_PLACES)
@pytest.mark.parametrize(
    "secret", ["hunter2", "swordfish", "S3cr3t!pw", "p@ss-W0rd", "MyPassword1"]
)
def test_passwords_are_masked(place, secret):
    assert mask(place.replace("§", secret)) == place.replace("§", "[masked]")


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("API_KEY=§", HEX),
        ("apiKey: '§'", "abcdefghij"),
        ("client_secret: §", RANDOM),
        ("SECRET_KEY = '§'", "django-insecure-x(1)#y"),
        ("JWT_SECRET=§", "supersecret"),
        ("SESSION_SECRET=§", "my_super_secret"),
        ("DB_PASSWORD=§", "a(b)9,c;d"),
        ("DB_PASSWORD=§", "Tr0ub(4dor&3"),
        ("secret: §", "topsecretvalue"),
        ("TOKEN=§", "123e4567-e89b-12d3-a456-426614174000"),
        ("MAPS_KEY=§", RANDOM),
        ("MAPS_KEY=§", HEX),
        ("GITHUB_TOKEN_CI=§", RANDOM),
        ("aws_secret_access_key = §", RANDOM[:19] + "/" + RANDOM[20:]),
        ("for AWS use § here", RANDOM[:19] + "/" + RANDOM[20:]),
        ("X-Api-Key: §", HEX),
        ("Authorization: Bearer §", RANDOM),
        ('{"Authorization": "Basic §"}', "YWRtaW46aHVudGVy"),
        ("Cookie: §", "session=" + HEX),
        ("https://hooks.slack.com/services/§", "T01/B02/" + RANDOM),
        ("https://§@example.com/repo.git", HEX),
        ("mysql://app:§@db/shop", "a/b+c9"),
        ("my password is §, why does it fail?", "hunter2"),
        ('password = "§"', "correct horse battery staple"),
        ('password = "§"', "Correct Horse Battery"),
        ('password = "§"', 'a\\"b'),
        ("password=§", "x9" * 300),
        ("contraseña: §", "hunter2"),
        ('options.password || "§"', "hunter22x"),
        ("POSTGRES_PASSWORD: §", "MySuperSecret"),
        ("+  POSTGRES_PASSWORD: §\n+  POSTGRES_DB: shop", "my_db_pass"),
        ("JWT_SECRET: §", "MySuperSecret"),
        ("DB_PASSWORD_REPLICA=§", "hunter2!"),
        ('db_password_billing = "§"', "hunter22x"),
        ('SECRET_KEY = "§"', "my super secret phrase 42"),
        ("app.secret_key = '§'", "super secret key"),
        ('password = "§"', "Correct horse battery staple"),
        ('password = "§"', "Please let me in 42"),
        ('AZURE_OPENAI_KEY="§"', HEX),
        ('MAPS_KEY = "§"', "1234567890abcdef" * 2),
        ("MAPS_KEY: §", HEX),
        ('DB_PASSWORD="§"', "/x9Kq2mZ"),
        ("DB_PASSWORD=§", "/hunter22"),
        ("spring.datasource.password=§", "my_db_pass"),
        ("java -Dspring.mail.password=§ -jar shop.jar", "my_mail_pass"),
        ("db.user=app\ndb.password=§\n", "MyDbPassword"),
        ("postgres://app:§@db", "pa/ss9word"),
        ('"amqp://app:§@queue.example.com?heartbeat=30"', "pa/ss9word"),
    ],
)
def test_other_secrets_are_masked(place, secret):
    assert mask(place.replace("§", secret)) == place.replace("§", "[masked]")


@pytest.mark.parametrize("joint", ["\n", "\r\n", "\\n", "\n+", "\n-  ", " ", '\\n" +\n  "'])
@pytest.mark.parametrize("part", [KEY, KEY[:3], KEY[1:]], ids=["whole", "no end", "no start"])
def test_private_keys_are_masked(joint, part):
    text = f"Here:\n{joint.join(part)}\n\nWhy does it fail?"
    masked = mask(text)
    assert all(is_caught(text, line) for line in KEY[1:-1])
    assert masked.startswith("Here:\n") and masked.endswith("\n\nWhy does it fail?")
    assert masked.count("\n") == text.count("\n")


def test_each_line_of_a_key_in_a_diff_keeps_its_sign():
    assert mask("".join(f"+{line}\n" for line in KEY)) == "+[masked]\n" * len(KEY)


@pytest.mark.parametrize(
    "code",
    [
        "token = get_token()",
        "token = lexer.next",
        "password: str",
        "password: Optional[str] = None",
        "password: SecretStr",
        "password?: string;",
        "def login(user, password=None):",
        "connect(password=password, token=self.token)",
        "self.password = password",
        "password = args.password",
        "user, password = pair",
        "the --password option",
        'TOKEN = "[a-z_]+"',
        'password = input("Password: ")',
        'if password == "":',
        'API_KEY = os.environ["API_KEY"]',
        "API_KEY=process.env.API_KEY",
        "PASSWORD=$DB_PASSWORD",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "API_KEY=<your key>",
        'TOKEN_VARIABLE = "GITHUB_TOKEN"',
        '"password": "Password is required"',
        "id-token: write",
        "secrets: inherit",
        "max_tokens=4096",
        "encryptedKey!: string;",
        "self.token = ''  # past the end",
        "# We pass None to the constructor.",
        "the key is a secp256k1 point, hashed with sha256 and sent as base64",
        'raise KeyError(f"no key {key_name!r}")',
        "const bytes = base64ToUint8Array(getUserByIdV2(id))",
        "session 123e4567-e89b-12d3-a456-426614174000 ended",
        "privateKey: Uint8Array;",
        "token: token2",
        "key = 'user_id'",
        "sorted(rows, key=itemgetter)",
        "PWD=/home/dev/shop",
        "the token is expired and the password is wrong",
        "Why use a Bearer token rather than Basic authentication?",
        "postgres://app:${PASSWORD}@db/shop",
        "http://localhost:3000/users/@me",
        "git@github.com:owner/repo.git",
        "pip install scikit-learn task-runner-for-very-long-names",
        f"commit {HEX}a3bf4f1b",
        f'"integrity": "sha512-{RANDOM}=="',
        f'if line.startswith("{BEGIN}"):',
    ],
)
def test_ordinary_text_is_left_alone(code):
    assert mask(code) == code


NEIGHBOURS = {
    "fallback": [
        'process.env.DB_PASSWORD || ""',
        'process.env.PASSWORD_MIN_LENGTH ?? "12"',
        'errors.password || "Use at least 8 characters"',
        "${DB_PASSWORD:-}",
        "${DB_PASSWORD:-$FALLBACK}",
        "${DB_PASSWORD:-unset}",
        "${DB_PASSWORD:?needed}",
        "${DB_PASSWORD_FILE:-/run/secrets/db}",
    ],
    "type": [
        "DB_PASSWORD: SecretStr",
        "JWT_SECRET: NonEmptyString",
        "TOKEN: Pattern",
        "password: HashedPassword",
        'token: TokenKind = "identifier"',
        'def login(password: str, user: str = "anonymous"):',
        'if not password: reason = "blank"',
    ],
    "variable": [
        "env = {\n  PGPASSWORD: dbPassword\n}",
        "RESET_PASSWORD: ResetScreen,",
        "    user.password=new_password",
        "self.db.password=new_password",
        "req.body.password=new_password;",
        "connect(\n    password=db_pass\n)",
        "password[length] = '\\0';",
        'secret[name] = "something"',
    ],
    "setting": [
        "PASSWORD_MIN_LENGTH=12",
        "PASSWORD_ITERATIONS=600000",
        "PASSWORD_HASHER=argon2id",
        "PASSWORD_STORE=keychain",
        'PASSWORD_FIELD = "password1"',
        "password_again = password2",
    ],
    "message": [
        'password = "Must be at least 8 characters"',
        'password = "Choose a new password"',
        'password = "Mot de passe"',
        'errors.password = "Pick something much longer"',
        '"password": "Saisissez votre mot de passe"',
        'SECRET_KEY = "The secret key is missing"',
        '#define MSG_PASSWORD "Wrong password, try again"',
        'the secret is "keep each step small"',
    ],
    "path": [
        'DB_PASSWORD="/run/secrets/db2"',
        'DB_PASSWORD="/secret1.txt"',
        'forgotPassword: "/recover"',
        'token: "/oauth2"',
    ],
    "address": [
        'fmt.Sprintf("%s:%s@tcp(%s)/shop", user, password, host)',
        "root:@tcp(db:3306)/shop",
        "app:${DB_PASSWORD}@tcp(db:3306)/shop",
        "http://localhost:3000/users/dev@example.com",
        "http://localhost:PORT/users/dev@example.com",
        "file://C:/shop/logo@2x.png",
    ],
}


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_what_only_resembles_a_secret_is_left_alone(kind):
    assert [mask(code) for code in NEIGHBOURS[kind]] == NEIGHBOURS[kind]


PIECES = st.sampled_from(
    [
        *TOKENS[:4],
        *KEY,
        RANDOM,
        *"\"'=:@/\n ,\\[]",
        "password",
        "TOKEN",
        "x://",
        "Bearer ",
        *("a1b2c3", " is ", "admin / ", "login ", "swordfish", "\r", "\u2028", "[masked]"),
        *("${", ":-", "}", " || ", "_KEY", "PASSWORD_X", "#define ", "@tcp(", "a.b."),
    ]
)


@settings(max_examples=500)
@given(st.lists(PIECES | st.text(max_size=3), max_size=16).map("".join))
def test_masking_keeps_the_lines_and_changes_nothing_the_second_time(text):
    assert len(mask(text).splitlines()) == len(text.splitlines())
    assert mask(mask(text)) == mask(text)


@given(st.text(), st.sampled_from(TOKENS), st.text())
def test_a_token_is_masked_in_any_surroundings(before, token, after):
    assert token[-12:] not in mask(f"{before} {token} {after}")


@pytest.mark.parametrize("sign", "+-")
@pytest.mark.parametrize("secret", [RANDOM, HEX, "hunter2", "Stg!4kQz81x7"])
def test_a_secret_alone_on_a_line_of_a_diff_keeps_its_sign(sign, secret):
    assert mask(f" the password\n{sign}{secret}") == f" the password\n{sign}[masked]"


def test_a_capital_that_grows_when_lowered_does_not_shift_the_mask():
    assert mask("İİİİ password=swordfish") == "İİİİ password=[masked]"


@pytest.mark.parametrize(
    "name",
    [".env", "a/.env.local", "prod.env", "C:\\a\\.ENV", "id_rsa", "tls.key", ".aws/credentials"],
)
def test_secret_files_are_known_by_name(name):
    assert is_secret_file(name)


@pytest.mark.parametrize("name", ["env.py", ".env/lib/a.py", "id_rsa.pub", "secrets.py", "keys.ts"])
def test_other_files_are_not_secret(name):
    assert not is_secret_file(name)


@pytest.mark.parametrize("offset", range(0, 1_200, 97))
@pytest.mark.parametrize(
    "secret",
    [
        "eyJ" + "Qx7" * 300 + "." + "Qx7" * 300 + "." + "Qx7" * 20,
        "db_password = 'Qx7Qx7 Qx7Qx7'",
        "-----BEGIN " + "PRIVATE KEY-----\n" + ("Qx7" * 21 + "\n") * 40,
    ],
    ids=["a long token", "an assignment", "a key with no end"],
)
def test_no_part_of_a_secret_survives_wherever_a_long_turn_is_cut(read, secret, offset):
    near, far = "so. " * (offset // 4), "so. " * 2_000
    for typed in (f"{near}{secret} {far}", f"{far}{secret} {near}"):
        assert "Qx7" not in read(Session().user(typed)).words(0, 700)


@pytest.mark.parametrize(
    "form",
    [
        '{"name": "DB_PASSWORD", "value": "%s"}',
        '{\n+  "name": "DB_PASSWORD",\n+  "value": "%s"\n+}',
        '<add key="DbPassword" value="%s"/>',
        "password: |\n  %s\n",
        "+password: >-\n+  %s\n",
        'source.setPassword("%s");',
        "Server=db;Password=%s w0rd!;Pooling=true",
    ],
)
def test_a_password_set_apart_from_its_name_is_masked(form):
    assert mask(form % "S3cr3tPw9") == form.replace(" w0rd!", "") % "[masked]"


@pytest.mark.parametrize("code", ['getToken("checkout")', 'hasPassword("account")'])
def test_a_lookup_named_after_a_secret_is_left_alone(code):
    assert mask(code) == code
