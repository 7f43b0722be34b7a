// Streams terminals to the windows that show them, and takes their input.

import { keyNamesIn } from '../../panes/evidence/keys';
import { asTerminal } from '../../panes/kinds';
import type { Panes } from '../../panes/panes';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { Attachment, Terminals } from '../../terminals/types';
import type { HeadStart } from '../../workspaces/head-start';
import type { Attention } from '../attention/attention';
import type { Feature } from '../feature';

/** The terminals that a window shows, by pane id. */
const attachmentsOf = perConnection((window) => {
  const attachments = new Map<string, Attachment>();
  window.onClose(() => {
    for (const attachment of attachments.values()) attachment.detach();
    attachments.clear();
  });
  return attachments;
});

function detach(window: Connection, paneId: string): void {
  attachmentsOf(window).get(paneId)?.detach();
  attachmentsOf(window).delete(paneId);
}

interface Dependencies {
  panes: Panes;
  terminals: Terminals;
  headStart: HeadStart;
  attention: Attention;
}

export function start({ panes, terminals, headStart, attention }: Dependencies): Feature {
  const handlers: Partial<Handlers> = {
    'window.scheme': ({ scheme }) => terminals.setScheme(scheme),
    'terminal.attach': ({ pane_id, ...size }, window) => {
      detach(window, pane_id);
      const attachment = terminals.attach(asTerminal(panes.get(pane_id)).terminalId, size, {
        snapshot: (screen) => window.send({ event: 'terminal.snapshot', data: { pane_id, ...screen } }),
        output: (data) => window.send({ event: 'terminal.output', data: { pane_id, data } }),
      });
      attachmentsOf(window).set(pane_id, attachment);
      headStart.terminalShown();
    },
    'terminal.detach': ({ pane_id }, window) => detach(window, pane_id),
    'terminal.resize': ({ pane_id, ...size }, window) => attachmentsOf(window).get(pane_id)?.resize(size),
    'terminal.ack': ({ pane_id, chars }, window) => attachmentsOf(window).get(pane_id)?.ack(chars),
    'terminal.input': ({ pane_id, data, binary }) => {
      const pane = asTerminal(panes.get(pane_id));
      if (pane.state.watched && keyNamesIn(data).includes('Enter')) attention.submittedIn(pane);
      pane.write(data, binary);
    },
  };
  return { handlers };
}
