import { formatBytes } from '../../kube/format';
import { LIMITS } from '../limits';
import { DocumentError } from './document-error';

export type Chunks = AsyncGenerator<Uint8Array, void>;

/** Safari cannot iterate over a stream. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

export function join(parts: readonly Uint8Array[], length: number): Uint8Array {
  const joined = new Uint8Array(length);
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Reads more than `length` bytes ahead, unless the input `ended` first. `all` starts from the beginning. */
export async function peek(
  chunks: Chunks,
  length: number,
): Promise<{ head: Uint8Array; ended: boolean; all: Chunks }> {
  const parts: Uint8Array[] = [];
  let total = 0;
  while (total <= length) {
    const next = await chunks.next();
    if (next.done) break;
    parts.push(next.value);
    total += next.value.length;
  }
  async function* all(): Chunks {
    try {
      for (let part = parts.shift(); part; part = parts.shift()) yield part;
      yield* chunks;
    } finally {
      await chunks.return();
    }
  }
  return { head: join(parts, total), ended: total <= length, all: all() };
}

async function* gunzip(chunks: Chunks): Chunks {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  const feed = async () => {
    for await (const chunk of chunks) await writer.write(chunk as Uint8Array<ArrayBuffer>);
    await writer.close();
  };
  // Either side's failure reaches the reader below.
  feed()
    .catch((error) => writer.abort(error))
    .catch(() => {});
  try {
    yield* chunksOf(readable);
  } catch (error) {
    // Browsers stop after the first of several members, as `gzip >> file` leaves them.
    throw new DocumentError(
      /junk|after (the )?end/i.test(String(error))
        ? 'More follows the gzip data, as when gzip files are joined. Unpack it with gunzip, and open the result.'
        : 'The gzip data is truncated or damaged. Save or copy the file again.',
    );
  }
}

async function* transcode(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  const encoder = new TextEncoder();
  for await (const chunk of chunks) yield encoder.encode(decoder.decode(chunk, { stream: true }));
}

/** Undoes gzip, and PowerShell's UTF-16. */
export async function toUtf8(chunks: Chunks): Promise<Chunks> {
  let { head, all } = await peek(chunks, 2);
  if (head[0] === 0x1f && head[1] === 0x8b) ({ head, all } = await peek(gunzip(all), 2));
  if (head[0] === 0xff && head[1] === 0xfe) return transcode(all, 'utf-16le');
  if (head[0] === 0xfe && head[1] === 0xff) return transcode(all, 'utf-16be');
  return all;
}

/** The text of a manifest, a scenario or a configuration, however it was saved. Throws a `DocumentError`. */
export async function decodeText(
  file: Blob | ReadableStream<Uint8Array>,
  mostBytes = LIMITS.documentBytes,
): Promise<string> {
  const chunks = await toUtf8(chunksOf(file instanceof Blob ? file.stream() : file));
  const { head, ended } = await peek(chunks, mostBytes);
  await chunks.return();
  if (!ended) throw new DocumentError(`Its text is larger than the limit of ${formatBytes(mostBytes)}.`);
  return new TextDecoder().decode(head);
}
