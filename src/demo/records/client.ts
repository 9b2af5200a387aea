import { isCurrent as isCurrentVersion } from '../model/company.ts';
import { repositoryOwner, type Session } from '../model/session.ts';
import type { Client } from './client-export.ts';

/** What a client of this version and settings reports, as measured on recordings of it. */
export interface Quirks {
  /** 2.1.358: `gen_ai.*` names, ids on wait spans, cost on spans, and the mode and agent on events. */
  readonly isCurrent: boolean;
  readonly sendsClass: boolean;
  readonly sendsCommandText: boolean;
  /** Only a terminal repeats the decision on `tool_result`. */
  readonly isTerminal: boolean;
  /** Older headless clients say `unknown` on the wait span. */
  readonly waitKnowsSource: boolean;
}

export function quirksOf({ person, entrypoint }: Session): Quirks {
  const isCurrent = isCurrentVersion(person.version);
  const isTerminal = entrypoint === 'cli';
  return {
    isCurrent,
    sendsClass: person.version !== '2.1.200',
    sendsCommandText: person.team.sendsCommandText,
    isTerminal,
    waitKnowsSource: isCurrent || isTerminal,
  };
}

export function clientOf(session: Session): Client {
  const { person, repository } = session;
  const { isCurrent } = quirksOf(session);
  return {
    resource: {
      'team.id': person.team.id,
      'host.arch': 'arm64',
      'os.type': 'darwin',
      'os.version': '25.1.0',
      'service.name': 'claude-code',
      'service.version': person.version,
    },
    attributes: {
      'team.id': person.team.id,
      'user.id': person.anonymousId,
      'user.email': person.email,
      'session.id': session.id,
      'app.entrypoint': session.entrypoint,
      'vcs.repository.url.full': repository && `https://git.example.com/${repositoryOwner}/${repository}`,
      'vcs.owner.name': repository && repositoryOwner,
      'vcs.repository.name': repository,
      'anthropic.provider': isCurrent ? 'firstParty' : undefined,
      'anthropic.custom_base_url': isCurrent ? false : undefined,
      'terminal.type': 'xterm-256color',
    },
    scopes: {
      traces: { name: 'com.anthropic.claude_code.tracing', version: '1.0.0' },
      logs: { name: 'com.anthropic.claude_code.events', version: person.version },
      metrics: { name: 'com.anthropic.claude_code', version: person.version },
    },
  };
}
