import type { Services } from '../../app/services';
import { Keys } from '../../panes/evidence/keys';
import { asTerminal } from '../../panes/terminal/terminal-pane';
import type { Connection, Handlers } from '../../system/rpc/connection';

function detach({ attachments }: Connection, paneId: string): void {
  attachments.get(paneId)?.detach();
  attachments.delete(paneId);
}

export function terminalHandlers({ panes, terminals, headStart, attention }: Services) {
  return {
    'terminal.attach': ({ pane_id, ...size }, window) => {
      detach(window, pane_id);
      const attachment = terminals.attach(asTerminal(panes.get(pane_id)).terminalId, size, {
        snapshot: (screen) => window.send({ event: 'terminal.snapshot', data: { pane_id, ...screen } }),
        output: (data) => window.send({ event: 'terminal.output', data: { pane_id, data } }),
      });
      window.attachments.set(pane_id, attachment);
      headStart.terminalShown();
    },
    'terminal.detach': ({ pane_id }, window) => detach(window, pane_id),
    'terminal.resize': ({ pane_id, ...size }, window) => window.attachments.get(pane_id)?.resize(size),
    'terminal.ack': ({ pane_id, chars }, window) => window.attachments.get(pane_id)?.ack(chars),
    'terminal.input': ({ pane_id, data, binary }) => {
      const pane = asTerminal(panes.get(pane_id));
      if (pane.state.watched && Keys.in(data).includes('Enter')) attention.submittedIn(pane);
      terminals.write(pane.terminalId, data, binary);
      pane.typed(data);
    },
  } satisfies Partial<Handlers>;
}
