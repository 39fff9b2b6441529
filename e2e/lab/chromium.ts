import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from '@playwright/test';
import { findOnPath, MissingProgramError } from './programs';

/** The same engine without a window's own interface, which saves the tests over a quarter of their CPU time. */
export const HEADLESS_SHELL = 'chromium-headless-shell';

function findChromium(...preferred: string[]): string | undefined {
  const own = chromium.executablePath();
  return (
    process.env.CHROMIUM ||
    findOnPath(...preferred, 'chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser') ||
    (existsSync(own) ? own : undefined)
  );
}

const run = (program: string, ...args: string[]) =>
  spawnSync(program, args, { stdio: ['ignore', 'inherit', 'inherit'], timeout: 600_000 });

/** Installs Chromium if there is none: with apt when run as root, otherwise with Playwright. */
export function ensureChromium(): void {
  if (!findChromium() && process.getuid?.() === 0 && findOnPath('apt-get')) {
    run('apt-get', 'update', '-qq');
    // One at a time, since not every release has the shell.
    for (const name of ['chromium', 'fonts-liberation', HEADLESS_SHELL])
      run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', name);
  }
  if (!findChromium()) {
    run(
      process.execPath,
      createRequire(import.meta.url).resolve('@playwright/test/cli'),
      'install',
      'chromium',
    );
  }
  if (!findChromium()) {
    throw new MissingProgramError(
      'Chromium could not be installed. Put chromium or google-chrome on PATH, or set CHROMIUM to its path.',
    );
  }
}

export const launchOptions = (...preferred: string[]) => ({
  executablePath: findChromium(...preferred),
  args: ['--disable-gpu', '--disable-quic'],
});
