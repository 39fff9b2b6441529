import type { FieldPath } from '../../kube/field-path';
import type { KubeObject } from '../../kube/object';
import { type Fields, fieldsOf, isFields, listOf, textOf } from '../json';
import { LIMITS } from '../limits';
import { DocumentError } from './document-error';
import { jsonPiece, parseDocuments } from './documents';
import { JsonSplitter, looksLikeJson } from './json-splitter';
import type { Piece } from './piece';
import { fileTooLarge, refuseKnownMistakes, truncated } from './refusals';
import { type Chunks, peek, toUtf8 } from './text';
import { type ParsedDocument, parseYaml } from './yaml';
import { YamlSplitter } from './yaml-splitter';

export interface DumpHandler {
  /** `line` is costly, and meant for an error. */
  object(object: KubeObject, line: () => number): void;
  notAnObject(line: () => number): void;
  /** A list's own fields. It may come both before and after its items. */
  list(fields: Fields, itemType: ItemType | undefined): void;
}

interface ItemType {
  apiVersion?: string;
  kind: string;
}

/** Up to these sizes a file is parsed whole, which is more forgiving: anchors reach across it, for one. */
const WHOLE_BYTES = { json: 2 ** 20, yaml: 16 * 2 ** 20 };
const SLICE_MS = 50;

/** `Pod` for a PodList however it is spelt, empty for a List, and undefined for any other kind. */
const listedKind = (kind: unknown) => /^(.*)list\W*$/i.exec(textOf(kind).normalize('NFKC').trim())?.[1];

function itemTypeOf({ apiVersion, kind }: Fields): ItemType | undefined {
  const itemKind = listedKind(kind);
  return itemKind ? { apiVersion: textOf(apiVersion) || undefined, kind: itemKind } : undefined;
}

function refuseNonData(value: Fields, line: () => number): void {
  if (value.kind === 'Table' && value.columnDefinitions) {
    const reason = 'This is a table of columns, not objects. Run kubectl get with -o json or -o yaml.';
    throw new DocumentError(reason, { line: line() });
  }
  if (value.kind === 'Status' && value.status === 'Failure') {
    const reason = `This is an error from the API server, not objects: ${textOf(value.message)}`;
    throw new DocumentError(reason, { line: line() });
  }
}

/** Finds the objects in a document, whatever lists they are in. */
function visit(handler: DumpHandler, document: ParsedDocument, type?: ItemType): void {
  const visitValue = (value: unknown, path: FieldPath, inherited?: ItemType): void => {
    const line = () => document.positionOf(path).line;
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) visitValue(item, [...path, index], inherited);
    } else if (!isFields(value)) handler.notAnObject(line);
    else if ('items' in value && (!value.kind || listedKind(value.kind) !== undefined)) {
      // kubectl writes a list's kind after its items, and nothing else shows that YAML was cut short.
      if (document.format === 'yaml' && value.apiVersion && !value.kind) throw truncated();
      const itemType = itemTypeOf(value);
      handler.list(value, itemType);
      visitValue(listOf(value.items), [...path, 'items'], itemType);
    } else {
      refuseNonData(value, line);
      if (inherited) {
        value.kind ||= inherited.kind;
        value.apiVersion ||= inherited.apiVersion;
      }
      if (textOf(value.kind)) handler.object(value as KubeObject, line);
      else handler.notAnObject(line);
    }
  };
  visitValue(document.value, [], type);
}

function pieceReader(
  handler: DumpHandler,
  parse: (piece: Piece, listedKind?: string) => ParsedDocument[],
): (piece: Piece) => void {
  let list: Fields = {};
  let itemType: ItemType | undefined;
  /** Items of a typed list that names its kind only at its end. Text takes less room than objects. */
  let waiting: Piece[] = [];
  const lacksKind = ({ value }: ParsedDocument) =>
    (Array.isArray(value) ? value : [value]).some((item) => isFields(item) && !item.kind);

  return (piece) => {
    if (piece.role === 'item' && waiting.length > 0) {
      waiting.push(piece);
      return;
    }
    const documents = parse(piece, itemType?.kind);
    if (piece.role === 'item') {
      if (!list.kind && documents.some(lacksKind)) waiting.push(piece);
      else for (const document of documents) visit(handler, document, itemType);
      return;
    }
    list = fieldsOf(documents[0]?.value);
    itemType = itemTypeOf(list);
    if (piece.role === 'list-start') {
      handler.list(list, itemType);
      return;
    }
    for (const document of documents) visit(handler, document);
    for (const item of waiting) for (const document of parse(item)) visit(handler, document, itemType);
    waiting = [];
  };
}

/** Reads one file of any supported form and size. Throws a `DocumentError`. */
export async function readDump(input: Chunks, handler: DumpHandler, wholeBytes = WHOLE_BYTES): Promise<void> {
  const first = await peek(await toUtf8(input), 4096);
  const opening = new TextDecoder().decode(first.head.subarray(0, 4096));
  refuseKnownMistakes(opening);
  const isJson = looksLikeJson(opening);
  const { head, ended, all } = await peek(first.all, isJson ? wholeBytes.json : wholeBytes.yaml);
  if (ended) {
    for (const document of parseDocuments(new TextDecoder().decode(head))) visit(handler, document);
    return;
  }
  const splitter = isJson
    ? new JsonSplitter(pieceReader(handler, (piece, kind) => [jsonPiece(piece, kind)]))
    : new YamlSplitter(pieceReader(handler, ({ text, line }) => parseYaml(text, line)));
  let bytes = 0;
  let sliceStart = Date.now();
  for await (const chunk of all) {
    bytes += chunk.length;
    if (bytes > LIMITS.fileBytes) throw fileTooLarge();
    splitter.write(chunk);
    // A fast stream resolves without ever letting a message through to the worker.
    if (Date.now() - sliceStart < SLICE_MS) continue;
    await new Promise((resume) => setTimeout(resume));
    sliceStart = Date.now();
  }
  splitter.end();
}
