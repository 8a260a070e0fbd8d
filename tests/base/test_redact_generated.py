"""The gate on values that are generated here, so that no secret is committed."""

import base64
import hashlib
import random
import re
import string
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hotstove
from hotstove.base.redact import MASK, has_secret, is_secret_name, looks_random, scrub

LETTERS_AND_DIGITS = string.ascii_letters + string.digits
HEX, BASE32 = "0123456789abcdef", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
# § is the secret. Here it may have any punctuation in it.
QUOTED_PLACES = r"""
The password is `§`.
**Password:** `§`
Fixed by setting `WEBHOOK_SECRET` to `§`, as agreed.
The API key for the staging server is "§".
Das Passwort lautet „§“.
Le mot de passe est «§».
DB_PASSWORD='§' make
DB_PASSWORD='$§' make
export SSHPASS="§"
$env:API_TOKEN = "§"
os.environ["API_KEY"] = "§"
password: str = "§"
define('DB_PASSWORD', '§');
{"user": "ann", "clientSecret":"§"}
{\"password\": \"§\"}
{"name": "DB_PASSWORD", "value": "§"}
get(url, auth=("ann", "§"))
:secret_key => '§'
tool --token '§' run
sshpass -p '§' ssh -p 22 host
mysql -u root -p'§' shop
curl -u ann:'§' https://example.com
ALTER USER ann WITH PASSWORD '§';
echo '§' | docker login -u ann --password-stdin
ConvertTo-SecureString '§' -AsPlainText
"""
BARE_PLACES = r"""
The password is §
The password is § for now.
My password for the admin panel is §, thanks.
**Password:** §
**Password**: §
- Password: **§**
| password | § |
*Secret*: §
__Token:__ §
Credentials: admin / §
aws configure set aws_secret_access_key §
git config github.token §
vault login §
curl --oauth2-bearer § https://example.com
I changed the password to § yesterday.
La contraseña es §
A senha é §
Пароль: §
数据库密码是§，请连接。
パスワードは§です。
SSHPASS=§ rollout deploy
DB_PASSWORD=ab,§
DB_PASSWORD=ab;§ make
DB_PASSWORD=ab\ § make
PGPASSWORD=${PGPASSWORD:-§} psql
docker run -e "MYSQL_PWD=§" db
ENV DB_PASSWORD §
set -x API_TOKEN §
db.password = §
  client_secret: §
<password>§</password>
machine example.com login ann password §
//registry.example.com/:_authToken=§
Server=db;Pwd=§;Database=shop
tool --token § run
tool --client-secret=§
keytool -list -storepass §
sshpass -p§ ssh host
mysqldump -uroot -p§ shop
az login -u ann -p §
redis-cli -h db -a § ping
unzip -P § a.zip
ldapsearch -x -w § -b dc=shop
htpasswd -bc users ann §
gh secret set DEPLOY --body §
curl -H "Authorization: Bearer §" https://example.com
curl -H 'X-Api-Key: §' https://example.com
curl -H 'PRIVATE-TOKEN: §' https://example.com
Cookie: sid=§
psql postgres://app:§@db/shop
app:§@tcp(db:3306)/shop
https://example.com/a?b=1&access_token=§&c=2
"""


def made(draw, length, alphabet=LETTERS_AND_DIGITS):
    return "".join(draw.choices(alphabet, k=length))


def plain_secrets(draw):
    yield from (made(draw, length) + "7q" for length in (8, 14, 30))
    yield made(draw, 32, HEX)
    yield str(uuid.UUID(int=draw.getrandbits(128)))
    yield f"{draw.choice(['Harbour', 'maple', 'quietFox'])}{draw.randrange(10, 9999)}"


def survives(secret, text):
    return any(secret[at : at + 5] in text for at in range(len(secret) - 4))


def check(place, secret):
    text = place.replace("§", secret)
    assert not survives(secret, scrub(text)), scrub(text)
    assert has_secret(text)
    assert scrub(scrub(text)) == scrub(text) != MASK


@pytest.mark.parametrize("place", (QUOTED_PLACES + BARE_PLACES.lstrip()).strip().splitlines())
def test_a_secret_is_removed_from_its_place(place):
    draw = random.Random(place)
    for _ in range(10):
        for secret in plain_secrets(draw):
            check(place, secret)


@pytest.mark.parametrize("place", QUOTED_PLACES.strip().splitlines())
@pytest.mark.parametrize("signs", ["!@#$%^&*", ",;|&<>", "()[]{}", " .:/=?~"])
def test_punctuation_in_a_quoted_secret(place, signs):
    draw = random.Random(place + signs)
    for sign in signs.replace(" ", "" if "API key" in place or "WEBHOOK" in place else " "):
        check(place, f"{made(draw, 5)}4{sign}{made(draw, 6)}7")


@pytest.mark.parametrize("sign", string.punctuation)
@pytest.mark.parametrize("place", ["DB_PASSWORD=§ make", "The password is § today.", "tool --password § run"])
def test_punctuation_in_a_bare_secret(place, sign):
    draw = random.Random(place + sign)
    check(place, f"{made(draw, 5)}4{sign}k{made(draw, 6)}7")


@pytest.mark.parametrize(
    ("length", "alphabet", "share"),
    [
        (20, LETTERS_AND_DIGITS, 0.97),
        (32, LETTERS_AND_DIGITS, 0.995),
        (32, string.ascii_letters, 0.97),
        (32, string.ascii_lowercase + string.digits, 0.98),
        (40, LETTERS_AND_DIGITS + "+/", 0.98),
        (43, LETTERS_AND_DIGITS + "-_", 0.99),
    ],
)
def test_long_random_words_are_removed_anywhere(length, alphabet, share):
    draw = random.Random(length)
    words = [made(draw, length, alphabet) for _ in range(1000)]
    removed = [word for word in words if scrub(f"Try {word}, please.") == f"Try {MASK}, please."]
    assert len(removed) >= share * len(words)
    assert all(map(looks_random, removed))


def test_ids_digests_and_paths_survive():
    draw = random.Random(1)
    for _ in range(500):
        session, digest = uuid.UUID(int=draw.getrandbits(128)), hashlib.sha256(draw.randbytes(9)).hexdigest()
        call, ulid = f"toolu_01{made(draw, 22)}", f"01{made(draw, 24, BASE32)}"
        for word in (
            *(str(session), digest, digest[:40], digest[:16], f"a{digest[:16]}", f"{session}:{call}"),
            *(call, f"toolu_vrtx_01{made(draw, 22)}", f"call_{made(draw, 24)}", f"msg_01{made(draw, 22)}"),
            *(f"ses_{made(draw, 26)}", ulid, ulid.lower(), f"{ulid}.json", f"shop-{digest[:16]}"),
            f"rotate-the-api-token-first-{made(draw, 8, BASE32.lower())}",
            f"rollout-2026-03-07T15-39-44-{session}.jsonl",
            f"/var/folders/k2/{made(draw, 30, BASE32.lower())}/T/tmp{made(draw, 8)}/out",
            f"~/.cache/uv/archive-v0/{made(draw, 21)}/bin/python",
            f"D:\\cache\\{made(draw, 21)}\\a.txt",
            f"dist/index-{made(draw, 20)}.js",
        ):
            assert scrub(word) == word
            assert scrub(f"See {word} now.") == f"See {word} now."
            assert not looks_random(word)


def test_long_names_in_the_standard_library_survive():
    source = "".join(
        path.read_text("utf-8")
        for path in Path(string.__file__).parent.glob("[a-z]*/*.py")
        if path.parent.name in ("asyncio", "unittest", "logging", "email", "ctypes", "multiprocessing")
    )
    names = set(re.findall(r"(?:def |class |\.)([A-Za-z_]\w{19,})", source))
    assert len(names) > 200
    assert [name for name in names if scrub(name) != name] == []


def known_tokens(draw):
    def encoded(text):
        return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")

    header, claims = encoded('{"alg":"HS256"}'), encoded(f'{{"sub":"{made(draw, 9)}"}}')
    return {
        "Artifactory Credentials": "AKC" + made(draw, 60),
        "AWS Access Key": "AKIA" + made(draw, 16, BASE32),
        "Azure Storage Account access key": f"AccountKey={made(draw, 86)}==",
        "Base64 High Entropy String": base64.b64encode(draw.randbytes(48)).decode(),
        "Basic Auth Credentials": f"https://ann:{made(draw, 12)}@example.com",
        "Discord Bot Token": f"M{made(draw, 25)}.{made(draw, 6)}.{made(draw, 27)}",
        "GitHub Token": "ghp_" + made(draw, 36),
        "GitLab Token": "glpat-" + made(draw, 20),
        "JSON Web Token": f"{header}.{claims}.{made(draw, 43)}",
        "Mailchimp Access Key": made(draw, 32, HEX) + "-us12",
        "NPM tokens": "//example.com/:_authToken=npm_" + made(draw, 36),
        "OpenAI Token": f"sk-{made(draw, 20)}T3BlbkFJ{made(draw, 20)}",
        "Private Key": f"-----BEGIN RSA {'PRIVATE'} KEY----- {made(draw, 64)}",
        "PyPI Token": "pypi-AgEIcHlwaS5vcmc" + made(draw, 80),
        "SendGrid API Key": f"SG.{made(draw, 22)}.{made(draw, 43)}",
        "Slack Token": f"xoxb-{made(draw, 12, string.digits)}-{made(draw, 24, HEX)}",
        "Square OAuth Secret": "sq0csp-" + made(draw, 43),
        "Stripe Access Key": "sk_live_" + made(draw, 24),
        "Telegram Bot Token": f"{made(draw, 9, string.digits)}:AA{made(draw, 33)}",
        "Twilio API Key": "SK" + made(draw, 32, HEX),
    }


def test_what_an_established_scanner_finds_is_removed(tmp_path):
    pytest.importorskip("detect_secrets")
    from detect_secrets import SecretsCollection
    from detect_secrets.settings import default_settings

    draw = random.Random(2)
    lines = [
        form.format(token)
        for _ in range(10)
        for token in known_tokens(draw).values()
        for form in ("{}", 'x = "{}"')
    ]
    for place in (QUOTED_PLACES + BARE_PLACES).split("\n"):
        lines += [place.replace("§", secret) for secret in plain_secrets(draw) if place]
    (tmp_path / "lines.txt").write_text("\n".join(lines), encoding="utf-8")
    found = SecretsCollection()
    with default_settings() as settings:
        # Its filters skip likely false alarms, and one would ask the services whether a token is live.
        settings.filters.clear()
        found.scan_file(str(tmp_path / "lines.txt"))
    secrets = [secret for _, secret in found]
    assert {secret.type for secret in secrets} >= {*known_tokens(draw), "Secret Keyword"}
    kept = [
        lines[each.line_number - 1]
        for each in secrets
        if each.secret_value in scrub(lines[each.line_number - 1])
    ]
    assert kept == []


PIECES = [
    *(
        "password",
        "TOKEN",
        "--token",
        "key",
        "密码",
        "=",
        ": ",
        " ",
        " is ",
        "\n",
        "'",
        '"',
        "`",
        "\\",
        "$",
        ",",
    ),
    *("(", ")", "]", ".", "**", "/", "/home/", "ann", "://", "@", "mysql -p", "Bearer ", "hunter2", MASK),
    "Zq8Xv3Kp9Wm2Rt7Yb4Nc",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join))
def test_stored_text_passes_the_gate_unchanged(text):
    clean = scrub(text)
    assert scrub(clean) == clean
    assert not has_secret(clean)


SECRET_NAMES = """
    DB_PASSWORD SSHPASS PGPASSWORD MYSQL_PWD GH_TOKEN SECRET_KEY_BASE STRIPE_KEY GITHUB_PAT API_KEY_2
    --api-key
    --token=x -storepass clientSecret apiKey _authToken X-Api-Key $env:API_TOKEN db.password
"""


@pytest.mark.parametrize("name", SECRET_NAMES.split())
def test_secret_names(name):
    assert is_secret_name(name)


OTHER_NAMES = """
    CI PWD PATH -p --key PASSWORD_FILE SORT_KEY SKIP_AUTH SSH_AUTH_SOCK GIT_ASKPASS GIT_AUTHOR_NAME
    TOKENIZERS_PARALLELISM AWS_ACCESS_KEY_ID --max-tokens --passWithNoTests --password-stdin
    --no-auth
"""


@pytest.mark.parametrize("name", OTHER_NAMES.split())
def test_other_names(name):
    assert not is_secret_name(name)


@pytest.mark.parametrize(
    "piece", ["token=$", "密码是", "password=«", "mysql ", "://a:", "/home/a ", "aB3", "pw("]
)
def test_a_long_run_of_one_piece_ends_and_hides_no_secret(piece):
    assert "hunter2" not in scrub(piece * 10_000 + "\nAPI_TOKEN=hunter2")


def test_clean_text_imports_no_regular_expressions():
    program = (
        f"import sys; sys.path.insert(0, {str(Path(hotstove.__file__).parents[1])!r});"
        "from hotstove.base.redact import scrub;"
        "scrub('make test TARGET=src/components/CheckoutSummaryPanel'); print('re' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-I", "-S", "-c", program], text=True) == "False\n"
