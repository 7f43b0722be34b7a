import type { Terminal } from '@xterm/xterm';

const CLIPBOARD_OSC = 52;

/** Lets a program on screen write to the clipboard, as tmux and editors over SSH do. No program may read it. */
export function allowCopying({ parser }: Terminal): void {
  const copy = async (base64: string) => {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    await navigator.clipboard.writeText(new TextDecoder().decode(bytes));
  };
  parser.registerOscHandler(CLIPBOARD_OSC, (body) => {
    const [, payload] = body.split(';');
    // Failures are ignored: a read request is `?`, which is not base64, and the browser refuses while the window has no
    // focus.
    if (payload) copy(payload).catch(() => {});
    return true;
  });
}
