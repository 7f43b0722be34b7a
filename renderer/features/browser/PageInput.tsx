// Gives the page the user's mouse, keys, input method and clipboard, and does in the window what the page reports.
import {
  type KeyboardEvent,
  type MouseEvent,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import type { PageReport, Rect, Size } from '../../../protocol/browser-view';
import { IS_MAC } from '../../ui/platform';
import { copyText } from '../commands/editing';
import { shortcutPressed } from '../commands/shortcuts';
import styles from './PageView.module.css';
import { keyInput, mouseInput } from './page-input';
import type { RemotePage } from './remote-page';
import { SelectMenu, type SelectReport } from './SelectMenu';

/** The window's own paste event follows these, and needs no permission to read the clipboard. */
const PASTE_KEYS = IS_MAC ? ['Cmd+V'] : ['Ctrl+V', 'Shift+Insert'];
/** The `keyCode` of a key that an input method has taken. */
const IME_KEY = 229;

/** Full screen, Quit and, on macOS, the Cmd keys of the system's menus must still work. */
const isAlsoTheWindows = ({ key, metaKey }: KeyboardEvent) =>
  /^F1[12]$/.test(key) || (metaKey && /^[qhmf`]$/i.test(key));

interface Props {
  ref: Ref<RemotePage>;
  page: RemotePage;
  viewport: Size;
}

export function PageInput({ ref, page, viewport }: Props) {
  const mouse = useRef<HTMLDivElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLDivElement>(null);
  const lastPress = useRef({ clientX: 0, clientY: 0 });
  const [pointer, setPointer] = useState({ cursor: 'default', tooltip: '' });
  const [focused, setFocused] = useState<Rect>({ x: 0, y: 0, width: 0, height: 0 });
  const [select, setSelect] = useState<SelectReport>();
  useImperativeHandle(ref, () => page, [page]);

  function chooseFiles({ accept, multiple }: { accept: string; multiple: boolean }): void {
    const chooser = Object.assign(document.createElement('input'), { type: 'file', accept, multiple });
    for (const type of ['change', 'cancel'])
      chooser.addEventListener(type, () => page.sendWithFiles({ type: 'files' }, [...(chooser.files ?? [])]));
    chooser.click();
  }

  /** Shows the window's own pop-up for a date or a colour, from a hidden field in the place of the page's. */
  function showPicker({ rect, field: { value, ...attributes } }: Extract<PageReport, { type: 'picker' }>): void {
    if (!picker.current) return;
    Object.assign(picker.current.style, placeOf(rect));
    // React would reset the `type` of a field that it drew.
    const field = Object.assign(document.createElement('input'), attributes, { value, tabIndex: -1 });
    field.addEventListener('input', () => page.send({ type: 'pick', value: field.value }));
    picker.current.replaceChildren(field);
    // The pop-up opens where the field was last laid out.
    field.getBoundingClientRect();
    field.showPicker();
  }

  const onReport = useEffectEvent((report: PageReport) => {
    if (report.type === 'pointer') setPointer(report);
    else if (report.type === 'focus') setFocused(report.rect);
    else if (report.type === 'select') setSelect(report);
    else if (report.type === 'picker') showPicker(report);
    else if (report.type === 'files') chooseFiles(report);
    else if (report.type === 'copy') copyText(report.text);
    else mouse.current?.dispatchEvent(new PointerEvent('contextmenu', { bubbles: true, ...lastPress.current }));
  });
  useEffect(() => {
    const shown = new AbortController();
    page.onReport(onReport, shown.signal);
    return () => shown.abort();
  }, [page]);

  function onMouse(event: MouseEvent): void {
    const { type, clientX, clientY, currentTarget, nativeEvent } = event;
    // Otherwise a press would take the focus from the keys, and the mouse's Back button would leave the window's page.
    event.preventDefault();
    if (type === 'mousedown') {
      lastPress.current = { clientX, clientY };
      keys.current?.focus({ preventScroll: true });
    }
    page.send(mouseInput(nativeEvent, { box: currentTarget.getBoundingClientRect(), viewport }, page.macs));
  }

  function onKey(event: KeyboardEvent): void {
    const { nativeEvent } = event;
    if (nativeEvent.isComposing || nativeEvent.keyCode === IME_KEY || event.key === 'Dead') return;
    if (PASTE_KEYS.includes(shortcutPressed(nativeEvent) ?? '')) return;
    if (!isAlsoTheWindows(event)) event.preventDefault();
    page.send(keyInput(event.type === 'keydown' ? 'keyDown' : 'keyUp', nativeEvent, page.macs));
  }

  /** For text that came without a key: from an input method, a dead key, an emoji picker or dictation. */
  function commit(field: HTMLTextAreaElement): void {
    page.send({ type: field.value ? 'insert' : 'compose', text: field.value });
    field.value = '';
  }

  const across = (length: number) => `clamp(0%, ${(100 * length) / viewport.width}%, 100%)`;
  const down = (length: number) => `clamp(0%, ${(100 * length) / viewport.height}%, 100%)`;
  const placeOf = ({ x, y, width, height }: Rect) => ({
    left: across(x),
    top: down(y),
    width: across(width),
    height: down(height),
  });
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the field below is the keyboard's way into the page. */}
      <div
        ref={mouse}
        className={styles.mouse}
        data-testid="page-input"
        style={{ cursor: pointer.cursor }}
        title={pointer.tooltip || undefined}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onMouseDown={onMouse}
        onMouseMove={onMouse}
        onMouseUp={onMouse}
        onMouseLeave={onMouse}
        // The pane's menu opens only once the page has reported that it has none of its own.
        onContextMenu={(event) => event.isTrusted && event.preventDefault()}
      />
      <textarea
        ref={keys}
        className={styles.keys}
        style={{ left: across(focused.x), top: down(focused.y + focused.height) }}
        aria-label="Page"
        data-page-keys
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        onKeyDown={onKey}
        onKeyUp={onKey}
        onCompositionUpdate={({ data }) => page.send({ type: 'compose', text: data })}
        onCompositionEnd={({ currentTarget }) => commit(currentTarget)}
        onInput={({ currentTarget, nativeEvent }) => nativeEvent.isComposing || commit(currentTarget)}
        onPaste={(event) => {
          event.preventDefault();
          void page.paste(event.clipboardData.getData('text/plain'), [...event.clipboardData.files]);
        }}
      />
      <div ref={picker} className={styles.picker} data-testid="page-picker" aria-hidden />
      {select && (
        <SelectMenu
          select={select}
          place={placeOf(select.rect)}
          onChoose={(index) => page.send({ type: 'select', index })}
          onClose={() => setSelect(undefined)}
        />
      )}
    </>
  );
}
