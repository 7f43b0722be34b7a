import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { Button } from './Button';
import { CopyButton } from './CopyButton';
import { type DraftKind, draftKey, useDrafts } from './drafts';
import { offerUndo } from './toasts';
import styles from './UnsentText.module.css';

/** Shows text that could not be sent or saved, for the user to copy. */
export function UnsentText({ heading, text, onDiscard }: { heading: string; text: string; onDiscard?(): void }) {
  return (
    <section className={styles.card} aria-label={heading} data-testid="unsent">
      <header>
        <p role="status">{heading}</p>
        <CopyButton text={text} label="Copy the text" />
        {onDiscard && (
          <Button variant="quiet" onClick={onDiscard}>
            Discard
          </Button>
        )}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll. */}
      <p className={styles.text} dir="auto" tabIndex={0}>
        {text}
      </p>
    </section>
  );
}

interface Props {
  kind: DraftKind;
  /** The questions or agents that still have a field. */
  open: { id: string }[];
  heading: string;
}

/** Shows the drafts of one kind whose text field no longer exists. Each stays until the user discards it. */
export function OrphanedDrafts({ kind, open, heading }: Props) {
  const drafts = useDrafts();
  const isOrphaned = (key: string) =>
    key.startsWith(draftKey(kind, '')) && !open.some(({ id }) => key === draftKey(kind, id));
  const orphans = useStore(
    drafts.store,
    useShallow(({ texts, sending }) =>
      Object.fromEntries(
        Object.entries(texts).filter(([key, text]) => isOrphaned(key) && text.trim() && !sending.includes(key)),
      ),
    ),
  );

  function discard(key: string, text: string) {
    drafts.set(key, '');
    offerUndo('Text discarded', () => drafts.set(key, text));
  }

  return Object.entries(orphans).map(([key, text]) => (
    <UnsentText key={key} heading={heading} text={text} onDiscard={() => discard(key, text)} />
  ));
}
