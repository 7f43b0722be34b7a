import '@fontsource-variable/inter';
import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { chimeOnAlerts } from './alerts/chime';
import { showBrowserNotifications } from './alerts/notifications';
import { offerToUndoClosing } from './closed/reopening';
import { listenForCommands } from './commands/listen';
import { followReveals } from './commands/navigation';
import { connect } from './core/connection';
import { syncDrafts } from './core/draft-sync';
import { reportPresence } from './core/presence';
import { mirrorView } from './core/view';
import { mirrorIntegrations } from './integrations/state';
import { keepActiveListed } from './sidebar/listing';
import { loadTerminalFont } from './terminal/appearance';
import { refocusAfterClicks } from './terminal/registry';
import { followScheme } from './ui/scheme';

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
