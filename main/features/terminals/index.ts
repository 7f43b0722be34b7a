// Streams terminals to the windows that show them, and takes their input.

import { keyNamesIn } from '../../panes/evidence/keys';
import { asTerminal } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { Attachment, Size, Terminals } from '../../terminals/types';
import type { FirstPaint } from '../../workspaces/first-paint';
import type { WindowSessions } from '../../workspaces/window-sessions';
import type { Attention } from '../attention/attention';
import type { Feature } from '../feature';

/** The terminals that a window shows, by pane id, each with the size that fits in that window. */
const attachmentsOf = perConnection((window) => {
  const attachments = new Map<string, { attachment: Attachment; size: Size }>();
  window.onClose(() => {
    for (const { attachment } of attachments.values()) attachment.detach();
    attachments.clear();
  });
  return attachments;
});

function detach(window: Connection, paneId: string): void {
  attachmentsOf(window).get(paneId)?.attachment.detach();
  attachmentsOf(window).delete(paneId);
}

interface Dependencies {
  sessions: WindowSessions;
  panes: Panes;
  terminals: Terminals;
  firstPaint: FirstPaint;
  attention: Attention;
}

export function start({ panes, terminals, firstPaint, sessions, attention }: Dependencies): Feature {
  /** A terminal has one size. If the window that the user is in shows the terminal, no other window may change it. */
  function sizeInFront(window: Connection, paneId: string): Size | undefined {
    return sessions.front && sessions.isBehind(window) ? attachmentsOf(sessions.front).get(paneId)?.size : undefined;
  }

  function attach(window: Connection, pane_id: string, size: Size): void {
    detach(window, pane_id);
    const { terminalId } = asTerminal(panes.get(pane_id));
    const attachment = terminals.attach(terminalId, sizeInFront(window, pane_id) ?? size, {
      snapshot: (screen) => window.send({ event: 'terminal.snapshot', data: { pane_id, ...screen } }),
      output: (data) => window.send({ event: 'terminal.output', data: { pane_id, data } }),
    });
    attachmentsOf(window).set(pane_id, { attachment, size });
  }

  const handlers: Partial<Handlers> = {
    'window.scheme': ({ scheme }) => terminals.setScheme(scheme),
    'terminal.attach': ({ pane_id, ...size }, window) => {
      attach(window, pane_id, size);
      firstPaint.terminalShown();
    },
    'terminal.detach': ({ pane_id }, window) => detach(window, pane_id),
    'terminal.resize': ({ pane_id, ...size }, window) => {
      const shown = attachmentsOf(window).get(pane_id);
      if (!shown) return;
      // The window has already resized its copy of the terminal, but another window decides the size. So send a
      // snapshot at the terminal's real size.
      if (sizeInFront(window, pane_id)) return attach(window, pane_id, size);
      shown.size = size;
      shown.attachment.resize(size);
    },
    'terminal.ack': ({ pane_id, chars }, window) => attachmentsOf(window).get(pane_id)?.attachment.ack(chars),
    'terminal.input': ({ pane_id, data, binary }, window) => {
      sessions.noteUse(window);
      const pane = asTerminal(panes.get(pane_id));
      if (pane.state.watched && keyNamesIn(data).includes('Enter')) attention.submittedIn(pane);
      pane.write(data, binary);
    },
  };
  return { handlers };
}
