import type { Terminal } from '@xterm/xterm';

const CLIPBOARD_OSC = 52;

/** Lets a program on screen copy, as tmux and editors over SSH do. None may read the clipboard. */
export function allowCopying({ parser }: Terminal): void {
  const copy = async (base64: string) => {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    await navigator.clipboard.writeText(new TextDecoder().decode(bytes));
  };
  parser.registerOscHandler(CLIPBOARD_OSC, (body) => {
    const [, payload] = body.split(';');
    // A query is `?`, which is not base64. The browser also refuses while the window has no focus.
    if (payload) copy(payload).catch(() => {});
    return true;
  });
}
