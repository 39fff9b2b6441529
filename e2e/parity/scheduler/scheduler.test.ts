import { afterAll, expect, test } from 'vitest';
import { parseVersion } from '../../../src/kube/versions';
import { compare } from './compare';
import { deviceWorldOf } from './devices';
import { startReferee } from './referee';

// Six seeds in a row give one cluster of each theme. These are not among the recorded ones.
const seeds = Array.from({ length: process.env.FULL ? 60 : 6 }, (_, index) => 1001 + index);

const referee = await startReferee();
afterAll(() => referee.stop());

test.each(seeds)('the replay agrees with the real scheduler on the cluster of seed %i', async (seed) => {
  const { pods, differences } = compare([await referee.record(seed)]);
  expect(differences).toEqual([]);
  expect(pods).toBe(60);
});

const servesDevices = (parseVersion(referee.version)?.minor ?? 0) >= 34;

test.runIf(servesDevices).each(seeds.slice(0, seeds.length / 3))(
  'and on the devices of seed %i',
  async (seed) => {
    const { differences, reached } = compare([await referee.record(seed, deviceWorldOf)]);
    expect(differences).toEqual([]);
    expect([...reached.keys()]).toEqual(expect.arrayContaining(['scheduled', 'no-devices']));
  },
);
