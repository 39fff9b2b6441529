import { afterEach, expect, test, vi } from 'vitest';
import { StatusLine } from './status-line';

afterEach(() => vi.useRealTimers());

function shown(isTTY: boolean, afterMs: number): string {
  vi.useFakeTimers();
  let written = '';
  const write = (text: string) => (written += text);
  const line = new StatusLine({ isTTY, columns: 80, write } as unknown as NodeJS.WriteStream);
  vi.advanceTimersByTime(afterMs);
  line.show('Reading a.json', 0.27);
  return written;
}

test('a long read has a bar on a terminal, and a quick or piped one prints nothing', () => {
  expect(shown(true, 1000)).toContain('[#####---------------] Reading a.json');
  expect([shown(true, 100), shown(false, 1000)]).toEqual(['', '']);
});
