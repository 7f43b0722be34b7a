// As much of a question as a row in the sidebar has room for.
import { type RefObject, useLayoutEffect, useState } from 'react';
import { ALLOW } from '../../../protocol/choices';
import { repeatsCommand } from '../../../protocol/names';
import type { Asking } from '../../../protocol/questions';
import { countChanges } from '../../ui/patch-lines';
import { useView } from '../machine/context';
import { Note, Notes } from '../questions/Origin';
import styles from './NeedsYou.module.css';

/** More characters than the widest row can show. */
const PREVIEW_CHARS = 1000;
const MAX_CHOICES = 5;
const MAX_CHOICE_CHARS = 400;

const start = (text: string): string => text.trimEnd().slice(0, PREVIEW_CHARS);

function needsRoom({ text, body, choices, prefill = '' }: Asking): boolean {
  const choiceWords = choices.map(({ label, detail = '' }) => label + detail).join('');
  if (
    choices.filter(({ secondary }) => !secondary).length > MAX_CHOICES ||
    choiceWords.length + prefill.length > MAX_CHOICE_CHARS
  )
    return true;
  if (body?.format === 'diff' || body?.format === 'markdown') return true;
  return Math.max(text.length, body?.text.length ?? 0) > PREVIEW_CHARS;
}

/** Whether the preview in `box` shows all of the question. This is measured, and changes with the sidebar's width. */
export function useIsWhole(question: Asking, box: RefObject<HTMLElement | null>): boolean {
  const [fits, setFits] = useState(false);
  useLayoutEffect(() => {
    const parts = [...(box.current?.querySelectorAll('p, code') ?? [])];
    const measure = () =>
      setFits(
        parts.every((part) => part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth),
      );
    const observer = new ResizeObserver(measure);
    for (const part of parts) observer.observe(part);
    document.fonts.addEventListener('loadingdone', measure);
    measure();
    return () => {
      observer.disconnect();
      document.fonts.removeEventListener('loadingdone', measure);
    };
  }, [box]);
  return fits && !needsRoom(question);
}

export function QuestionPreview({ question }: { question: Asking }) {
  const { kind, text, body, choices } = question;
  const home = useView(({ host }) => host.user_home);
  const allow = kind === 'permission' ? choices.find(({ id }) => id === ALLOW.id) : undefined;
  return (
    <>
      {!repeatsCommand(question) && (
        <p className={styles.words} dir="auto">
          {start(text)}
        </p>
      )}
      {body && (
        <div className={styles.codeBox} data-format={body.format}>
          {body.format === 'diff' ? <Counts patch={body.text} /> : <code>{start(body.text)}</code>}
        </div>
      )}
      <Notes asking={question} home={home} />
      {allow?.detail && <Note label={allow.label} text={allow.detail} />}
    </>
  );
}

function Counts({ patch }: { patch: string }) {
  const { added, removed } = countChanges(patch);
  return (
    <code>
      <ins>+{added}</ins> <del>-{removed}</del> lines
    </code>
  );
}
