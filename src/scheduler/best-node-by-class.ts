import { newIntegers } from './arrays';
import { firstIn, NODES_A_WORD, type NodeBits } from './node-bits';
import type { ClassScorer, PluginContext } from './plugin';

/** The first node by name among those of a class with the highest total, and how many others have that total. */
export interface BestNodeOfClass {
  node: number;
  ties: number;
}

type Classes = Pick<ClassScorer, 'classOf' | 'classes'>;

const [UNSEEN, STALE] = [-1, -1];
/** Nodes are ranked in blocks of this many neighbours. */
const BLOCK = 128;
const WORDS_A_BLOCK = BLOCK / NODES_A_WORD;

/**
 * Finds the best node of each class that some nodes are in. From one replica to the next few nodes change, so only
 * their blocks are ranked again.
 */
class BestNodeByClass {
  /** The best nodes of a block, one for each class, start at its first node's position. Those of all blocks come last. */
  private readonly nodes: Int32Array;
  private readonly ties: Int32Array;
  /** By block, the position after its best nodes. */
  private readonly ends: Int32Array;
  private end = 0;
  /** By class, while a list is being made: the highest total so far, and the position of its node. */
  private highest = new Int32Array(0);
  private positions = new Int32Array(0);
  /** What the last cycle ranked, and by what. */
  private readonly words: Int32Array;
  private totals: Int32Array;
  private classOf: Int32Array;
  private readonly oneClass: Classes;

  constructor(private readonly size: number) {
    this.nodes = newIntegers(2 * size);
    this.ties = newIntegers(2 * size);
    this.ends = newIntegers(Math.ceil(size / BLOCK));
    this.words = newIntegers(Math.ceil(size / NODES_A_WORD));
    this.oneClass = { classOf: newIntegers(size), classes: 1 };
    this.totals = this.classOf = this.oneClass.classOf;
  }

  follow({ node }: { node: number }): void {
    this.ends[Math.floor(node / BLOCK)] = STALE;
  }

  /** `areKept`: the totals are a state's, and so change only for a node whose pods change. */
  among(
    feasible: NodeBits,
    totals: Int32Array,
    areKept: boolean,
    { classOf, classes }: Classes = this.oneClass,
  ): BestNodeOfClass[] {
    const { nodes, ties, ends, words, size } = this;
    if (this.highest.length < classes) {
      this.highest = new Int32Array(2 * classes).fill(UNSEEN);
      this.positions = new Int32Array(2 * classes);
    }
    if (!areKept || totals !== this.totals || classOf !== this.classOf) ends.fill(STALE);
    this.totals = totals;
    this.classOf = classOf;
    for (let word = 0; word < words.length; word++)
      if (words[word] !== feasible.words[word]) ends[Math.floor(word / WORDS_A_BLOCK)] = STALE;
    words.set(feasible.words);
    for (let block = 0; block < ends.length; block++) if (ends[block] === STALE) this.rank(block);

    this.end = size;
    for (let block = 0; block < ends.length; block++)
      for (let at = block * BLOCK; at < (ends[block] as number); at++)
        this.enter(nodes[at] as number, ties[at] as number);
    this.close(size);
    const best: BestNodeOfClass[] = [];
    for (let at = size; at < this.end; at++)
      best.push({ node: nodes[at] as number, ties: ties[at] as number });
    return best;
  }

  /** Of the nodes that were last ranked, and have a winner's class and total, the one that follows so many others. */
  tiedNode(skipped: number, winners: readonly BestNodeOfClass[]): number {
    const { nodes, ties, ends, words, totals, classOf } = this;
    const winningTotals = new Map(winners.map(({ node }) => [classOf[node], totals[node]]));
    const wins = (node: number) => winningTotals.get(classOf[node]) === totals[node];
    let [block, left] = [0, skipped];
    for (; block < ends.length - 1; block++) {
      let tied = 0;
      for (let at = block * BLOCK; at < (ends[block] as number); at++)
        if (wins(nodes[at] as number)) tied += 1 + (ties[at] as number);
      if (left < tied) break;
      left -= tied;
    }
    for (let word = block * WORDS_A_BLOCK; word < words.length; word++)
      for (let bits = words[word] as number; bits !== 0; bits &= bits - 1)
        if (wins(firstIn(word, bits)) && left-- === 0) return firstIn(word, bits);
    throw new Error('Fewer nodes are tied than were counted.');
  }

  private rank(block: number): void {
    const { words, totals, classOf, highest } = this;
    const last = Math.min(words.length, (block + 1) * WORDS_A_BLOCK);
    this.end = block * BLOCK;
    for (let word = block * WORDS_A_BLOCK; word < last; word++) {
      for (let bits = words[word] as number; bits !== 0; bits &= bits - 1) {
        const node = firstIn(word, bits);
        if ((totals[node] as number) >= (highest[classOf[node] as number] as number)) this.enter(node, 0);
      }
    }
    this.ends[block] = this.end;
    this.close(block * BLOCK);
  }

  /** Adds a node, with those that tie with it, to the list that is being made, unless its class has a better one. */
  private enter(node: number, ties: number): void {
    const own = this.classOf[node] as number;
    const total = this.totals[node] as number;
    const best = this.highest[own] as number;
    if (total < best) return;
    if (best === UNSEEN) this.positions[own] = this.end++;
    const at = this.positions[own] as number;
    this.ties[at] = total > best ? ties : (this.ties[at] as number) + ties + 1;
    if (total > best) this.nodes[at] = node;
    this.highest[own] = total;
  }

  private close(start: number): void {
    for (let at = start; at < this.end; at++)
      this.highest[this.classOf[this.nodes[at] as number] as number] = UNSEEN;
  }
}

export const bestNodeByClass = ({ states, nodes }: PluginContext): BestNodeByClass =>
  states.get('best node by class', { inputs: [], build: () => new BestNodeByClass(nodes.size) });
