import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { bucketAt } from '../../src/store/tallies/time-buckets.ts';
import { timescaleOf } from '../../src/web/place/buckets.ts';
import { hrefOf, placeOf } from '../../src/web/place/place.ts';
import { BLOCKED, narrow, paramsOf } from '../../src/web/place/scope.ts';

beforeEach(() => vi.unstubAllGlobals);

test('any place survives its address', () => {
  const text = fc.string({ minLength: 1, unit: 'grapheme' });
  const marks = fc.string({ minLength: 1, unit: fc.constantFrom(...'%+&=?#/, a') });
  fc.assert(
    fc.property(fc.oneof(text, marks), fc.oneof(text, marks), (id, value) => {
      const filters = { team: [value, null], 'resource.a,b': [id] };
      const place = { page: 'classes', id, from: '7d', to: undefined, filters, options: { search: value } };
      expect(placeOf(hrefOf(place))).toEqual(place);
    }),
    { seed: 1 },
  );
});

test('narrowing never widens, and filters that contradict each other select nothing', () => {
  vi.stubGlobal('location', { hash: '' });
  const scope = { from: '7d', filters: { decided_by: ['person', 'hook'] } };
  expect(narrow(scope, BLOCKED).filters).toEqual({ decision: ['reject'], decided_by: ['hook'] });
  expect(paramsOf(narrow(scope, { decided_by: 'config' }))).toMatchObject({ from: 'now', to: 'now' });
});

test.each(['UTC', 'Europe/Berlin', 'America/Santiago', 'Asia/Kathmandu'])(
  "a chart's buckets are the service's, across changes of the clocks in %s",
  (zone) => {
    vi.stubGlobal('location', { hash: `#/?tz=${zone}` });
    for (const [from, to, expected] of [
      ['2026-10-24', '2026-10-26', 'hour'],
      ['2026-08-20', '2026-11-05', 'day'],
      ['2026-01-01', '2027-01-01', 'week'],
      ['2024-01-31', '2027-01-01', 'month'],
    ]) {
      const { interval, bucketsOf } = timescaleOf({ from, to, filters: {} }, 0);
      const starts = bucketsOf([]).map(({ start }) => start);
      const bucket = (time) => bucketAt(time, { interval, zone });
      expect(interval).toBe(expected);
      expect(starts).toEqual([bucket(starts[0]).from, ...starts.slice(0, -1).map((start) => bucket(start).to)]);
    }
  },
);
