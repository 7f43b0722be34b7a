// Handles keys, the clipboard and dropped files anywhere in a chat, so that the user need not click the composer first.
import {
  type ClipboardEvent,
  type DragEvent,
  type KeyboardEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useState,
} from 'react';
import { IMAGE_TYPES } from '../../../protocol/limits';
import { shellQuote } from '../../../protocol/text';
import { focusedTextField } from '../commands/editing';
import { useMachine } from '../machine/context';
import type { VisiblePane } from '../navigation/visible-panes';
import { activePane, addVisiblePane, focusActivePane, sizeInCells } from '../navigation/visible-panes';
import { imagesOnClipboard } from './images';
import type { ChatModel } from './model';
import { transcriptOf } from './text';

const PAGES: Record<string, number> = { PageUp: -0.85, PageDown: 0.85 };

interface Parts {
  root: RefObject<HTMLElement | null>;
  scroller: RefObject<HTMLElement | null>;
  field: RefObject<HTMLTextAreaElement | null>;
}

export function useInput(chat: ChatModel, label: string, { root, scroller, field }: Parts) {
  const machine = useMachine();
  const [dragging, setDragging] = useState(false);
  const isInOtherField = () => ![undefined, field.current].includes(focusedTextField() as HTMLTextAreaElement);

  function insert(text: string): void {
    field.current?.focus();
    // Unlike setting the value, this keeps the field's undo history and tells React.
    document.execCommand('insertText', false, text);
  }

  /** Attaches images. For other files it inserts their paths, if the window can know them. */
  function take(files: File[]): void {
    const pathOf = (file: File) =>
      IMAGE_TYPES.some((type) => type === file.type) ? '' : (machine.localBridge?.pathOf(file) ?? '');
    const paths = files.map(pathOf).filter(Boolean);
    const images = files.filter((file) => !pathOf(file));
    field.current?.focus();
    if (paths.length > 0) insert(`${paths.map(shellQuote).join(' ')} `);
    if (images.length === 0) return;
    const { options } = chat.store.getState().state ?? {};
    // An agent that has not reported its options yet may still accept images.
    const refuses = options && !options.takes_images && options.models.length + options.modes.length > 0;
    if (refuses) chat.draft.setProblem(`${label} does not take images.`);
    else chat.draft.addImages(images);
  }

  function selectedTranscript(): string | undefined {
    const selection = getSelection();
    const isAll = selection?.anchorNode === scroller.current && selection?.focusNode === scroller.current;
    return isAll && !selection.isCollapsed ? transcriptOf(chat.store.getState().items) : undefined;
  }

  const createHandle = useEffectEvent(
    (): VisiblePane => ({
      machine,
      paneId: chat.paneId,
      focus() {
        const selection = getSelection();
        // Focusing the composer would clear a selection in the transcript, which the menu's Copy is about to read.
        const isReading = selection?.toString() && scroller.current?.contains(selection.anchorNode);
        (isReading ? scroller : field).current?.focus();
      },
      selectedText: selectedTranscript,
      selectAll() {
        if (!scroller.current) return;
        scroller.current.focus();
        getSelection()?.selectAllChildren(scroller.current);
      },
      async pasteClipboard() {
        const text = await navigator.clipboard.readText();
        if (text) insert(text);
        else take(await imagesOnClipboard());
      },
      size: () => sizeInCells(root.current),
    }),
  );
  useEffect(() => {
    const handle = createHandle();
    const remove = addVisiblePane(handle);
    // A button that removes itself, such as Interrupt or Retry, leaves the focus on the document's body.
    const takeStrayKey = ({ target }: Event) =>
      target === document.body && activePane() === handle && focusActivePane();
    document.addEventListener('keydown', takeStrayKey);
    return () => {
      remove();
      document.removeEventListener('keydown', takeStrayKey);
    };
  }, [chat]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    // Menus are rendered in a portal, but React still bubbles their key events to this handler.
    const isOwn = root.current?.contains(target as Node) && !(target as Element).closest('[role="search"]');
    if (!isOwn || isInOtherField() || event.defaultPrevented || event.nativeEvent.isComposing) return;
    const { state } = chat.store.getState();
    if (key === 'Escape' && (state?.busy || state?.subagents.length))
      machine.act('chat.interrupt', { pane_id: chat.paneId });
    if (ctrlKey || metaKey || altKey) return;
    if (PAGES[key] && target === field.current) {
      event.preventDefault();
      scroller.current?.scrollBy(0, PAGES[key] * scroller.current.clientHeight);
    }
    if (/^\S$/u.test(key)) field.current?.focus();
  }

  function onPaste(event: ClipboardEvent): void {
    if (isInOtherField()) return;
    const text = event.clipboardData.getData('text/plain');
    const files = [...event.clipboardData.files];
    // Prefers text, as a spreadsheet also offers a picture of its cells, except when a file manager offers real files.
    const isText = text && !files.some((file) => machine.localBridge?.pathOf(file));
    if (isText && event.target === field.current) return;
    event.preventDefault();
    if (isText) insert(text);
    else if (files.length > 0) take(files);
    // The Paste shortcut pastes plain text only, so images have to be read from the clipboard separately.
    else imagesOnClipboard().then(take, () => {});
  }

  function onCopy(event: ClipboardEvent): void {
    const text = selectedTranscript();
    if (!text) return;
    event.preventDefault();
    event.clipboardData.setData('text/plain', text);
  }

  function onDrop({ dataTransfer }: DragEvent): void {
    setDragging(false);
    if (dataTransfer.files.length > 0) take([...dataTransfer.files]);
    else insert(dataTransfer.getData('text/plain'));
  }

  const onDragOver = ({ dataTransfer }: DragEvent) => setDragging(dataTransfer.types.includes('Files'));
  const onDragLeave = () => setDragging(false);
  return { dragging, handlers: { onKeyDown, onPaste, onCopy, onDrop, onDragOver, onDragLeave } };
}
