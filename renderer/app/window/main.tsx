import '@fontsource-variable/inter';
import '../../ui/tokens.css';
import '../../ui/base.css';
import { createRoot } from 'react-dom/client';
import { chimeOnAlerts } from '../../features/alerts/chime';
import { showBrowserNotifications } from '../../features/alerts/notifications';
import { offerToUndoClosing } from '../../features/closed/reopening';
import { listenForCommands } from '../../features/commands/listen';
import { registerCommands } from '../../features/commands/registry';
import { mirrorIntegrations } from '../../features/integrations/state';
import { Connection } from '../../features/machine/connection';
import { MachineContext } from '../../features/machine/context';
import { draftsOf } from '../../features/machine/draft-sync';
import { keepSelection } from '../../features/machine/keep-selection';
import { Machine, PRIMARY_MACHINE } from '../../features/machine/machine';
import { reportPresence } from '../../features/machine/presence';
import { followScheme, reportScheme } from '../../features/machine/scheme';
import { closePageOnActivation } from '../../features/navigation/navigation';
import { refocusAfterClicks } from '../../features/navigation/visible-panes';
import { keepProjectFilter } from '../../features/sidebar/project-filter';
import { loadTerminalFont } from '../../features/terminal/appearance';
import { DraftsContext } from '../../ui/drafts';
import { BRIDGE } from '../../ui/platform';
import { App } from './App';
import { ALL_COMMANDS } from './commands';

/** Starts everything that the window does for each of its machines. */
function start(machine: Machine): void {
  mirrorIntegrations(machine);
  reportScheme(machine);
  reportPresence(machine);
  keepSelection(machine);
  closePageOnActivation(machine);
  keepProjectFilter(machine);
  offerToUndoClosing(machine);
  showBrowserNotifications(machine);
  chimeOnAlerts(machine);
  machine.connection.open();
}

const primary = new Machine(PRIMARY_MACHINE, new Connection(BRIDGE));
const drafts = draftsOf(primary);
followScheme(primary);
registerCommands(ALL_COMMANDS);
listenForCommands(primary);
refocusAfterClicks();
start(primary);
void loadTerminalFont();

// A file dropped beside a terminal would otherwise replace the page.
for (const type of ['dragover', 'drop']) window.addEventListener(type, (event) => event.preventDefault());

createRoot(document.getElementById('root') as HTMLElement).render(
  <MachineContext value={primary}>
    <DraftsContext value={drafts}>
      <App />
    </DraftsContext>
  </MachineContext>,
);
