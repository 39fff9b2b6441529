import { newTable, type Table } from '../../kube/table';

type Fields = Table<unknown>;

/**
 * What tells the items of a pod's lists apart. Any other list is replaced whole.
 * kubectl also merges spread constraints, but two may share their key, and a fix's patch gives them all.
 */
const MERGE_KEYS = new Map([
  ...[
    'containers',
    'initContainers',
    'env',
    'volumes',
    'imagePullSecrets',
    'schedulingGates',
    'resourceClaims',
  ].map((field) => [field, 'name'] as const),
  ['ports', 'containerPort'],
  ['volumeMounts', 'mountPath'],
  ['volumeDevices', 'devicePath'],
  ['hostAliases', 'ip'],
]);

const isMap = (value: unknown): value is Fields =>
  typeof value === 'object' && !!value && !Array.isArray(value);

const isDirective = (item: unknown) => isMap(item) && '$patch' in item;

/** The patch's items keep the patch's order. One that is new goes before the rest, as on a server. */
function mergeList(base: Fields[], patch: Fields[], key: string): unknown[] {
  const deleted = patch.filter(({ $patch }) => $patch === 'delete').map((item) => item[key]);
  const kept = base.filter((item) => !deleted.includes(item[key]));
  const written = patch
    .filter((item) => !isDirective(item))
    .map((item) => ({ item, at: kept.findIndex((other) => other[key] === item[key]) }));
  const untouched = [...kept.keys()].filter((index) => !written.some(({ at }) => at === index));
  const result: unknown[] = [];
  for (const { item, at } of written) {
    while ((untouched[0] ?? at) < at) result.push(kept[untouched.shift() as number]);
    result.push(strategicMerge(kept[at], item));
  }
  return [...result, ...untouched.map((index) => kept[index])];
}

/** What `kubectl patch` makes of `base`. */
export function strategicMerge(base: unknown, patch: unknown, field = ''): unknown {
  if (Array.isArray(patch)) {
    const key = MERGE_KEYS.get(field);
    if (!key || patch.some((item) => isMap(item) && item.$patch === 'replace'))
      return patch.filter((item) => !isDirective(item));
    return mergeList(Array.isArray(base) ? base.filter(isMap) : [], patch.filter(isMap), key);
  }
  if (!isMap(patch)) return patch;
  if (patch.$patch === 'delete') return {};
  const result = newTable(isMap(base) && patch.$patch !== 'replace' ? base : {});
  const retained = patch.$retainKeys;
  if (Array.isArray(retained)) for (const key in result) if (!retained.includes(key)) delete result[key];
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (!key.startsWith('$')) result[key] = strategicMerge(result[key], value, key);
  }
  return result;
}
