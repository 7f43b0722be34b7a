// The last lines of a pane, for a device that is paired only to answer. It sees the agent's own output, and nothing
// else that the terminal has shown.
import { MAX_TAIL_LINES } from '../../../protocol/device';
import { CodemuxError } from '../../../protocol/errors';
import type { Manifests } from '../../agents/manifests';
import type { Pane } from '../../panes/pane';
import { CHROME_LINES, compact } from '../../panes/terminal/compact';

export async function agentTail(pane: Pane, manifests: Manifests): Promise<string> {
  const excerpt = await pane.ability('text').read(MAX_TAIL_LINES + CHROME_LINES, { sinceForeground: true });
  // Under tmux, ssh or a script, the agent's lines cannot be told from those of other programs.
  if (pane.kind === 'terminal' && !manifests.runBy(excerpt.foreground?.argv ?? [])) {
    throw new CodemuxError(
      'refused',
      'this terminal may show more than the agent, so only a device with full control can read it',
    );
  }
  return compact(excerpt, MAX_TAIL_LINES, pane.state.agent).text;
}
