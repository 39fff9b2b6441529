import { Fragment } from 'react';
import { GLOSSARY, type GlossaryWord } from '../../features/glossary/glossary';
import { Term } from '../../features/glossary/term';

const MARKED = /(`[^`]+`|\*\*[^*]+\*\*|\[\[[^[\]]+\]\])/;

function draw(part: string, index: number) {
  if (index % 2 === 0) return part;
  if (part.startsWith('`')) return <code>{part.slice(1, -1)}</code>;
  const words = part.slice(2, -2);
  if (part.startsWith('**')) return <strong>{words}</strong>;
  const word = Object.keys(GLOSSARY).find((known) => known.toLowerCase() === words.toLowerCase());
  return word ? <Term word={word as GlossaryWord}>{words}</Term> : words;
}

/** A line of a lesson. It knows `code`, **bold** and [[glossary words]], and all else is plain text. */
export function Line({ text }: { text: string }) {
  return text.split(MARKED).map((part, index) => <Fragment key={index}>{draw(part, index)}</Fragment>);
}

export function Paragraphs({ text }: { text: string }) {
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph, index) => (
      <p key={index}>
        <Line text={paragraph} />
      </p>
    ));
}
