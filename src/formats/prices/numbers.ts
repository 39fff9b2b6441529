export type DecimalMark = '.' | ',';

/** One mark before three digits is a fraction in one country, and thousands in the next. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const SPACES = /[\s'’]/g;

/** The decimal mark of a number that can be read in only one way. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const digits = text.replace(/[^\d.,]/g, '');
  const mark = /[.,](?=\d*$)/.exec(digits)?.[0] as DecimalMark | undefined;
  if (!mark || AMBIGUOUS.test(digits)) return undefined;
  if (digits.indexOf(mark) === digits.lastIndexOf(mark)) return mark;
  return mark === '.' ? ',' : '.';
}

/** `1,234.5` or `1.234,5`. `usual` settles a number that could be read either way. Undefined if it is none. */
export function parseDecimal(text: string, usual: DecimalMark): number | undefined {
  const mark = decimalMarkOf(text) ?? usual;
  const [whole = '', ...fractions] = text.replace(SPACES, '').split(mark);
  const isGrouped = /^\d{1,3}([.,]\d{3})+$/.test(whole);
  const plain = [isGrouped ? whole.replace(/[.,]/g, '') : whole, ...fractions].join('.');
  const value = /^\+?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : undefined;
  return Number.isFinite(value) ? value : undefined;
}
