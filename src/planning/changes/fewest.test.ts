import { expect, test } from 'vitest';
import { finish } from '../../whatif/result';
import { fewest } from './fewest';

const items = Array.from({ length: 200 }, (_, at) => at);

function search(needed, most) {
  let tests = 0;
  const isEnough = function* (some) {
    yield tests++;
    return needed.every((item) => some.includes(item));
  };
  return { found: finish(fewest(items, isEnough, most)).items, tests };
}

test('a set as large as the limit is found exactly', () => {
  const needed = items.filter((item) => item % 20 === 7);
  expect(search(needed, 10).found).toEqual(needed);
});

test('past the limit, the search gives a set that is enough, and stops making it smaller', () => {
  const needed = items.filter((item) => item % 2);
  const [limited, whole] = [search(needed, 10), search(needed, Infinity)];
  expect(whole.found).toEqual(needed);
  expect(limited.found).toEqual(expect.arrayContaining(needed));
  expect(limited.tests).toBeLessThan(whole.tests / 4);
});
