import { newIntegers } from './arrays';

export const NODES_A_WORD = 32;

/** The first node of those that `bits` marks in this word. */
export const firstIn = (word: number, bits: number): number =>
  NODES_A_WORD * word + 31 - Math.clz32(bits & -bits);

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Some of the nodes, as one bit each, so that a cycle joins the filters' answers 32 nodes at a time. */
export class NodeBits {
  readonly words: Int32Array;
  count = 0;
  private listed: Int32Array | undefined;
  private space: Int32Array | undefined;

  constructor(private readonly size: number) {
    this.words = newIntegers(Math.ceil(size / NODES_A_WORD));
  }

  has(node: number): boolean {
    return ((this.words[node >>> 5] as number) & (1 << node)) !== 0;
  }

  set(node: number, isIn: boolean): void {
    if (this.has(node) === isIn) return;
    this.words[node >>> 5] = (this.words[node >>> 5] as number) ^ (1 << node);
    this.count += isIn ? 1 : -1;
    this.listed = undefined;
  }

  setAll(areIn: boolean): void {
    const { words, size } = this;
    words.fill(areIn ? -1 : 0);
    if (areIn && size > 0) words[words.length - 1] = -1 >>> (NODES_A_WORD * words.length - size);
    this.count = areIn ? size : 0;
    this.listed = undefined;
  }

  remove(others: NodeBits): void {
    const { words } = this;
    let removed = 0;
    for (let at = 0; at < words.length; at++) {
      const shared = (words[at] as number) & (others.words[at] as number);
      words[at] = (words[at] as number) ^ shared;
      removed += countBits(shared);
    }
    this.count -= removed;
    this.listed = undefined;
  }

  /** In order. The array is valid until the next change. */
  list(): Int32Array {
    if (this.listed) return this.listed;
    this.space ??= new Int32Array(this.size);
    const { words, space } = this;
    for (let word = 0, at = 0; word < words.length; word++)
      for (let bits = words[word] as number; bits !== 0; bits &= bits - 1) space[at++] = firstIn(word, bits);
    this.listed = space.subarray(0, this.count);
    return this.listed;
  }
}
