import { expect, test } from 'vitest';
import { stripesOf } from './runs';

test('a seam takes at most a quarter of its stripe, so that thin pods do not pass for free room', () => {
  const { gradient } = stripesOf([
    { amount: 2, fill: 'red' },
    { amount: 98, fill: 'blue' },
  ]);
  expect(gradient).toContain('red 0 calc(2% - min(1px,0.5%))');
});
