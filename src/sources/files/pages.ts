import { type Fields, fieldsOf, textOf } from '../json';

/** Notices a list that was saved from the API with a `limit`, and without its last page. */
export class Pages {
  /** By kind, then by the revision that a list's pages share. */
  readonly #hasLast = new Map<string, Map<string, boolean>>();

  observe(kind: string, list: Fields): void {
    // A long list is heard of before its items too, and its metadata may follow them.
    if (!list.metadata) return;
    const metadata = fieldsOf(list.metadata);
    const revision = textOf(metadata.resourceVersion);
    const lists = this.#hasLast.get(kind) ?? new Map<string, boolean>();
    this.#hasLast.set(kind, lists.set(revision, lists.get(revision) || !metadata.continue));
  }

  stopShort(kind: string): boolean {
    return [...(this.#hasLast.get(kind)?.values() ?? [])].includes(false);
  }
}
