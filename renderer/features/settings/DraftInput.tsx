import { type ComponentProps, useEffect, useEffectEvent, useState } from 'react';
import { useStore } from 'zustand';
import { Button } from '../../ui/Button';
import { draftKey, useDraft, useDrafts } from '../../ui/drafts';
import form from '../../ui/form.module.css';
import { offerUndo, showToast } from '../../ui/toasts';
import styles from './Settings.module.css';

interface Props extends ComponentProps<'input'> {
  id: string;
  /** Resolves to whether the value was saved. */
  onCommit(text: string): Promise<boolean>;
}

/**
 * Shows the saved value, except while the user edits it. Enter or leaving the field saves the edit.
 * An edit that was refused, or whose page closed first, stays in the field and is marked as not saved.
 */
export function DraftInput({ value, onCommit, ...props }: Props) {
  const drafts = useDrafts();
  const kind = props.type === 'password' ? 'secret' : 'setting';
  const key = draftKey(kind, props.id);
  const [draft, setDraft] = useDraft(kind, props.id);
  const [isEmptied, setEmptied] = useState(false);
  const [hasFocus, setFocus] = useState(false);
  const isSaving = useStore(drafts.store, ({ sending }) => sending.includes(key));

  async function commit() {
    if (!draft && !isEmptied) return;
    await drafts.send(key, () => onCommit(draft.trim()));
    setEmptied(false);
  }

  function discard() {
    setDraft('');
    offerUndo('Discarded the edit', () => setDraft(draft));
  }

  // A field that is removed while it has the focus, as by Escape, gets no blur event to save it.
  const offerToSave = useEffectEvent(() => {
    if (hasFocus && draft && !isSaving)
      showToast('Your edit of a setting is not saved', { label: 'Save', run: commit });
  });
  // A secret is not stored as a draft, so it is saved before the page closes.
  const saveSecret = useEffectEvent(() => kind === 'secret' && commit());
  useEffect(() => {
    const onPageHide = () => saveSecret();
    window.addEventListener('pagehide', onPageHide);
    return () => {
      window.removeEventListener('pagehide', onPageHide);
      offerToSave();
    };
  }, []);

  return (
    <>
      {draft && !hasFocus && !isSaving && (
        <span className={styles.unsaved}>
          Not saved
          <Button variant="quiet" onClick={discard}>
            Discard
          </Button>
        </span>
      )}
      <input
        {...props}
        className={form.input}
        spellCheck={false}
        value={draft || (isEmptied ? '' : value)}
        onChange={({ target }) => {
          setDraft(target.value);
          setEmptied(!target.value);
        }}
        onKeyDown={(event) => event.key === 'Enter' && commit()}
        onFocus={() => setFocus(true)}
        onBlur={() => {
          setFocus(false);
          commit();
        }}
      />
    </>
  );
}
