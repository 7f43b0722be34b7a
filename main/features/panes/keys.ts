import type { TerminalPane } from '../../panes/terminal/terminal-pane';
import { encodeKey } from '../../terminals/keeper/input';
import type { Terminals } from '../../terminals/types';

const PLAIN_KEYBOARD = { applicationCursor: false, bracketedPaste: false, kittyFlags: 0 };

/** Presses keys by name, such as `Enter` or `C-c`. */
export async function pressKeys(pane: TerminalPane, keys: string[], terminals: Terminals): Promise<void> {
  const presses = keys.map((key) => encodeKey(key, PLAIN_KEYBOARD));
  await pane.runner.started();
  // As in the window, Enter restarts a pane whose process has ended.
  if (pane.runner.ended && presses.includes('\r')) await pane.runner.startOrThrow({ cwd: pane.cwd });
  else {
    // Fails if the keeper does not answer, before the keys count as evidence.
    await terminals.sync(pane.terminalId);
    for (const data of presses) pane.typed(data);
    await terminals.press(pane.terminalId, keys);
  }
}
