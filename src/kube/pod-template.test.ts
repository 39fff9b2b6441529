import { expect, it } from 'vitest';
import { sameTemplate } from './pod-template';

const container = (fields) => ({ containers: [{ name: 'main', ...fields }] });
const divided = (divisor) =>
  container({ env: [{ name: 'A', valueFrom: { resourceFieldRef: { divisor } } }] });
const volume = (source) => ({ volumes: [{ name: 'data', ...source }] });

it.each([
  ['a divisor', divided('1024Ki'), divided('1Mi')],
  ['no divisor', divided(undefined), divided('0')],
  [
    'a zero in a probe',
    container({ livenessProbe: { timeoutSeconds: 0 } }),
    container({ livenessProbe: { timeoutSeconds: 1 } }),
  ],
  [
    'an iSCSI volume',
    volume({ iscsi: { lun: 0 } }),
    volume({ iscsi: { lun: 0, iscsiInterface: 'default' } }),
  ],
  ['empty attributes', volume({ csi: { volumeAttributes: {} } }), volume({ csi: {} })],
])('takes %s as the server stores it', (_, written, stored) => {
  expect(sameTemplate({ spec: written }, { spec: stored })).toBe(true);
});
