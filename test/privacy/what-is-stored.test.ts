import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRequest } from '../../src/otlp/protobuf/decode-request.ts';
import { readLine } from '../../src/permissions/bash/read-line.ts';
import { classify } from '../../src/shell/classify.ts';
import { withoutDocuments } from '../../src/sources/claude-code/command-text.ts';
import { commandOf, subjectOf } from '../../src/sources/claude-code/tool-input.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';
import { attributes, log, logs } from '../support/records.ts';
import { toProtobuf } from '../support/reference-codec.ts';

const map = (values) => ({ kvlistValue: { values: attributes(values) } });
const list = (...values) => ({ arrayValue: { values: values.map((each) => attributes({ each })[0].value) } });

function scrubbed(values, privacy = {}, resource = {}) {
  const scrubber = new Scrubber({ ...DEFAULT_PRIVACY, ...privacy });
  let once = null;
  decodeRequest('logs', toProtobuf('logs', logs([log('new', values)], resource)), new Map(), (record) => {
    once = scrubber.scrub(record, 'new');
  });
  expect(scrubber.scrub(once, 'new').attributes.toObject()).toEqual(once.attributes.toObject());
  return once;
}
function kept(values, privacy, resource) {
  const { 'session.id': _, 'event.name': __, ...rest } = scrubbed(values, privacy, resource).attributes.toObject();
  return rest;
}

test('an unknown attribute keeps numbers, flags and short labels, at every depth', () => {
  const sent = {
    count: 3,
    category: 'facturación',
    note: 'my private plan',
    userPrompt: 'plan',
    'input.value': 'plan',
    long: 'x'.repeat(65),
    unspaced: '请帮我起草我的私人计划书',
    tool: '{"description":"merger"}',
    bytes: { bytesValue: Buffer.from('my plan').toString('base64') },
    'a key with a plan': 'x',
    'a plan with a number': 1,
    shaped: `ghp_${'A1'.repeat(12)}`,
    hook_name: 'PreToolUse:curl -u ann:hush',
    'session.id': 's1',
    details: map({
      prompt: 'plan',
      password: 123456,
      'my plan': 1,
      tool_name: 'my private plan',
      inner: list('ok', 'my private plan', true, map({ n: 1, said: 'my plan' })),
    }),
  };
  expect(kept(sent)).toEqual({
    count: 3,
    category: 'facturación',
    shaped: '__MASKED__',
    hook_name: 'PreToolUse:curl -u ann:__MASKED__',
    details: { password: '__MASKED__', inner: ['ok', true, { n: 1 }] },
  });
});

test("free text goes under a person's attribute too, and a secret in a list of arguments", () => {
  const person = { 'user.full_name': 'Ann Lee', 'git.email': "o'neil@example.com" };
  const sent = { 'user.question': 'my plan', to: map({ email: 'Dear Bob' }), args: list('--token', 'hush', 'x') };
  expect(kept({ ...person, ...sent, passwords: list('hush') })).toEqual({
    ...person,
    to: {},
    args: ['--token', '__MASKED__', 'x'],
    passwords: '__MASKED__',
  });
});

test("a company's own attributes keep their text, masked", () => {
  const sent = { 'acme.note': 'two words TOKEN=hush', unit: 'Data Platform', office: 'New York', note: 'my plan' };
  expect(kept(sent, { keepAttributes: ['acme.*', 'unit'] }, { office: 'New York' })).toEqual({
    'acme.note': 'two words TOKEN=__MASKED__',
    unit: 'Data Platform',
    office: 'New York',
  });
});

test('pseudonyms cover machines, and emails under any name', () => {
  const sent = { owner: 'ann@example.com', details: map({ userEmail: 'ann', 'host.name': 'ann-laptop' }) };
  const names = ['host.id', 'host.name', 'hostname', 'host_name', 'hostId', 'machine_id', 'username', 'os.user'];
  const record = scrubbed(sent, { pseudonymKey: 'key' }, Object.fromEntries(names.map((name) => [name, 'ann-1'])));
  expect(JSON.stringify([record.attributes.toObject(), record.source.resource.toObject()])).not.toContain('ann');
});

test.each([
  ['Write', { file_path: '/a b/c.ts', content: 'plan' }, '/a b/c.ts'],
  ['WebFetch', { url: 'https://ann:plan@Docs.example.com/plan?q=plan', prompt: 'plan' }, 'docs.example.com'],
  ['Skill', { skill: 'review', args: 'plan' }, 'review'],
  ['Agent', { subagent_type: 'helper', prompt: 'plan' }, 'helper'],
  ['PowerShell', { command: 'Get-ChildItem', description: 'plan' }, 'Get-ChildItem'],
  ['mcp_tool', { command: 'plan', file_path: 'plan', url: 'https://plan.example' }, null],
])('of the input of %s, only what it acts on is kept, as command text is', (tool_name, input, subject) => {
  const sent = { tool_name, tool_input: JSON.stringify(input) };
  const record = scrubbed(sent);
  expect(subjectOf(record.attributes) ?? commandOf(record.attributes)).toBe(subject);
  expect(JSON.stringify(record.attributes.toObject())).not.toContain('plan');
  expect(kept(sent, { commands: false, keepContent: true }).tool_input).toBeUndefined();
});

test('how a command ran stays where its text goes', () => {
  const sent = { tool_name: 'Bash', file_path: '/a', tool_input: '{"command":"make","run_in_background":true}' };
  const { tool_input, ...rest } = kept({ ...sent, 'workspace.host_paths': list('/home/ann') }, { commands: false });
  expect(tool_input).toBe('{"run_in_background":true}');
  expect(JSON.stringify(rest)).not.toContain('/');
});

// What stands between « and » is dropped.
test.each([
  "cat > pay.csv <<'EOF'\n«ann,1\nbob,2»\nEOF\nrm x",
  'cat <<-A > a; tee b <<"B"\n«\tone»\n\tA\n«two»\nB',
  "python3 - <<'PY'\n«print(1)»\nPY",
  "ssh host 'cat > a' <<'EOF'\n«one»\nEOF",
  'bash run.sh <<EOF\n«one»\nEOF',
  "bash <<'EOF'\nrm -rf x\ncat > a <<'IN'\n«one»\nIN\nEOF",
  "ssh -p 22 host <<'EOF'\nrm -rf x\nEOF",
  "cat <<'EOF' | sudo bash -s\nrm -rf x\nEOF",
  "docker exec -i db sh <<'EOF'\nrm -rf x\nEOF",
  'bash -c "$(cat <<EOF\nrm -rf x\nEOF\n)"',
  "sudo bash -c 'cat > a <<EOF\n«one»\nEOF'",
  `ssh host "cat > a <<'EOF'\n«one»\nEOF"`,
  `sh -c 'cat > a <<'"'"'EOF'"'"'\n«one»\nEOF'`,
  "docker-compose exec web sh -c 'cat > a <<EOF\n«one»\nEOF'",
  "gcloud compute ssh host --command='cat > a <<EOF\n«one»\nEOF'",
  "python3 -c 'print(1 <<n\n)'",
  'echo "<<EOF"\nrm -rf x\nEOF',
  'echo $((1 << n))\nrm -rf x',
])('here-documents: %j', (marked) => {
  const dropped = withoutDocuments(marked.replace(/[«»]/g, ''));
  expect(dropped.replace(/dropped\](?:\\ )?/g, 'dropped]')).toBe(
    marked.replace(/«([^»]*)»/g, (_, body) => `[${body.length} characters dropped]`),
  );
  expect(withoutDocuments(dropped)).toBe(dropped);
});

// ‹ and › are « and » for whole words, whose mark is quoted.
test.each([
  'echo ‹"ann,98765"› > pay.csv; rm x',
  'echo -n ‹ann has 98765› >> pay.csv',
  "sudo printf ‹'%s\\n' 'ann,98765'› &> pay.csv",
  'echo "«ann earns »$(rm x)« and 5 more»" > a',
  "echo ‹'ann,98765'› | sudo tee -a pay.csv > /dev/null",
  'echo ‹YW5uLDk4NzY1› | base64 -d > pay.csv',
  "{ echo ‹'ann,98765'›; echo ‹'bob,98765'›; } > pay.csv",
  "cat > pay.csv <<< ‹'ann,98765'›",
  `sudo sh -c 'echo «"ann,98765"» > pay.csv'`,
  'echo 1 > flag',
  'echo "the build is done" >&2; echo "the build is done" > /dev/null; echo "the build is done" 2> log',
  'echo "rm -rf everything" | sh > log',
  'echo "DROP TABLE people" | psql > log',
  'echo "$(rm -rf everything)" > log',
])('text that is printed to a file: %j', (marked) => {
  const dropped = withoutDocuments(marked.replace(/[«»‹›]/g, ''));
  const mark = (_, body) => `[${body.length} characters dropped]`;
  expect(dropped).toBe(marked.replace(/«([^»]*)»/g, mark).replace(/‹([^›]*)›/g, (...found) => `'${mark(...found)}'`));
  expect(withoutDocuments(dropped)).toBe(dropped);
});

test('a substitution in a here-document stays, and a here-string of PowerShell goes', () => {
  expect(withoutDocuments('cat > a <<EOF\nplan $(rm x) plan\nEOF')).toContain('[17 characters dropped] $(rm x)');
  expect(withoutDocuments(`ssh host "cat > a <<'EOF'\nplan $(rm x) plan\nEOF"`)).toContain('dropped] $(rm x)\nEOF');
  expect(withoutDocuments("@'\nplan\n'@ | Set-Content a", true)).toBe("@'\n[4 characters dropped]\n'@ | Set-Content a");
});

test('no body is left, and the judge and the class see what they saw', () => {
  const piece = fc.constantFrom(
    'plan',
    ' ',
    '\n',
    '-',
    '{"a"}',
    ' = ',
    '\n# ',
    '\\ ',
    'é',
    '\r',
    '(',
    'plan '.repeat(2100),
  );
  const body = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
  const frame = fc.constantFrom(
    "cat <<'EOF'\n%\nEOF",
    'cat <<EOF\n%\nEOF',
    "cat > a <<'EOF'\n%\nEOF\nls",
    "node <<'EOF'\n%\nEOF",
    `git commit -m "$(cat <<'EOF'\n%\nEOF\n)"`,
    `gh pr create --body "$(cat <<'EOF'\n%\nEOF\n)"`,
    "cat > a <<'EOF'\n%…[truncated]",
    "echo 'written %' > a",
    `printf 'written %' | tee a && git status`,
    'echo written é > a',
  );
  const property = fc.property(frame, body, (around, text) => {
    const sent = around.replace('%', text);
    const dropped = withoutDocuments(sent);
    expect(dropped).not.toContain('plan');
    const seen = (line) => [readLine(line).obstacle ?? readLine(line).needs.length, classify(line)];
    expect(seen(dropped)).toEqual(seen(sent));
    expect(withoutDocuments(dropped)).toBe(dropped);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
