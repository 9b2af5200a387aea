import { ID_DIMENSIONS } from '../../calls/dimensions.ts';
import { isDimension, listed, readDimension } from '../../insights/asking/selection.ts';
import { readDuration } from '../../insights/asking/time-range.ts';
import { MIN_SAMPLE } from '../../insights/comparing/chance.ts';
import { invalid } from '../../runtime/problem.ts';
import { PRESETS } from '../choices.ts';
import type { AlertSettings } from '../settings.ts';
import { measureNamed } from './measures.ts';

/** An alert's settings, with those of its preset, checked. */
export interface Rule extends Omit<AlertSettings, 'measure' | 'min_sample' | 'window'> {
  readonly name: string;
  readonly measure: string;
  readonly window: string;
  readonly min_sample: number;
  readonly ms: Readonly<Record<'window' | 'every' | 'resolve_after', number>>;
}

export function readRule(given: AlertSettings, name: string): Rule {
  if (!given.preset === !given.measure) throw invalid('needs either a preset or a measure');
  const preset: Partial<AlertSettings> = given.preset ? PRESETS[given.preset] : {};

  const settings = { window: '24h', ...preset, ...given, filters: { ...preset.filters, ...given.filters } };
  const { measure = '', above, below, rise_factor, fall_factor, group_by, filters } = settings;
  const { kind, dimensions } = measureNamed(measure);

  const [goesUp, goesDown] = [above ?? rise_factor, below ?? fall_factor].map((limit) => limit !== undefined);
  if (!goesUp && !goesDown) throw invalid('needs one of above, below, rise_factor and fall_factor');
  if (goesUp && goesDown) throw invalid('has conditions in both directions; make it two alerts');
  const threshold = above ?? below ?? 0;
  if (threshold < 0 || (kind === 'rate' && threshold > 1)) {
    const range = kind === 'rate' ? 'from 0 to 1, so that 5% is 0.05' : 'at least 0';
    throw invalid(`${goesUp ? 'above' : 'below'} must be ${range}`);
  }

  const { missing, ...values } = filters;
  const foreign = [...Object.keys(values), ...listed(missing)].find((each) => !isDimension(each, dimensions));
  if (foreign) throw invalid(`filters.${foreign} does not apply to ${measure}`);
  if (group_by !== undefined) {
    if (group_by === 'user' || Object.hasOwn(ID_DIMENSIONS, group_by) || /^resource\.(end)?user\./.test(group_by)) {
      throw invalid(`group_by cannot be ${group_by}: alerts name no person or session`);
    }
    readDimension('group_by', group_by, dimensions);
    if (/^(new_class|bad_version)$/.test(measure) && group_by !== preset.group_by)
      throw invalid(`group_by cannot be changed in ${measure}`);
    if (measure === 'mixup_rate' && group_by !== 'service') throw invalid('group_by must be service for mixup_rate');
  }

  const length = (key: keyof Rule['ms'], least: number) => {
    const ms = readDuration(settings[key]) ?? -1;
    if (ms < least) throw invalid(`${key} "${settings[key]}" is not a length of time; use one such as 30m, 24h or 7d`);
    return ms;
  };
  const isPlainAmount = kind === 'amount' && (rise_factor ?? fall_factor) === undefined;
  return {
    ...settings,
    name,
    measure,
    min_sample: settings.min_sample ?? (isPlainAmount ? 0 : MIN_SAMPLE),
    ms: { window: length('window', 1), every: length('every', 1), resolve_after: length('resolve_after', 0) },
  };
}
