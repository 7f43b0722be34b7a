// Moves xterm's scrollbar only once for each write. By default xterm moves it, and restarts the timer that fades it,
// for every line that scrolls by. That takes most of the time spent parsing lines, although only the last position is
// ever seen.
import type { Terminal } from '@xterm/xterm';

interface Core {
  _viewport: { _sync(top?: number): void };
  _inputHandler: { parse(...chunk: unknown[]): unknown };
}

/** Call this after the terminal has been opened. */
export function moveScrollbarOncePerWrite(terminal: Terminal): void {
  const { _viewport: viewport, _inputHandler: handler } = (terminal as Terminal & { _core: Core })._core;
  const [move, parse] = [viewport._sync.bind(viewport), handler.parse.bind(handler)];
  let hasScrolled = false;
  const noteScroll = () => {
    hasScrolled = true;
  };

  handler.parse = (...chunk) => {
    hasScrolled = false;
    viewport._sync = noteScroll;
    try {
      return parse(...chunk);
    } finally {
      viewport._sync = move;
      if (hasScrolled) move();
    }
  };
}
