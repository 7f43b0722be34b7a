import '@fontsource-variable/inter';
import '../../ui/tokens.css';
import '../../ui/base.css';
import { createRoot } from 'react-dom/client';
import { chimeOnAlerts } from '../../features/alerts/chime';
import { showBrowserNotifications } from '../../features/alerts/notifications';
import { offerToUndoClosing } from '../../features/closed/reopening';
import { listenForCommands } from '../../features/commands/listen';
import { mirrorIntegrations } from '../../features/integrations/state';
import { connect } from '../../features/machine/connection';
import { syncDrafts } from '../../features/machine/draft-sync';
import { reportPresence } from '../../features/machine/presence';
import { followScheme } from '../../features/machine/scheme';
import { mirrorView } from '../../features/machine/view';
import { followReveals } from '../../features/navigation/navigation';
import { keepActiveListed } from '../../features/sidebar/listing';
import { loadTerminalFont } from '../../features/terminal/appearance';
import { refocusAfterClicks } from '../../features/terminal/registry';
import { App } from './App';

mirrorView();
mirrorIntegrations();
syncDrafts();
followScheme();
reportPresence();
listenForCommands();
refocusAfterClicks();
followReveals();
keepActiveListed();
offerToUndoClosing();
showBrowserNotifications();
chimeOnAlerts();
connect();
void loadTerminalFont();

// A file dropped beside a terminal would otherwise replace the page.
for (const type of ['dragover', 'drop']) window.addEventListener(type, (event) => event.preventDefault());

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
