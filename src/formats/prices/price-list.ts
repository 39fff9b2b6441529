import Papa from 'papaparse';
import type { PricedType, Prices } from '../../cluster/nodes/prices';
import { purchaseNamed } from '../../cluster/nodes/traits';
import { DocumentError } from '../../sources/files/document-error';
import { type DecimalMark, decimalMarkOf, parseDecimal } from './numbers';

const COLUMNS = ['type', 'hourly', 'cpu', 'memory', 'gpu', 'pods', 'purchase', 'arch'] as const;
const DELIMITERS = [',', ';', '\t', '|'];
const CURRENCY = /\p{Sc}|\b[A-Z]{3}\b/u;
/** A spreadsheet's row of sums, which would be a very large type. */
const TOTAL = /^((grand |sub-?)?totals?|sum|average):?$/i;
const GIB = 2 ** 30;

/** Providers write GB where they mean GiB. A lone letter is Kubernetes' own decimal suffix. */
const MEMORY_UNITS = new Map(
  Object.entries({ k: 1, m: 2, g: 3, t: 4 }).flatMap(([letter, power]) => [
    [letter, 1000 ** power] as const,
    ...['i', 'ib', 'b'].map((rest) => [letter + rest, 1024 ** power] as const),
  ]),
);
/** No machine has more, so a bare number above this is not in GiB. */
const MOST_GIB_PER_CPU = 128;

type Column = (typeof COLUMNS)[number];
type Row = { line: number; cells: Record<Column, string>; isTooLong: boolean };

/** `Hourly (USD)` is the column `hourly`. */
const columnNamed = (cell: string) =>
  cell
    .toLowerCase()
    .replace(/[([].*/s, '')
    .trimEnd();

function linesOf(text: string, delimiter: string) {
  const lines: { line: number; cells: string[]; hasOpenQuote: boolean }[] = [];
  let [line, start] = [1, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    step({ data, errors, meta: { cursor } }) {
      const cells = data.map((cell) => cell.trim());
      if (cells.some(Boolean)) lines.push({ line, cells, hasOpenQuote: errors.length > 0 });
      line += text.slice(start, cursor).split('\n').length - 1;
      start = cursor;
    },
  });
  return lines;
}

/** The rows under the header, whatever stands above it. The header also tells the delimiter. */
function tableIn(text: string): { rows: Row[]; delimiter: string } {
  for (const delimiter of DELIMITERS) {
    const lines = linesOf(text, delimiter);
    const at = lines.findIndex(({ cells }) =>
      ['type', 'hourly'].every((name) => cells.map(columnNamed).includes(name)),
    );
    const header = lines[at];
    if (!header) continue;
    const names = header.cells.map(columnNamed);
    const twice = COLUMNS.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
    if (twice) throw new DocumentError(`There are two columns "${twice}". Keep one.`, header);
    const rows = lines.slice(at + 1).map(({ line, cells, hasOpenQuote }): Row => {
      if (hasOpenQuote) throw new DocumentError('A quotation mark is not closed.', { line });
      const byName = Object.fromEntries(COLUMNS.map((name) => [name, cells[names.indexOf(name)] ?? '']));
      return { line, cells: byName as Row['cells'], isTooLong: cells.slice(names.length).some(Boolean) };
    });
    const isPrice = ({ cells }: Row) => columnNamed(cells.hourly) !== 'hourly' && !TOTAL.test(cells.type);
    return { rows: rows.filter(isPrice), delimiter };
  }
  throw new DocumentError('No row names the columns "type" and "hourly", which a price list needs.');
}

function readRow({ line, cells, isTooLong }: Row, mark: DecimalMark): PricedType {
  const fail = (column: Column, advice: string): never => {
    const fault = cells[column] ? `cannot be ${JSON.stringify(cells[column].slice(0, 40))}` : 'is empty';
    throw new DocumentError(`${column} ${fault}. ${advice}`, { line });
  };
  /** A cell's number, times what its unit stands for. */
  const amount = (
    column: Column,
    advice: string,
    scaleOf: (unit: string, n: number) => number | undefined,
  ) => {
    if (/^(|[-–—]|n\/a)$/i.test(cells[column])) return undefined;
    const [, figure = '', unit = ''] = /^(.*?)([a-z]*)$/is.exec(cells[column].slice(0, 100)) ?? [];
    const number = parseDecimal(figure, mark) ?? fail(column, advice);
    return Math.round(number * (scaleOf(unit.toLowerCase(), number) ?? fail(column, advice)));
  };
  const count = (column: Column) =>
    amount(column, 'Write a whole number.', (unit, n) => (unit || !Number.isInteger(n) ? undefined : 1));

  if (isTooLong)
    throw new DocumentError('It has more cells than the header. Put a decimal comma in quotes.', { line });
  if (!/^[\w.-]{1,63}$/.test(cells.type))
    fail('type', 'Write the value of the label node.kubernetes.io/instance-type.');
  const hourly =
    parseDecimal(cells.hourly.replace(CURRENCY, ''), mark) ||
    fail('hourly', 'Write a price above 0, such as 0.192, or leave the row out.');
  const cpu = amount('cpu', 'Write a number of CPUs, such as 4.', (unit) =>
    unit === 'm' ? 1 : /^(|v?cpus?|cores?)$/.test(unit) ? 1000 : undefined,
  );
  const memory = amount('memory', 'Write it with its unit, such as 16Gi.', (unit, n) => {
    if (unit) return MEMORY_UNITS.get(unit);
    if (n >= GIB / 8) return 1;
    return n <= MOST_GIB_PER_CPU * ((cpu ?? 8000) / 1000) ? GIB : undefined;
  });
  const arch = cells.arch.toLowerCase().replace('x86_64', 'amd64').replace('aarch64', 'arm64');
  return {
    type: cells.type,
    hourly,
    purchase: purchaseNamed(cells.purchase) || undefined,
    arch: arch || undefined,
    cpu,
    memory,
    gpu: count('gpu'),
    pods: count('pods'),
  };
}

/** Reads a CSV as a spreadsheet saves it. Throws a `DocumentError` that names a bad row's line. */
export function parsePriceList(text: string): Prices {
  const { rows, delimiter } = tableIn(text.replace(/\r\n?/g, '\n'));
  if (rows.length === 0) throw new DocumentError('There is no price under the header.');
  const figures = rows.flatMap(({ cells }) => [cells.hourly, cells.cpu, cells.memory]);
  // An hour of a node costs 1.234 far more often than 1,234.
  const fallback = delimiter !== ',' && figures.some((each) => each.includes(',')) ? ',' : '.';
  const mark = figures.map(decimalMarkOf).find(Boolean) ?? fallback;

  const seen = new Map<string, { row: PricedType; line: number }>();
  let currency: string | undefined;
  for (const each of rows) {
    const row = readRow(each, mark);
    const sign = CURRENCY.exec(each.cells.hourly)?.[0];
    currency ??= sign;
    if (sign && sign !== currency)
      throw new DocumentError(`This price is in ${sign}, and an earlier one in ${currency}.`, each);
    const key = `${row.type.toLowerCase()} ${row.purchase}`;
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, { row, line: each.line });
    else if (earlier.row.hourly !== row.hourly)
      throw new DocumentError(
        `${row.type} has another price on line ${earlier.line}. Keep one, or tell them apart in a column "purchase".`,
        each,
      );
  }
  return { types: [...seen.values()].map(({ row }) => row), currency };
}
