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
  lag.hear(heard, CHECKS, 21);
  expect(lag.lateSince(now, GRACE)).toBe(expected);
});
