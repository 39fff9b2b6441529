import { LIMITS } from '../limits';
import { withoutManagedFields } from '../managed-fields';
import { positionAt } from './document-error';
import { JsonSplitter, looksLikeJson, parseJson } from './json-splitter';
import type { Piece } from './piece';
import { documentTooLarge, refuseKnownMistakes } from './refusals';
import { type ParsedDocument, parseYaml } from './yaml';

export function jsonDocument(piece: Piece, value = parseJson(piece)): ParsedDocument {
  // JSON.parse knows no positions, but JSON is YAML too. That is slow, so it waits for a question.
  let asYaml: ParsedDocument | undefined;
  return {
    value,
    format: 'json',
    positionOf(path) {
      const start = positionAt(piece.text, piece.text.search(/\S/), piece.line);
      if (path.length === 0) return start;
      try {
        asYaml ??= parseYaml(piece.text, piece.line)[0];
      } catch {
        // JSON allows a key twice, and YAML does not.
      }
      return asYaml?.positionOf(path) ?? start;
    },
  };
}

const OPENS_AS_POD = /^\s*\{("apiVersion":"v1",)?"kind":"Pod",/;

/** A piece of a large file. `listedKind` is that of the items of the list that it is in. */
export function jsonPiece(piece: Piece, listedKind: string | undefined): ParsedDocument {
  if (piece.role !== 'item' || (listedKind !== 'Pod' && !OPENS_AS_POD.test(piece.text)))
    return jsonDocument(piece);
  try {
    return jsonDocument(piece, JSON.parse(withoutManagedFields(piece.text)));
  } catch {
    // The error must name its place in the whole text.
    return jsonDocument(piece);
  }
}

function parseJsonDocuments<Document>(text: string, json: (piece: Piece) => Document): Document[] {
  const documents: Document[] = [];
  const splitter = new JsonSplitter((piece) => documents.push(json(piece)), { splitsLists: false });
  splitter.write(new TextEncoder().encode(text));
  splitter.end();
  return documents;
}

export function parseDocumentsWith<Document>(
  text: string,
  yaml: (text: string) => Document[],
  json: (piece: Piece) => Document,
): Document[] {
  if (text.length > LIMITS.documentBytes) throw documentTooLarge();
  refuseKnownMistakes(text);
  if (!looksLikeJson(text)) return yaml(text);
  try {
    return parseJsonDocuments(text, json);
  } catch (jsonError) {
    // Like kubectl, give YAML a turn: it allows comments and trailing commas.
    try {
      return yaml(text);
    } catch {
      throw jsonError;
    }
  }
}

/** The documents of a JSON or YAML text, without the empty ones. Throws a `DocumentError`. */
export const parseDocuments = (text: string): ParsedDocument[] =>
  parseDocumentsWith(text, parseYaml, jsonDocument);
