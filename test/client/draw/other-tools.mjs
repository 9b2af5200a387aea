import { lines } from './dice.mjs';

export const OTHER_TOOLS = {
  place: lines`/home/dev/shop/‹|||src/|src/|src/deep/|web/|web/src/|docs/|secrets/|web/secrets/|SRC/|build/|.github/workflows/|.git/|.claude/|.claude/commands/|.vscode/|node_modules/a/|src/../|a b/|[id]/|config/› · /home/dev/shop/‹|src/|docs/›
    /home/dev/‹|notes/|notes/old/|other/|other/src/|library/|shopping/|.ssh/|.claude/|.config/tool/|shop/../notes/›`,
  name: lines`a#.js · b#.ts · c#.test.ts · d#.md · e#.json · f#.lock · g#.pem · H#.MD · i#.txt · .env.# · j#.env · k#.yml · l# · .m# · é#.js`,
  fixed: lines`.env · .env.example · package.json · README.md · .npmrc · .mcp.json · settings.json · id_rsa · .gitignore · CLAUDE.md · .bashrc`,
  glob: lines`
    ‹|./|/|**/›‹src|docs|secrets|web|web/src|src/deep|build|.github|.claude|config|a b|\[id\]›‹/**|/**|/*|/|/**/*.ts|/*.js|/**/*|›
    ‹|./|**/|/›‹*.md|*.js|*.lock|*.pem|.env|.env*|.env.*|*.env|package.json|*.test.*|*.{js,ts}|?*.txt|[a-d]*|*|**›
    ‹~/|//home/dev/›‹notes/**|notes/*|notes/*.txt|notes|other/**|other/src/**|.ssh/**|shop/src/**|shop/**|**|*.md|**/*.json|.config/**|library/|.claude/**›
    ‹//**|//**/.env|//**/*.pem|/home/dev/notes/**|../notes/**|../library/**|~|.|!*.md|!.env.example›`,
  host: lines`example.com · docs.example.com · a.docs.example.com · example.org · example.com.example.org · myexample.com · api.example.net · EXAMPLE.com · example.com. · example.com:8443 · docs.test · ‹docs.python.org|developer.mozilla.org|react.dev|nodejs.org|pkg.go.dev|github.com|www.npmjs.com|stackoverflow.com|doc.rust-lang.org|kubernetes.io|pypi.org|en.wikipedia.org›`,
  otherRule: lines`
    ‹Read|Edit›(‹glob›) · ‹Read|Edit›(‹glob›) · ‹Read|Edit›(‹glob›) · Edit(‹glob›) · Edit(‹glob›) · ‹Write|Glob|Grep|NotebookEdit›(‹glob›)
    WebFetch(‹domain:‹example.com|docs.example.com|*.example.com|example.*|*.example.*|*example.com|EXAMPLE.ORG|*.net|github.com|docs.python.org|*›|https://example.com/*|example.org›)
    mcp__‹tracker|tracker__*|tracker__search|tracker__close_*|tracker__sync|track|*|*__search|tracker__search(*)|Tracker|wiki›
    ‹Skill(‹release|release *|release:*|/triage|explain|release-notes|rel*›)|Agent(‹Explore|reviewer|general-purpose|Plan|model:opus|explore›)|Task(Explore)›`,
  toolRule: lines`Read · Edit · Write · WebFetch · WebSearch · Skill · Agent · Grep · Glob · Web* · Read(*) · Edit(*) · WebSearch(*)`,
};

export function otherSet({ random, some }) {
  const permissions = {
    allow: [...some('‹otherRule›', 16), ...some('‹toolRule›', 1.5)],
    ask: [...some('‹otherRule›', 3), ...some('‹toolRule›', 0.6)],
    deny: [...some('‹otherRule›', 5), ...some('‹toolRule›', 0.6)],
    additionalDirectories: some('‹../library|/home/dev/other|~/notes|/home/dev/notes/old/›', 1.5),
  };
  return { permissions, ...(random() < 0.4 && { layer: 'project' }), ...(random() < 0.2 && { mode: 'acceptEdits' }) };
}

/** A file that is written has a name of its own, since the client refuses to overwrite one that it has not read. */
export function otherCall({ fill, pick }, number) {
  const path = () => fill('‹place›‹‹name›|‹name›|‹name›|‹fixed››').replace('#', number);
  const read = () => ['Read', { file_path: path() }];
  const write = () => ['Write', { file_path: path(), content: 'x\n' }];
  const edit = () => ['Edit', { file_path: path(), old_string: '', new_string: 'x\n' }];
  const search = () => [
    fill('‹Grep|Glob›'),
    { pattern: 'x', path: fill('/home/dev/‹shop|shop/src|shop/secrets|shop/docs|notes|notes/old|other|library›') },
  ];
  const fetch = () => ['WebFetch', { url: fill('‹https|https|http›://‹host›/‹|docs|a/b?c=d›'), prompt: 'read' }];
  const named = () =>
    pick([
      ['WebSearch', { query: fill('cart ‹totals|tax›') }],
      [fill('mcp__tracker__‹search|close_ticket|sync›'), {}],
      [fill('mcp__tracker__‹search|close_ticket|sync›'), { text: 'cart' }],
      ['Skill', { skill: fill('‹release|release-notes|triage|explain›') }],
      [
        'Agent',
        {
          subagent_type: fill('‹Explore|reviewer|general-purpose|Plan›'),
          description: 'look',
          prompt: 'look',
          run_in_background: false,
        },
      ],
    ]);
  const [tool, input] = pick([read, read, read, write, write, edit, edit, search, fetch, fetch, named, named, named])();
  return { tool, input };
}
