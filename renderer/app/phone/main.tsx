// The phone's page. It uses the system's fonts, and shares only stateless parts with the window.
import '../../ui/tokens.css';
import '../../ui/base.css';
import './phone.css';
import { createRoot } from 'react-dom/client';
import { DraftsContext } from '../../ui/drafts';
import { keepConnected } from './connection';
import { draftsInBrowser } from './draft-storage';
import { Phone } from './Phone';

const dark = matchMedia('(prefers-color-scheme: dark)');
const paint = () => document.documentElement.setAttribute('data-scheme', dark.matches ? 'dark' : 'light');
dark.addEventListener('change', paint);
paint();

const drafts = draftsInBrowser();
keepConnected().then(() =>
  createRoot(document.getElementById('root') as HTMLElement).render(
    <DraftsContext value={drafts}>
      <Phone />
    </DraftsContext>,
  ),
);
