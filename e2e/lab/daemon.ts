import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import getPort, { portNumbers } from 'get-port';
import { reapOnExit } from '../../src/cli/kubectl/reaper';
import { waitFor } from './wait';

/**
 * A port from below the ephemeral range. One from within it could go to any outgoing connection before its
 * program listens, or while that restarts.
 */
export const freePort = () =>
  getPort({ host: '127.0.0.1', port: portNumbers(randomInt(20_000, 30_000), 32_000) });

interface DaemonSpec {
  program: string;
  args: string[];
  logFile: string;
  isReady(log: () => string): boolean | Promise<boolean>;
}

/** One long-running program, which a test may stop, start again or freeze. */
export class Daemon {
  private child: ChildProcess | undefined;

  constructor(private readonly spec: DaemonSpec) {
    writeFileSync(spec.logFile, '');
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  get logFile(): string {
    return this.spec.logFile;
  }

  /** Everything printed since the last start. */
  log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  async start(): Promise<void> {
    if (this.child) return;
    const name = basename(this.spec.program);
    const output = openSync(this.logFile, 'w');
    // A lab is short-lived and small, and Go's collector would take much of its start.
    const env = { GOGC: '300', ...process.env };
    const child = spawn(this.spec.program, this.spec.args, { env, stdio: ['ignore', output, output] });
    closeSync(output);
    await once(child, 'spawn');
    this.child = child;
    const release = reapOnExit(child.pid as number);
    const exited = new AbortController();
    child.once('exit', () => {
      void release();
      this.child = undefined;
      exited.abort();
    });
    try {
      await waitFor(`${name} to be ready`, () => this.spec.isReady(() => this.log()), {
        timeoutMs: 150_000,
        signal: exited.signal,
      });
    } catch (cause) {
      throw new Error(`${name} did not start. Its log ends:\n${this.log().slice(-2000)}`, { cause });
    }
  }

  async stop(): Promise<void> {
    if (!this.child) return;
    const exited = once(this.child, 'exit');
    this.child.kill('SIGKILL');
    await exited;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Leaves its connections open and silent. */
  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }
}
