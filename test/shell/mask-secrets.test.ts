import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK, maskSecrets } from '../../src/shell/secrets/mask-secrets.ts';
import { splitCommand } from '../../src/shell/split-command.ts';

const filler = 'a1B2'.repeat(9);

// What stands between « and » is the secret.
test.each([
  'DEPLOY_TOKEN=«made-up-12345» ./deploy.sh staging --password=«made-up-67890»',
  'export STRIPE_KEY="«two words»"; rm x',
  "PGPASSWORD='«a;b$(c)»' psql",
  'TOKEN=«abc»; rm x',
  'TOKEN=«abc»$(rm x) make',
  'SECRET_KEY_BASE=«abc» rails s',
  'deploy --token «abc» --api-key "«def»" --verbose',
  'mysql -u root -p«hunter2» shop',
  "mysqldump -p'«hunter 2»' shop",
  'curl -u admin:«hunter2» https://example.com',
  'curl -su "admin:«hunter 2»" https://example.com',
  'sshpass -p «hunter2» ssh -p 22 host',
  'docker login -u me -p «hunter2» && docker run -p 80:80 web',
  'redis-cli -a «hunter2» ping',
  'twine upload -u me -p «hunter2» dist/a.whl',
  'snmpwalk -v2c -c «hunter2» host',
  'cargo login «abc»',
  'vault kv put secret/shop value=«abc»',
  'kubectl create secret generic shop --from-literal=db=«abc» --from-literal mail=«def»',
  'echo -n «ann:hunter2» | base64',
  'aws configure set aws_secret_access_key «abc/def»',
  'npm config set //registry.example.com/:_authToken «abc»',
  'npm config set //registry.example.com/:_authToken=«abc»',
  'curl -H "Authorization: Bearer «abc»" -H \'X-Api-Key: «def»\' example.com',
  'curl -H "Cookie: «a=1; b=2»" example.com; rm x',
  'git clone https://me:«p@ss»@example.com/a.git',
  'psql postgres://app:«hunter2»@db/shop',
  'curl "https://example.com/?page=2&access_token=«abc»&sig=«def»"',
  'curl -d \'{"user": "me", "password": "«hunter 2»"}\' example.com',
  'curl -d "{\\"password\\":\\"«hunter2»\\"}" example.com',
  'echo «hunter2» | sudo -S ls',
  'echo "«hunter 2»" | sudo -k -S ls; rm x',
  "printf '%s\\n' '«hunter2»' | gh auth login --with-token",
  'echo -n «hunter2» | docker login -u ann --password-stdin',
  "echo '«ann:hunter2»' | sudo chpasswd",
  'ssh host "echo «hunter2» | sudo -S reboot"',
  'echo «abc» | npx wrangler secret put KEY',
  'sudo -S ls <<< «hunter2»',
  'docker login -u ann --password-stdin <<< "«hunter2»"',
  `psql -c "ALTER ROLE ann PASSWORD '«hunter2»'"`,
  `psql -c "create user ann with login encrypted password '«hunter 2»';"`,
  `psql -c 'ALTER ROLE ann PASSWORD '\\''«hunter2»'\\'''`,
  `mysql -e "CREATE USER ann IDENTIFIED BY '«hunter2»'"`,
  `mysql -e "ALTER USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '«hunter2»'"`,
  `mysql -e "SET PASSWORD FOR ann = '«hunter2»'"`,
  `sqlcmd -Q "CREATE LOGIN ann WITH PASSWORD = N'«hunter2»'"`,
  'mysqladmin -u root password «hunter2»',
  'htpasswd -b users ann «hunter2»',
  'htpasswd -nbB ann "«hunter 2»" > users',
  'curl -u «abc»: https://example.com',
  'curl https://example.com --user "«abc»:"',
  'git clone https://«abc»@example.com/a.git',
  'git clone https://«abc»:«x-oauth-basic»@example.com/a.git',
  'sqlplus -s scott/«hunter2@db»',
  'java -Durl=jdbc:oracle:thin:scott/«hunter2» App',
  'redis-cli AUTH «hunter2» 2>&1',
  'redis-cli -h db auth ann «hunter2» && ls',
  'redis-cli config set requirepass «hunter2»',
  'smbclient //host/share -U ann%«hunter2»',
  'lftp -u ann,«hunter2» host',
  'http -a ann:«hunter2» example.com',
  '7z a -p«hunter2» a.7z docs',
  'openssl passwd -6 «hunter2»',
  'openssl enc -aes256 -pass «pass:hunter2»',
  'ssh-keygen -t ed25519 -N «hunter2» -f key',
  'rabbitmqctl add_user ann «hunter2»',
  'nmcli dev wifi connect home password «hunter2»',
  'vault login «abc»',
  'net user ann «hunter2» /add',
  'influx -username ann -password «hunter2»',
  'ConvertTo-SecureString "«hunter2»" -AsPlainText -Force',
  '$env:API_TOKEN = "«abc»"',
  'migrate -database "ann:«hunter2»@tcp(db)/shop" up',
  `python -c "requests.get(url, auth=('ann', '«hunter2»'))"`,
  'SSHPASS=«abc» DBPASS=«def» ROOTPW=«ghi» DB_PASS_PROD=«jkl» API_KEYS=«m,n» make',
  `DB_PASSWORD=\${DB_PASSWORD:-«hunter2»} make`,
  "DB_PASSWORD=$'«hunter\\'2»' make",
  `DB_PASSWORD=«'it'\\''s'» TOKEN=«ab'c;d'» SECRET="«{abc»"; rm x`,
  `docker run -e 'SA_PASSWORD=«a(!)b c&d»' db`,
  "psql 'postgres://ann@corp:«a&b;c/(d)»@db/shop'",
  'redis-cli -u redis://«hunter2»@db',
  "redis-cli ACL SETUSER ann on '>«hunter2»'",
  'yes «hunter2» | passwd ann',
  '(echo «hunter2»; echo «hunter2») | smbpasswd -s ann',
  "echo «hunter2» | ssh host '/usr/bin/sudo -S ls'",
  'docker login -u ann -p«hunter2» && sqlcmd -P«hunter2» && zip -rP «hunter2» a b',
  'deploy --password \\\n  «hunter2»',
  'git config github.token «abc»; setenv API_TOKEN «abc»',
  'dotnet user-secrets set "Db:Main" "«abc»"; fly secrets set MAIL=«abc»',
  'pulumi config set db «abc» --secret',
  `psql -c "UPDATE people SET password = crypt('«hunter2»', salt)"`,
  `mongosh --eval 'db.auth("ann", "«hunter2»")'`,
  `python -c "u.set_password('«abc»'); os.environ['API_TOKEN']='«def»'"`,
  `ruby -e 'connect(:password => "«hunter2»")'`,
  '{"apiKey":"«abc»","max_tokens":100}',
  "It doesn't work with TOKEN='«abc»' or with password: «hunter2»",
  `echo «ghp_${filler}» «sk-ant-${filler}» «AKIA${'A1'.repeat(8)}» «eyJ${filler}.${filler}.${filler}»`,
  `echo "-----BEGIN RSA PRIVATE KEY-----\n«${filler}\n${filler}\nab==»\n-----END RSA PRIVATE KEY-----" > key; rm x`,
])('masks %s', (marked) => {
  const masked = maskSecrets(marked.replace(/[«»]/g, ''));
  expect(masked).toBe(marked.replace(/«[^»]*»/g, MASK));
  expect(maskSecrets(masked)).toBe(masked);
});

test.each([
  'git show 3f786850e387550fdab836ed7e6dc881de23001b',
  'mkdir -p dir && docker run -p 80:80 -u 1000:1000 web',
  'docker run --name mysql -p 3306:3306 mysql:8',
  'mysql -p shop',
  'TOKEN=$(cat token.txt) make',
  'TOKEN="$(cat token.txt)" make',
  'TOKEN=$OTHER make --password "$PASSWORD"',
  'TOKEN= make',
  'curl -H "Authorization: Bearer $TOKEN" https://example.com:8080/a@b',
  'grep "password=" config; rm "x"',
  "echo 'TOKEN='; rm x; echo ''",
  'git commit -m "auth: fix the login" --author=me',
  'docker login --password-stdin example.com',
  'npm run test:auth -- --max-tokens=5 --token-file=a --sort-key=name',
  'npm run auth:test',
  'echo 1 | sudo tee /proc/sys/vm/drop_caches',
  'echo done | grep login.ts',
  'echo y | sudo -s ls',
  "grep password 'config file'",
  'htpasswd -c users ann',
  'git clone ssh://git@example.com/a.git',
  'curl -u "$KEY:" https://example.com',
  'redis-cli get auth',
  'sqlplus / as sysdba',
  'GIT_ASKPASS=helper BYPASS=1 make',
  'openssl req -keyout key.pem',
  "curl 'https://example.com:8080/a@b.example/c'",
  'git config credential.helper store',
  'pytest tests/test_token.py::test_password',
])('leaves %s', (command) => {
  expect(maskSecrets(command)).toBe(command);
});

const pieces = [
  'TOKEN=',
  ' --password ',
  'mysql -p',
  'curl -u a:',
  'Cookie: ',
  '"password": ',
  'https://a:',
  '@',
  'abc',
  'echo ',
  ' | sudo -S ',
  'alter role a password ',
  'identified by ',
  'htpasswd -b ',
  'redis-cli auth ',
  ' -e ',
  'login(',
];
const syntax = [' ', '"', "'", '; rm x;', ' | rm x ', '$(rm x)', '`rm x`', '\n', '\\', '$A'];
const commands = fc.array(fc.constantFrom(...pieces, ...syntax), { maxLength: 10 }).map((each) => each.join(''));

test('masking twice changes nothing more', () => {
  const property = fc.property(commands, (text) => maskSecrets(maskSecrets(text)) === maskSecrets(text));
  fc.assert(property, { seed: 1, numRuns: 20_000 });
});

test('a masked command runs as many programs as before', () => {
  const property = fc.property(commands, (text) => {
    const { parsed, programs } = splitCommand(text);
    return !parsed || splitCommand(maskSecrets(text)).programs.length === programs.length;
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
});

test.each([...pieces, 'eyJ', 'sk-', '://a:', 'token ', "token='", '-----BEGIN PRIVATE KEY-----', 'token:{', ' '])(
  'gets through a megabyte of %j',
  (piece) => {
    expect(maskSecrets(`TOKEN=abc ${piece.repeat(1e6 / piece.length)}`)).toContain(MASK);
  },
);
