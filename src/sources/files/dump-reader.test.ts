import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { DocumentError } from './document-error';
import { readDump } from './dump-reader';

const SEEDED = { seed: 8, numRuns: 150 };
const ALWAYS_STREAM = { json: 0, yaml: 0 };

const tricky = fc.constantFrom(
  '"',
  '\\',
  '{',
  '}',
  '[',
  ']',
  ',',
  '\n',
  'é',
  '😀',
  '"items":[',
  '- ',
  '---',
  'a',
);
const text = fc.string({ unit: tricky });
const { value: data } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(text, fc.constant('items')), tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const pods = fc.array(
  data.map((spec) => ({ apiVersion: 'v1', kind: 'Pod', spec })),
  { minLength: 1 },
);
const bare = (items) => items.map(({ spec }) => ({ spec }));
const shapes = fc.constantFrom(
  (items) => [{ apiVersion: 'v1', items, kind: 'List' }],
  (items) => [{ kind: 'PodList', apiVersion: 'v1', items: bare(items) }],
  (items) => [{ apiVersion: 'v1', items: bare(items), kind: 'PodList' }],
  (items) => items.map((item) => ({ apiVersion: 'v1', items: [item], kind: 'List' })),
  (items) => [items],
  (items) => items,
);
const writers = fc.constantFrom(
  (documents) => documents.map((each) => JSON.stringify(each)).join(''),
  (documents) => documents.map((each) => JSON.stringify(each, null, 4)).join('\r\n'),
  (documents) => documents.map((each) => dump(each, { noRefs: true })).join('---\n'),
  (documents) => documents.map((each) => dump(each, { noRefs: true, seqNoIndent: true })).join('---\n'),
);
const chunkSize = fc.integer({ min: 1, max: 60 });

async function read(contents, size) {
  const bytes = new TextEncoder().encode(contents);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  const objects = [];
  await readDump(
    chunks(),
    { object: (each) => objects.push(each), notAnObject() {}, list() {} },
    ALWAYS_STREAM,
  );
  return objects;
}

describe('the streaming reader', () => {
  it('gives the objects that were written, wherever the chunks end', async () => {
    const property = fc.asyncProperty(pods, shapes, writers, chunkSize, async (items, shape, write, size) => {
      expect(await read(write(shape(items)), size)).toEqual(items);
    });
    await fc.assert(property, SEEDED);
  });

  it('calls JSON truncated, wherever it is cut', async () => {
    const property = fc.asyncProperty(pods, fc.nat(), chunkSize, async (items, cut, size) => {
      const whole = JSON.stringify({ kind: 'List', items }, null, 2);
      await expect(read(whole.slice(0, 6 + (cut % (whole.length - 6))), size)).rejects.toThrow(/truncated/);
    });
    await fc.assert(property, SEEDED);
  });

  it('answers damage with objects or a DocumentError, and nothing else', async () => {
    const property = fc.asyncProperty(pods, writers, fc.nat(), text, async (items, write, at, junk) => {
      const whole = write([{ apiVersion: 'v1', items, kind: 'List' }]);
      const damaged = whole.slice(0, at % whole.length) + junk + whole.slice((at % whole.length) + 1);
      await read(damaged, 7).catch((error) => expect(error).toBeInstanceOf(DocumentError));
    });
    await fc.assert(property, SEEDED);
  });

  it('passes over the managedFields of owned pods alone, and still places a fault after them', async () => {
    const ownerReferences = [{ kind: 'Job', name: 'a' }];
    const managedFields = [{ manager: 'kubelet' }];
    const of = (kind, metadata) => ({ apiVersion: 'v1', kind, metadata, spec: { priority: 1 } });
    const kept = [of('Pod', { managedFields }), of('ReplicaSet', { ownerReferences, managedFields })];
    const contents = JSON.stringify({ items: [of('Pod', { ownerReferences, managedFields }), ...kept] });
    expect(await read(contents, 50)).toEqual([of('Pod', { ownerReferences }), ...kept]);

    const damaged = contents.replace('kubelet"', 'kubelet"\n').replace('"priority":1', '"priority":1 1');
    await expect(read(damaged, 50)).rejects.toMatchObject({ line: 2 });
  });

  it('keeps a status that stands between the metadata and the spec', async () => {
    const metadata = {
      ownerReferences: [{ kind: 'Job', name: 'a' }],
      managedFields: [{ manager: 'kubelet' }],
    };
    const status = { conditions: [{ type: 'Ready' }] };
    const items = [{ apiVersion: 'v1', kind: 'Pod', metadata, status, spec: { priority: 1 } }];
    expect(await read(JSON.stringify({ items }), 50)).toEqual(items);
  });

  const many = Array.from({ length: 3000 }, (_, n) => ({ kind: 'Pod', metadata: { name: `pod-${n}` } }));
  const yaml = dump({ apiVersion: 'v1', items: many, kind: 'List' }, { seqNoIndent: true });

  it('reads a YAML list in batches, and notices when it stops short', async () => {
    expect(await read(yaml, 4096)).toEqual(many);
    await expect(read(yaml.slice(0, -500), 4096)).rejects.toThrow(/truncated/);
  });

  it.each([
    ['YAML', yaml.replace('name: pod-2999', 'name: a: b'), 9002],
    ['JSON', JSON.stringify({ items: many }, null, 1).replace('"pod-2999"', '"a" "b"'), 18_000],
  ])('gives the line of a fault deep in %s', async (_, contents, line) => {
    await expect(read(contents, 4096)).rejects.toMatchObject({ line });
  });
});
