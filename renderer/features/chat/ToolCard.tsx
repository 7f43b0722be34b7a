import { Ban, Check, Pause, Square, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatItem, FileEdit, ToolCall } from '../../../protocol/chat';
import { asTitle, shortDuration, spelledOut } from '../../../protocol/text';
import { ChangedLines } from '../../ui/Git';
import { Patch } from '../../ui/Patch';
import { countChanges } from '../../ui/patch-lines';
import { Spinner } from '../../ui/Spinner';
import { Elapsed } from '../../ui/status/Elapsed';
import { counted } from '../../ui/text';
import styles from './Card.module.css';
import type { Fold } from './model';
import type { Wait } from './waiting-calls';

type Tool = ChatItem & { type: 'tool' };

const PREVIEW = { patchLines: 14, outputLines: 5, outputChars: 600 };
/** A tool call that took less time than this shows no duration. */
const NOTABLE_MS = 2000;
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

const STATES: Record<ToolCall['state'] | Wait, { icon: ReactNode; label: string; spelled?: boolean }> = {
  waiting: { icon: <Pause />, label: 'Waiting for you', spelled: true },
  queued: { icon: <Pause />, label: 'Not begun', spelled: true },
  running: { icon: <Spinner />, label: 'Running' },
  background: { icon: <span className={styles.dot} />, label: 'In the background', spelled: true },
  done: { icon: <Check />, label: 'Done' },
  failed: { icon: <X />, label: 'Failed', spelled: true },
  refused: { icon: <Ban />, label: 'Refused', spelled: true },
  stopped: { icon: <Square />, label: 'Stopped', spelled: true },
};

const linesOf = (text: string): string[] => (text ? text.trimEnd().split('\n') : []);

/** A tool's output as a terminal would leave it: without colours, and with only the last state of a progress line. */
const readable = (output: string): string =>
  spelledOut(
    linesOf(output.replace(ESCAPES, ''))
      .map((line) => line.trimEnd().split('\r').at(-1))
      .join('\n'),
  );

/** What a card shows before it is expanded: the start of an edit, or the last output of a running or failed call. */
function previewOf({ edits: [edit], state }: Tool, output: string): Pick<Tool, 'edits' | 'output'> {
  if (edit && state !== 'refused' && state !== 'failed') {
    return { edits: [{ ...edit, patch: linesOf(edit.patch).slice(0, PREVIEW.patchLines).join('\n') }], output: '' };
  }
  const tail = linesOf(output).slice(-PREVIEW.outputLines).join('\n').slice(-PREVIEW.outputChars);
  return { edits: [], output: state === 'running' || state === 'failed' ? tail : '' };
}

const lineCount = ({ edits, output }: Pick<Tool, 'edits' | 'output'>): number =>
  edits.reduce((sum, { patch }) => sum + linesOf(patch).length, linesOf(output).length);

export function ToolCard({ item, waiting, open, setOpen }: Fold & { item: Tool; waiting: Wait | undefined }) {
  const state = waiting ?? item.state;
  const { icon, label, spelled } = STATES[state];
  const whole = { edits: item.edits, output: readable(item.output) };
  const shown = open ? whole : open === false || waiting ? { edits: [], output: '' } : previewOf(item, whole.output);
  const hasBody = shown.edits.length > 0 || shown.output !== '';
  const hidden = hasBody ? lineCount({ ...whole, output: shown.output && whole.output }) - lineCount(shown) : 0;
  const expanded = hasBody || !!open;

  return (
    <div className={styles.card} data-state={state}>
      <button
        type="button"
        className={styles.head}
        aria-expanded={expanded}
        data-whole={open}
        // Selecting the command's text with a drag must not expand or collapse the card.
        onClick={({ currentTarget }) => isSelecting(currentTarget) || setOpen(item.id, !expanded)}
      >
        <span className={styles.mark} role="img" aria-label={label} aria-hidden={spelled}>
          {icon}
        </span>
        <span className={styles.what} data-text>
          {asTitle(item.verb)} <code>{spelledOut(item.subject)}</code>
        </span>
        {item.edits.length > 0 && <ChangedLines git={changesIn(item.edits)} />}
        {spelled && <span className={styles.state}>{label}</span>}
        {!waiting && <Duration item={item} />}
      </button>
      {shown.edits.map(({ path, patch }, index) => (
        <div key={`${index}:${path}`} className={styles.body} data-text>
          {item.edits.length > 1 && <p className={styles.path}>{spelledOut(path)}</p>}
          <Patch text={patch} path={path} />
        </div>
      ))}
      {shown.output && (
        <pre className={styles.output} data-text>
          {shown.output}
        </pre>
      )}
      {hidden > 0 && (
        <button type="button" className={styles.more} onClick={() => setOpen(item.id, true)}>
          Show {counted(hidden, 'more line')}
        </button>
      )}
    </div>
  );
}

function isSelecting(element: Element): boolean {
  const selection = getSelection();
  return !!selection?.toString() && element.contains(selection.anchorNode);
}

const changesIn = (edits: FileEdit[]) => countChanges(edits.map(({ patch }) => patch).join('\n'));

function Duration({ item: { at, ended_at, state } }: { item: Tool }) {
  const goesOn = state === 'running' || state === 'background';
  const took = state === 'refused' ? 0 : (ended_at ?? at) - at;
  if (!goesOn && took < NOTABLE_MS) return null;
  return <span className={styles.time}>{goesOn ? <Elapsed since={at} /> : shortDuration(took)}</span>;
}
