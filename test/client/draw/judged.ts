import { callOf, judge, readCall } from '../../../src/permissions/judge.ts';
import { ruleSetOf } from '../../../src/permissions/rules/rule-set.ts';

/** Each case of a set that the client played, with the judge's verdict as `ours`. */
export function judged({ permissions, layer = 'user', mode, cases }) {
  const rules = ruleSetOf([{ name: layer, settings: { permissions } }]);
  return cases.map((each) => {
    const call = { ...callOf(each.tool, each.input), cwd: '/home/dev/shop', home: '/home/dev' };
    return { ...each, ours: judge(readCall(call), rules, mode) };
  });
}
