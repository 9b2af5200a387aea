import { posix } from 'node:path';
import { type Effect, MAX_EFFECTS, MAX_SUBJECT_LENGTH, REMOVE_ANYTHING, type Script } from '../../calls/sdk/effects.ts';
import type { StoredCall } from '../../store/contract.ts';
import { Files, type Proof } from './files.ts';
import type { Journal, JournalMap } from './journal.ts';
import { providedBy } from './package-names.ts';

/** The last word on a package or a variable. */
export interface Setting extends Proof {
  readonly verb: 'install' | 'uninstall' | 'export' | 'assign' | 'define' | 'unset';
}

interface Shell {
  readonly directory: string;
  /** The directory that `cd -` returns to. */
  readonly previous: string;
  /** The shell that a child process was started from. */
  readonly parent?: Shell;
  /** Where it was before a restart, until it next changes directory. */
  readonly beforeRestart?: string;
}

const MAX_DEPTH = 32;
const NEW_SHELL: Shell = { directory: '.', previous: '?' };

/** What the calls so far show of one of the two computers. */
export class Computer {
  readonly files: Files;
  /** By `ecosystem:key` and `program:key`. */
  readonly packages: JournalMap<Setting>;
  /** By `variable:NAME`, and `name:` for a name in a Python session. */
  readonly variables: JournalMap<Setting>;
  readonly #scripts: JournalMap<readonly Effect[]>;
  readonly #shell: JournalMap<Shell>;
  readonly #restart: JournalMap<number>;
  readonly #journal: Journal;
  /** How many effects of scripts the current call has had. */
  #scripted: { call?: StoredCall; effects: number } = { effects: 0 };

  constructor(journal: Journal) {
    this.#journal = journal;
    this.files = new Files(journal);
    this.packages = journal.map();
    this.variables = journal.map();
    this.#scripts = journal.map();
    this.#shell = journal.map();
    this.#restart = journal.map();
  }

  get shell(): Shell {
    return this.#shell.get('') ?? NEW_SHELL;
  }

  hasRestartedSince({ tick }: Proof): boolean {
    return (this.#restart.get('') ?? 0) > tick;
  }

  resolve(path: string, directory = this.shell.directory): string {
    const resolved = /^[/~]/.test(path) ? posix.normalize(path) : posix.join(directory, path);
    return resolved.length > 2 * MAX_SUBJECT_LENGTH || resolved.split('/').length > MAX_DEPTH
      ? '?'
      : resolved.replace(/(?<=.)\/$/, '');
  }

  /** `scripts` are those that the call writes. A script's own effects come with null, and start no further script. */
  apply([verb, subject]: Effect, call: StoredCall, scripts: readonly Script[] | null): void {
    const { shell } = this;
    const path = () => this.resolve(subject);
    const setting = (how: Setting['verb']): Setting => ({ verb: how, call, tick: this.#journal.tick(), isMade: true });
    switch (verb) {
      case 'make':
        this.#scripts.set(path(), scripts?.findLast(([file]) => file === subject)?.[1]);
        this.files.add(path(), call, verb);
        break;
      case 'fill':
      case 'read':
        this.files.add(path(), call, verb);
        break;
      case 'execute':
      case 'source':
      case 'name':
        if (verb !== 'name') this.files.add(path(), call, 'read');
        if (scripts) this.#run(verb, this.#scripts.get(path()) ?? [], call);
        break;
      case 'remove':
        if (subject === REMOVE_ANYTHING[1] || path().startsWith('?')) this.files.doubt();
        else this.files.remove(path());
        break;
      case 'cd': {
        const directory = subject === '-' ? shell.previous : subject === '?' ? '?' : path();
        this.#shell.set('', { directory, previous: shell.directory, ...(shell.parent && { parent: shell.parent }) });
        if (!directory.startsWith('?')) this.files.add(directory, call, 'read');
        break;
      }
      case 'enter':
        this.#shell.set('', { ...shell, parent: shell });
        break;
      case 'leave':
        this.#shell.set('', shell.parent ?? shell);
        break;
      case 'restart':
        this.#shell.set('', { ...NEW_SHELL, beforeRestart: shell.beforeRestart ?? shell.directory });
        this.#restart.set('', this.#journal.tick());
        break;
      case 'install':
      case 'uninstall':
        for (const key of providedBy(subject)) this.packages.set(key, setting(verb));
        break;
      case 'export':
      case 'assign': {
        const wasExported = this.variables.get(`variable:${subject}`)?.verb === 'export';
        this.variables.set(`variable:${subject}`, setting(wasExported ? 'export' : verb));
        break;
      }
      case 'define':
        this.variables.set(`name:${subject}`, setting(verb));
        break;
      case 'unset':
        for (const kind of ['variable', 'name']) this.variables.set(`${kind}:${subject}`, setting(verb));
        break;
    }
  }

  /** A script that was only named may have run and failed, so only its removals count. */
  #run(verb: 'execute' | 'source' | 'name', effects: readonly Effect[], call: StoredCall): void {
    if (effects.length === 0) return;
    this.#scripted = { call, effects: effects.length + (this.#scripted.call === call ? this.#scripted.effects : 0) };
    if (this.#scripted.effects > MAX_EFFECTS) {
      this.files.doubt();
      return;
    }
    const { shell } = this;
    for (const effect of effects) {
      const isOwn = ['export', 'assign', 'define', 'unset'].includes(effect[0]);
      const counts = verb === 'name' ? effect[0] === 'remove' : verb === 'source' || !isOwn;
      if (counts) this.apply(effect, call, null);
    }
    if (verb !== 'source') this.#shell.set('', shell);
  }
}
