import { Check, Copy, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from './button';
import styles from './code.module.css';

const FEEDBACK_MS = 2000;
const LONG_COMMAND = 800;

async function writeClipboard(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page served over plain HTTP, as on a workshop's network, has no clipboard API.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill, { once: true });
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser refused to copy.');
}

interface CopyButtonProps {
  /** A function is called on the click, for text that is costly to make. */
  text: string | (() => string | Promise<string>);
  label?: string;
  small?: boolean;
}

export function CopyButton({ text, label = 'Copy', small }: CopyButtonProps) {
  const [outcome, setOutcome] = useState<'Copied' | 'Could not copy'>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await writeClipboard(typeof text === 'string' ? text : await text());
      setOutcome('Copied');
    } catch {
      setOutcome('Could not copy');
    }
  }

  const outcomeIcon = outcome === 'Copied' ? Check : X;
  return (
    <Button small={small} icon={outcome ? outcomeIcon : Copy} onClick={copy}>
      <span aria-live="polite">{outcome ?? label}</span>
    </Button>
  );
}

/** A shell command to run by hand. One that names hundreds of nodes scrolls, or it would bury what follows. */
export function CopyCommand({ command }: { command: string }) {
  const isLong = command.length > LONG_COMMAND;
  return (
    <div className={styles.block}>
      <pre className={isLong ? styles.long : undefined} tabIndex={isLong ? 0 : undefined}>
        <code>{command}</code>
      </pre>
      <CopyButton text={command} small />
    </div>
  );
}
