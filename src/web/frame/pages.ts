import type { FunctionComponent } from 'preact';
import { CALL_DIMENSIONS, RECORD_DIMENSIONS, USAGE_DIMENSIONS } from '../../calls/dimensions.ts';
import type { IconName } from '../components/icon.tsx';
import { Advice } from '../pages/advice.tsx';
import { Audit } from '../pages/audit.tsx';
import { Calls } from '../pages/calls.tsx';
import { CommandClass } from '../pages/command-class.tsx';
import { Failures } from '../pages/failures.tsx';
import { Overview } from '../pages/overview.tsx';
import { Report } from '../pages/report.tsx';
import { Reports } from '../pages/reports.tsx';
import { Risks } from '../pages/risks.tsx';
import { Session } from '../pages/session.tsx';
import { Sessions } from '../pages/sessions.tsx';
import { Status } from '../pages/status.tsx';
import { TwoComputers } from '../pages/two-computers.tsx';
import { Usage } from '../pages/usage.tsx';
import type { Place } from '../place/place.ts';
import type { Content, Service } from './service.ts';

export interface Page {
  readonly title: string;
  readonly View: FunctionComponent<{ id: string }>;
  /** It can be filtered by these. */
  readonly dimensions?: object;
  /** Whether it has no range. */
  readonly isTimeless?: true;
}

interface Section extends Page {
  readonly icon: IconName;
  /** What a token must be able to read. */
  readonly needs?: 'detail' | 'everything';
  /** Without this, the menu leaves it out. */
  readonly shows?: Content;
}

const dimensions = CALL_DIMENSIONS;

/** By the first part of the address, in the order of the menu. */
export const SECTIONS = new Map<string, Section>([
  ['', { title: 'Overview', icon: 'overview', View: Overview, dimensions }],
  ['advice', { title: 'Advice', icon: 'advice', View: Advice, dimensions, needs: 'detail' }],
  ['risks', { title: 'Risks', icon: 'risks', View: Risks, dimensions, shows: 'commands' }],
  ['failures', { title: 'Failures', icon: 'failures', View: Failures, dimensions, shows: 'failures' }],
  ['calls', { title: 'Calls', icon: 'calls', View: Calls, dimensions, needs: 'detail' }],
  ['sessions', { title: 'Sessions', icon: 'sessions', View: Sessions, dimensions, needs: 'detail' }],
  ['usage', { title: 'Usage', icon: 'usage', View: Usage, dimensions: USAGE_DIMENSIONS, shows: 'usage' }],
  ['audit', { title: 'Audit', icon: 'audit', View: Audit, dimensions: RECORD_DIMENSIONS, needs: 'detail' }],
  [
    'computers',
    { title: 'Two computers', icon: 'computers', View: TwoComputers, dimensions, needs: 'detail', shows: 'sdk' },
  ],
  [
    'reports',
    {
      title: 'Reports and alerts',
      icon: 'reports',
      View: Reports,
      dimensions: { team: CALL_DIMENSIONS.team },
      isTimeless: true,
      needs: 'everything',
      shows: 'reports',
    },
  ],
  ['status', { title: 'Status', icon: 'status', View: Status, isTimeless: true }],
]);

/** Pages about one thing, whose id is the second part of the address. */
const DETAILS = new Map<string, Page & { section: string }>([
  ['classes', { title: 'Class', section: '', View: CommandClass, dimensions }],
  ['sessions', { title: 'Session', section: 'sessions', View: Session }],
  ['reports', { title: 'Report', section: 'reports', View: Report }],
]);

export function pageAt({ page, id }: Place): (Page & { section: string }) | undefined {
  const section = SECTIONS.get(page);
  return id ? DETAILS.get(page) : section && { ...section, section: page };
}

export const isOpenTo = ({ access }: Pick<Service, 'access'>, section: Section | undefined): boolean =>
  section?.needs === 'everything' ? !access.limited : !(section?.needs && access.aggregates_only);
