import { expect, test } from 'vitest';
import { Lag } from './lag';

const GRACE = 5;
const CHECKS = [100, 200, 300].map((revision, index) => ({ revision, at: 10 * index }));

test.each([
  ['a change that an old check had covered is late', 100, 150, 22, 10],
  ['one that only the last check covered is not', 100, 250, 22, undefined],
  ['nor is one that is newer than every check', 100, 301, 22, undefined],
  ['once late changes stop coming, the backlog is over', 100, 150, 30, undefined],
  ['a kind whose list was behind the check counts its revisions apart', 7, 8, 22, undefined],
])('%s', (_name, listed, heard, now, expected) => {
  const lag = new Lag();
  lag.listed([listed], CHECKS[0]);
  lag.watching(1);
  lag.hear(heard, CHECKS, 21);
  expect(lag.lateSince(now, GRACE)).toBe(expected);
});

test('what changed during the list is late only if the watch is slow to bring it', () => {
  const lag = new Lag();
  lag.listed([100], CHECKS[0]);
  lag.watching(20);
  lag.hear(150, CHECKS, 21);
  expect(lag.lateSince(22, GRACE)).toBeUndefined();
  // A renewed watch is no excuse.
  lag.watching(25);
  lag.hear(160, CHECKS, 26);
  expect(lag.lateSince(27, GRACE)).toBe(10);
});
