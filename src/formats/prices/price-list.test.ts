import { expect, test } from 'vitest';
import { parsePriceList } from './price-list';

const LARGE = { type: 'large', hourly: 1.234, cpu: 8000, memory: 32 * 2 ** 30 };
const SMALL = { type: 'small', hourly: 0.05, cpu: 2000, memory: 7.5 * 2 ** 30, purchase: 'on-demand' };

test.each([
  ['plain', 'type,hourly,cpu,memory,purchase\nlarge,1.234,8,32Gi,\nsmall,0.05,2,7.5Gi,on-demand\n'],
  [
    'a German spreadsheet',
    'Preise, Juli;;\r\n\r\nType;HOURLY;CPU;Memory;Purchase\r\nlarge;1,234;8;32\r\n;;;;\r\nsmall;0,05;2;7,5 GiB;On Demand',
  ],
  [
    'tabs, units and further columns',
    'note\tmemory (GiB)\thourly\ttype\tcpu\tpurchase\n"a\nb"\t32 GB\t1.234\tlarge\t8 vCPUs\n\t7680Mi\t5E-2\tsmall\t2000m\tON_DEMAND',
  ],
  [
    'a row of sums',
    'type,hourly,cpu,memory,purchase\nlarge,1.234,8,32\nsmall,0.05,2,7.5,on-demand\nTotal,1.284,10,39.5',
  ],
  [
    'quoted decimal commas',
    'type,hourly,cpu,memory,purchase\nlarge,"1,234",8,32\nsmall,"0,05",2,"7,5",regular',
  ],
])('reads %s', (_name, text) => expect(parsePriceList(text).types).toEqual([LARGE, SMALL]));

test('keeps the currency, and reads thousands where other rows show the decimal mark', () => {
  expect(parsePriceList('type,hourly\na,"¥1,234"\nb,¥12.5')).toEqual({
    currency: '¥',
    types: [
      { type: 'a', hourly: 1234 },
      { type: 'b', hourly: 12.5 },
    ],
  });
});

test.each([
  ['name,price\na,1', 'No row names the columns "type" and "hourly"'],
  ['type,hourly\n', 'no price under the header'],
  ['Title\ntype,hourly,note\na,1,"x\ny"\n\nb,cheap', 'Line 6: hourly cannot be "cheap"'],
  ['type,hourly\na,', 'Line 2: hourly is empty'],
  ['type,hourly\na,-1', 'Line 2: hourly cannot be "-1"'],
  ['type,hourly\na,0', 'Line 2: hourly cannot be "0"'],
  ['type,hourly\n,1', 'Line 2: type is empty'],
  ['type,hourly\na,1,5', 'Line 2: It has more cells than the header'],
  ['type,hourly\na,1\nA,2', 'Line 3: A has another price on line 2'],
  ['type,hourly\na,$1\nb,€2', 'Line 3: This price is in €'],
  ['type,hourly,cpu,memory\na,1,4,16384', 'Line 2: memory cannot be "16384". Write it with its unit'],
  ['type,hourly,gpu\na,1,0.5', 'Line 2: gpu cannot be "0.5"'],
  ['type,hourly\n"a,1\nb,2', 'Line 2: A quotation mark is not closed'],
])('refuses %j', (text, message) => expect(() => parsePriceList(text)).toThrow(message));

test('reads a very long heading, and refuses a very long price', () => {
  expect(parsePriceList(`type,hourly,a${' '.repeat(100_000)}b\na,1`).types).toEqual([
    { type: 'a', hourly: 1 },
  ]);
  expect(() => parsePriceList(`type,hourly\na,${'1'.repeat(100_000)}x`)).toThrow('hourly cannot be');
});
