import { type Classification, classifyProgram, OTHER, UNPARSED } from './classify.ts';
import { programName } from './programs/table.ts';
import { isTooLong, type Program, type Redirection, type SplitCommand, type Word } from './split-command.ts';

/** Cmdlets by the class of the programs that do the same, each with its aliases. */
const CMDLETS_BY_CLASS = {
  file_read: `Get-Content gc cat type, Get-Item gi, Get-ItemProperty gp, Get-FileHash, Test-Path, Resolve-Path rvpa, Split-Path,
    Join-Path, Import-Csv ipcsv, Compare-Object compare diff, Measure-Object measure, Format-Hex fhx`,
  file_search: 'Get-ChildItem gci ls dir, Select-String sls, Get-Command gcm',
  text_transform: `Select-Object select, Sort-Object sort, Where-Object where ?, ForEach-Object %, Group-Object group, Get-Unique gu,
    Format-Table ft, Format-List fl, Out-String, ConvertFrom-Json, ConvertTo-Json, ConvertFrom-Csv, ConvertTo-Csv`,
  fs_mutation: `New-Item ni mkdir md, Remove-Item ri rm del erase rd rmdir, Copy-Item cpi cp copy, Move-Item mi mv move,
    Rename-Item rni ren, Set-Content, Add-Content ac, Clear-Content clc, Out-File, Tee-Object tee, Export-Csv epcsv, Set-Acl,
    Expand-Archive, Compress-Archive`,
  shell_builtin: `Set-Location sl cd chdir, Push-Location pushd, Pop-Location popd, Get-Location gl pwd, Write-Output echo write,
    Write-Host, Write-Error, Out-Null, Start-Sleep sleep, Get-Date, Set-Variable set sv, Invoke-Expression iex, Import-Module ipmo`,
  process_system: `Get-Process gps ps, Stop-Process spps kill, Start-Process saps start, Start-Job sajb, Get-Service gsv,
    Start-Service sasv, Stop-Service spsv, Restart-Service, Get-CimInstance gcim, Get-NetTCPConnection`,
  network: `Invoke-WebRequest iwr, Invoke-RestMethod irm, Test-Connection, Test-NetConnection tnc, Resolve-DnsName`,
  package_manager: 'Install-Module, Install-Package, Update-Module, Publish-Module',
  build_test: 'Invoke-Pester, Invoke-ScriptAnalyzer',
};

const CMDLETS: ReadonlyMap<string, Classification> = new Map(
  Object.entries(CMDLETS_BY_CLASS).flatMap(([commandClass, cmdlets]) =>
    cmdlets.split(',').flatMap((cmdlet) => {
      const names = cmdlet.trim().split(' ');
      return names.map((name) => [name.toLowerCase(), { commandClass, program: names[0] as string }] as const);
    }),
  ),
);

/** `Remove-Item` for `rm`, `RI` or `remove-item`. */
export const cmdletOf = (name: string): string | undefined =>
  CMDLETS.get(name.slice(name.lastIndexOf('\\') + 1).toLowerCase())?.program;

/** A class and program for a PowerShell command, which the client gives none: those of its first program. */
export function classifyPowerShell({ parsed, programs }: SplitCommand): Classification {
  if (!parsed) return UNPARSED;
  const name = programs.find(({ words }) => words.length > 0)?.words[0]?.value ?? '';
  if (name === 'powershell') return classifyProgram('pwsh');
  return CMDLETS.get(name) ?? (name ? classifyProgram(programName(name)) : OTHER);
}

const QUOTED = String.raw`'(?:[^']|'')*'|"(?:[^"\x60]|\x60[\s\S]|"")*"`;
const PIECE = new RegExp(
  String.raw`(?<skip>[ \t\r,]+|\x60\r?\n|<#[\s\S]*?#>|#.*)|(?<operator>&&|\|\||[;\n|&)}]|[$@]?\(|@?\{)|(?<redirect>[\d*]?>>?(?:&\d)?)|` +
    String.raw`(?<word>@'[\s\S]*?\n'@|@"[\s\S]*?\n"@|(?:${QUOTED}|\x60.|\$\{[^}]*\}|[^\s'"\x60;|&(){},>])+)`,
  'y',
);
const KEYWORD =
  /^(?:if|else|elseif|foreach|for|while|do|until|switch|try|catch|finally|function|param|return|exit|throw)$/i;
const MOST_NESTED = 64;

const unquoted = (text: string) => text.replace(new RegExp(QUOTED, 'g'), (quoted) => quoted.slice(1, -1));

type Draft = { -readonly [Key in keyof Program]: Program[Key] } & { words: Word[]; redirections: Redirection[] };

/** Every program in a PowerShell command. A program's name is in lower case, and an alias is its cmdlet. Never throws. */
export function splitPowerShell(command: string): SplitCommand {
  const programs: Draft[] = [];
  if (isTooLong(command)) return { parsed: false, programs };
  const outer: Draft[] = [];
  const start = (within?: Program, pipedFrom?: Program) => {
    const draft: Draft = {
      words: [],
      assignments: [],
      redirections: [],
      substituted: !!within,
      within,
      pipedFrom,
      hiddenBy: null,
    };
    programs.push(draft);
    return draft;
  };
  let current = start();
  let expects: 'name' | 'called' | 'argument' | 'expression' = 'name';
  let redirect = '';
  let at = 0;
  for (; at < command.length && outer.length <= MOST_NESTED; at = PIECE.lastIndex) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(command)?.groups;
    if (!piece) break;
    const { operator, word } = piece;
    if (piece.redirect) redirect = piece.redirect.includes('&') ? '' : '>';
    else if (operator === '&' && expects === 'name') expects = 'called';
    else if (operator === ')' || operator === '}') {
      current = outer.pop() ?? current;
      expects = current.words.length > 0 ? 'argument' : 'expression';
    } else if (operator) {
      const opens = /[({]/.test(operator);
      if (opens) outer.push(current);
      const around = outer.at(-1);
      current = start(around?.words.length ? around : undefined, operator === '|' ? current : undefined);
      if (operator.endsWith('{')) current.substituted = false;
      expects = 'name';
    } else if (word && redirect) {
      current.redirections.push({ operator: redirect, target: unquoted(word) });
      redirect = '';
    } else if (word && expects === 'argument') current.words.push({ text: word, value: unquoted(word) });
    else if (word === '=' || word === '+=') expects = 'name';
    else if (word && expects !== 'expression') {
      if (word === '.') expects = 'called';
      else if (expects === 'name' && (/^(?:[$@'"[!-]|\d+$)|=/.test(word) || KEYWORD.test(word))) expects = 'expression';
      else {
        const name = unquoted(word);
        current.words.push({ text: word, value: (cmdletOf(name) ?? name).toLowerCase() });
        expects = 'argument';
      }
    }
  }

  // The exit status is that of the last program that is no cmdlet.
  const last = programs.findLast(({ words: [name] }) => name && !/^[a-z]+-[a-z]+$/.test(name.value));
  if (!/&&|LASTEXITCODE|\$\?/i.test(command)) {
    for (const program of programs.slice(0, last ? programs.indexOf(last) : 0)) program.hiddenBy = 'later_command';
  }
  return { parsed: at >= command.length && outer.length === 0, programs };
}
