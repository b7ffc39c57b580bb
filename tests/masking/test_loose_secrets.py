"""Secrets as people paste them. Each place, in which § stands for the secret, takes each value."""

import pytest

from grask_core.privacy.masking.secrets import mask
from tests.masking.measure import is_caught

WORDS = ["swordfish", "MySuperHorse", "blue-otter-lamp", "purple_monkey"]
MIXED = ["hunter2", "Winter2026!", "Stg!4kQz81x7", "p@ssw0rd", "tr0ub4dor&3", "Kx7mq2Lw9Zt4Rb"]
MIXED += ["acme.prod.77", "2fast4you", "Pa$$word", "n0t-s0-s3cret#"]
RANDOM = ["9f86d081884c7d65" + "9a2feaa0c55ad015", "q7Xv2LmZ9aKd" + "4TfB1nWc8RyH"]
RANDOM += ["a8f3k2j9x0q7" + "w5m1z4c6", "dGhpcyBpcyBh/IHNlY3JldCB2" + "YWx1+ZQ=="]
RANDOM += ["XKQ4-7HTM-92PD-" + "LW3C-B8RV", "kQzXwRtYpLmN" + "bVcXzAsDfGhJ"]

# These leave no doubt, so even a plain word is masked.
SURE = r"""
the password for the staging db is §
my password is § and it still fails
I changed the root password to §, but ssh refuses it
log in as deploy with password §
user: bob, pass: §
user bob pw: §
login is admin / §
creds: alice:§
credentials are ops/§
use § to log in
use § as the password
the wifi passphrase is "§"
Password - §
Password:\n§
§ is the admin password
the shared secret is §
test account alice@example.com / §
**Password:** `§`
Das Passwort für die Datenbank lautet §.
la contraseña del servidor es §
le mot de passe est §
a senha do banco é §
пароль от базы: §
пароль §
数据库密码是§，请帮我看看
パスワードは§です
비밀번호는 § 입니다
DB_PW=§
export SMTP_PASS='§'
MYSQL_PWD=§ mysql shop
set REDIS_AUTH=§
$env:API_TOKEN = "§"
ENCRYPTION_KEY=§
ARG NPM_TOKEN=§
ENV DB_PASSWORD §
docker run -e POSTGRES_PASSWORD=§ -p 5432:5432 postgres
kubectl create secret generic db --from-literal=password=§
helm install db chart --set auth.rootPassword=§
docker login -u ci -p § registry.example.com
echo § | docker login -u ci --password-stdin
echo '§' | sudo -S reboot
mongosh -u app -p § shop
sqlcmd -S db -U sa -P §
ldapsearch -x -D cn=admin -w §
redis-cli -h cache -a § ping
htpasswd -bc users alice §
keytool -list -storepass §
openssl pkcs12 -in a.p12 -passin pass:§
unzip -P § backup.zip
smbclient //host/share -U bob%§
wget --http-password=§ https://example.com
sqlplus scott/§@orcl
net user bob § /add
ConvertTo-SecureString "§" -AsPlainText
requirepass §
machine example.com login bob password §
db.example.com:5432:shop:app:§
ALTER USER app IDENTIFIED BY '§';
mongodb+srv://app:§@cluster.example.com/shop
jdbc:mysql://db/shop?user=app&password=§
Driver={SQL};Uid=sa;Pwd=§;
host=db user=app password=§ sslmode=require
https://example.com/v1?api_key=§&q=1
curl -H "X-Api-Key: §" https://example.com
smtp:\n  user: bot\n  password: §\n  port: 25
  - RABBITMQ_DEFAULT_PASS=§
[db]\npassword = §\n
client_secret = "§"
variable "db_password" {\n  default = "§"\n}
<property name="hibernate.connection.password" value="§"/>
<property name="password">§</property>
<ApiKey>§</ApiKey>
<db user="app" pwd="§"/>
define('DB_PASSWORD', '§');
requests.get(url, auth=("admin", "§"))
smtp.login("bot@example.com", "§")
new NetworkCredential("bob", "§")
private static final String DB_PASS = "§";
if password == "§":
os.getenv("JWT_SECRET", "§")
jwt.sign(payload, "§")
DriverManager.getConnection(url, "app", "§")
{ user: 'app', pass: '§' }
psk="§"
password = SecretStr("§")
<password><![CDATA[§]]></password>
<key>Password</key>\n<string>§</string>
mysql.connect("localhost", "root", "§", "shop")
aws configure set aws_secret_access_key §
gh secret set DEPLOY --body "§"
"""
# Here only a value that looks made up can be told from the words around it.
LOOSE = r"""
try § for the admin account
§ was the password
I can ssh in with § but not with the key
Here is the password:\n\n§\n\nWhy is it refused?
| user | password |\n|---|---|\n| bob | § |
user,password\nbob,§
the token (§) has expired
Melde dich mit § an, das ist das Kennwort
INSERT INTO users (name, password) VALUES ('bob', '§');
await page.fill('#password', '§')
bcrypt.hash("§", 10)
Authorization: Bearer §
https://maps.example.com/api?key=§&v=3
machine learning box: root:§
"""
ANYWHERE = r"""
here you go: §
MAPS=§
client = Client("§")
https://example.com/hook/§
"""


def cases(places, values):
    return [(place.replace("\\n", "\n"), values) for place in places.strip().split("\n")]


@pytest.mark.parametrize(
    ("place", "values"),
    [*cases(SURE, WORDS + MIXED), *cases(LOOSE, MIXED + RANDOM), *cases(ANYWHERE, RANDOM)],
)
def test_a_secret_is_caught(place, values):
    assert [value for value in values if not is_caught(place.replace("§", value), value)] == []


@pytest.mark.parametrize("value", WORDS + MIXED)
def test_a_value_named_once_is_masked_wherever_it_stands(value):
    text = f"I typed {value} twice.\nIt is in the file:\nDB_PW={value}\nStill {value}?"
    assert mask(text) == text.replace(value, "[masked]")


def test_a_default_password_is_still_a_word_elsewhere():
    text = "image: postgres\nPOSTGRES_PASSWORD: %s"
    assert mask(text % "postgres") == text % "[masked]"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("PASSWORD=SUPER_SECRET", "PASSWORD=[masked]"),
        ("export API_TOKEN=TEAM_TOKEN", "export API_TOKEN=[masked]"),
        ("PASSWORD=$DB_PASSWORD", "PASSWORD=$DB_PASSWORD"),
        ("connect(password=DB_PASSWORD)", "connect(password=DB_PASSWORD)"),
    ],
)
def test_an_env_setting_is_a_literal_unless_it_has_a_dollar(text, masked):
    assert mask(text) == masked


def test_a_password_of_several_words_is_masked_in_the_middle_of_a_sentence():
    said = "use the app password, which is {}, and send a test"
    assert mask(said.format("qmzr tbwe lpxo dkna")) == said.format("[masked]")
