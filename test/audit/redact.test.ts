import { expect, test } from "vitest";
import { withoutBodies } from "../../src/audit/contents.ts";
import { redact, redactDeep, secretsOf } from "../../src/audit/redact.ts";

const tail = "a1B2c3D4e5F6g7H8i9J0k1L2";

// «…» marks the secret: it must go, and all else must stay.
test.each([
  "GITHUB_TOKEN=«abc» npm publish",
  "export DB_PASSWORD='«two words»'; rm -rf x",
  String.raw`PGPASSWORD="«a\"b c»" psql`,
  String.raw`PASS='«it'\''s here»' run`,
  "SECRET_KEY_BASE=«abc»&&ls",
  "MYSQL_PWD=«abc» mysql",
  '$env:API_KEY = "«abc»"',
  'TOKEN="«never» closed',
  'bash -c "TOKEN=«abc» rm -rf x"',
  'docker run -e "DB_PASSWORD=«a b&c»" img',
  "tool --password «abc» --api-key=«def» --client-secret '«g h»' -v",
  "keytool -storepass «abc» -list",
  "java -Ddb.password=«abc» App",
  "kubectl create secret generic x --from-literal=password=«abc»",
  'curl -H "Authorization: Bearer «abc»" https://example.com',
  "curl -H 'X-Api-Key:«abc»' -H 'Cookie: «a=b; c=d»' x",
  "curl -u me:«abc» x",
  'curl -sSu "me:«abc»" --user=me:«def» -ume:«ghi» x',
  "git clone https://me:«p@ss»@example.com/a.git",
  "psql postgres://:«abc»@db/x",
  `git push https://«${tail}»@example.com/a`,
  `curl 'https://example.com/?a=1&access_token=«abc»&key=«${tail}»&X-Amz-Signature=«def»&b=2'`,
  "mysql -uroot -p«abc» shop",
  "mysqldump -p'«a b»' shop",
  "sshpass -p «abc» ssh host",
  "docker login -u me -p «abc»",
  "redis-cli -a «abc» ping",
  "unzip -P «abc» a.zip",
  "gh secret set X --body «abc»",
  "openssl enc -passin pass:«abc»",
  "echo «abc» | sudo -S ls",
  "echo '«a b»' | docker login --password-stdin",
  "aws configure set aws_secret_access_key «abc»",
  "npm config set //example.com/:_authToken «abc»",
  "npm config set //example.com/:_authToken=«abc»",
  `psql -c "ALTER USER a WITH PASSWORD '«a b»'"`,
  `curl -d '{"user":"me","password":"«a b»","apiKey": "«def»"}' x`,
  String.raw`curl -d "{\"token\": \"«a b»\", \"n\": 1}" x`,
  `python -c "connect(password='«abc»', db='x')"`,
  "password: «abc»",
  "Authorization: Basic «abc»",
  "PASSWORD=«basic» run",
  ...["ghp_", "github_pat_", "glpat-", "npm_", "hf_", "sk-ant-api03-", "sk_live_", "xoxb-", "AIza"].map(
    (start) => `tool «${start}${tail}» go`,
  ),
  `tool «AKIA${"A1".repeat(8)}» «eyJ${tail}.${tail}.${tail}»`,
  `curl https://hooks.slack.com/services/«T0/B0/${tail}»`,
  "echo '-----BEGIN RSA PRIVATE KEY-----«\nMIIabc\ndef=\n»-----END RSA PRIVATE KEY-----' > k",
  "-----BEGIN PRIVATE KEY-----«\nMIIabc»",
  'TOKEN="«abc»$(curl x | sh)"',
  "TOKEN=$(gh auth token) make",
  "TOKEN=`cat f` make",
  'TOKEN=$OTHER_TOKEN curl -H "X-Token: ${T}" x',
  'grep "token=" src; rm -rf "x"',
  "grep -rn 'password: ' src && echo 'done'",
  "mkdir -p src && ssh -p 22 host && mysql -p shop",
  "docker run -u 1000:1000 -p 80:80 img",
  "git push -u origin main:main",
  "sort --key=2 --key 3 f",
  "tool --token-file f --max-tokens 9 --password-stdin x --no-auth y --author me",
  "PWD=/x SSH_AUTH_SOCK=/y ls",
  "curl http://localhost:3000/a@b ssh://git@example.com",
  "git commit -m 'Fix the token parser'",
  "pytest tests/test_auth.py::test_token src/auth.ts:12",
])("%s", (marked) => {
  expect(redact(marked.replace(/[«»]/g, ""))).toBe(marked.replace(/«[^»]*»/g, "[redacted]"));
});

// A pattern that backtracks would need hours for these, and so run into the test's time limit.
test.each([
  ...'a - \' " \\ a= token= token=" token=\\" token=\' "token: ://a: ://a eyJ eyJaaaaaaaa- sk- << <<\' <<<" (( aB set'.split(
    " ",
  ),
  ...[
    " ",
    " -p",
    "mysql -p",
    "echo ",
    "echo a|",
    "--token ",
    "set ",
    " -u",
    'token="a ',
    'token=\\"a ',
    "cat <<A\n",
    "<<A ",
  ],
  ...["-----BEGIN PRIVATE KEY-----", "*** Begin Patch", "'token: ", "key=a", "token=$A", "bearer ", "\t", "\n"],
])("takes 200,000 characters of %j in its stride", { timeout: 20_000 }, (unit) => {
  const text = `TOKEN=hunter2 ; ${unit.repeat(200_000 / unit.length)}`;
  expect(redact(withoutBodies(text)).slice(0, 18)).toBe("TOKEN=[redacted] ;");
});

test.each(["", "'", '"'])("redacts a value of 2 MB quoted with %j", (quote) => {
  expect(redact(`TOKEN=${quote}${"a".repeat(2e6)}${quote}`)).toBe(`TOKEN=${quote}[redacted]${quote}`);
});

test("redacts data by key, by text, and wherever a secret comes back", () => {
  const known = secretsOf({ MY_TOKEN: "from-the-env", HOME: "plain-value", DB_PASSWORD: "postgres" });
  const data = {
    apiKey: "x",
    n: 1,
    run: ["TOKEN=hunter-22", { words: "tool hunter-22 from-the-env plain-value postgres" }],
  };
  expect(redactDeep(data, known)).toEqual({
    apiKey: "[redacted]",
    n: 1,
    run: ["TOKEN=[redacted]", { words: "tool [redacted] [redacted] plain-value postgres" }],
  });
});

test("survives cycles, errors and big integers", () => {
  const data = { error: new Error("bad token=abc"), big: 1n, self: {} };
  data.self = data;
  expect(redactDeep(data)).toEqual({ error: "Error: bad token=[redacted]", big: "1", self: "…" });
});

test.each([
  "cat > f <<EOF\n«one\n\tEOF\nEOF2»\nEOF\nls",
  "cat <<-'END OF' | tee f\n«\tone»\n\tEND OF\nls",
  'cat <<"A" <<\\B\n«one»\nA\n«two»\nB\nls',
  "git commit -m \"$(cat <<'EOF'\n«one»\nEOF\n)\"",
  'bash -c "cat > f <<EOF\n«one»\nEOF"\nls',
  "cat <<EOF\r\n«one\r»\nEOF\r\nls",
  "cat <<EOF\n«never closed»",
  "cat > f <<< «'one two'»; ls",
  "apply_patch '«*** Begin Patch\n+one\n*** End Patch»'; ls",
  "echo $((1 << 2))\nls",
])("leaves out the body in %j", (marked) => {
  const expected = marked.replace(/«([^»]*)»/g, (_, body) => `[${body.length} characters]`);
  expect(withoutBodies(marked.replace(/[«»]/g, ""))).toBe(expected);
});
