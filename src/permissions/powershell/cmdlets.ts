import { wordsOf } from '../../shell/words-of.ts';

export interface Cmdlet {
  /** What it does with the files that it names. Without one it names none. */
  readonly access: 'Read' | 'Edit' | undefined;
  /** It needs no rule in this mode, given only the `parameters`. */
  readonly isFreeIn: 'default' | 'acceptEdits' | undefined;
  /** In lower case. `name=` takes a value, and `name/` a path. */
  readonly parameters: ReadonlySet<string>;
}

const PATHS = 'path/ literalpath/';
const group = (access: Cmdlet['access'], isFreeIn: Cmdlet['isFreeIn'], cmdlets: Record<string, string>) =>
  Object.entries(cmdlets).map(([name, own]): [string, Cmdlet] => [
    name,
    { access, isFreeIn, parameters: wordsOf(`${own} erroraction= ${access ? PATHS : ''}`) },
  ]);

/** Claude Code's lists are unpublished: these were observed. */
export const CMDLETS: ReadonlyMap<string, Cmdlet> = new Map([
  ...group('Read', 'default', {
    'get-childitem': 'recurse force name file directory hidden filter= include= exclude= depth=',
    'get-content': 'raw totalcount= head= tail= encoding=',
    'get-item': 'force',
    'test-path': 'pathtype=',
    'resolve-path': 'relative',
    'get-filehash': 'algorithm=',
    'select-string': 'pattern= simplematch casesensitive list notmatch quiet allmatches context=',
    'set-location': '',
  }),
  ...group(undefined, 'default', {
    'split-path': 'leaf parent',
    'join-path': '',
    'get-location': '',
    'get-date': 'format=',
    'write-output': '',
    'write-host': 'foregroundcolor= nonewline',
    'start-sleep': 'seconds= milliseconds=',
    'select-object': 'first= last= skip= unique property= expandproperty=',
    'sort-object': 'descending unique property=',
    'measure-object': 'line word character sum property=',
    'group-object': 'property=',
    'where-object': 'eq= ne= like= notlike= match= gt= lt=',
    'format-table': 'autosize wrap property=',
    'format-list': 'property=',
    'convertfrom-json': '',
    'convertto-json': 'depth= compress',
    'out-string': 'width=',
    'out-null': '',
    'out-host': '',
  }),
  ...group('Edit', 'acceptEdits', {
    'set-content': 'value= encoding= force nonewline',
    'add-content': 'value= encoding= force nonewline',
    'remove-item': 'recurse force',
  }),
  ...group('Edit', undefined, {
    'new-item': 'itemtype= force value=',
    'copy-item': 'destination/ recurse force',
    'move-item': 'destination/ force',
    'out-file': 'filepath/ append encoding= force',
    'tee-object': 'filepath/ append',
  }),
]);

/** Other cmdlets may run code or write files, and the client then prompts under any wildcard. */
export const takesWildcard = (name: string): boolean =>
  /^(?:(?:get|test)-|invoke-(?:webrequest|restmethod|pester|scriptanalyzer)$)/.test(name) ||
  !/^(?:(?:add|clear|copy|enter|expand|compress|export|foreach|import|install|invoke|move|new|out|register|remove|rename|save|set|start|push|pop|update)-|(?:pwsh|powershell|cmd)(?:\.exe)?$)/.test(
    name,
  );
