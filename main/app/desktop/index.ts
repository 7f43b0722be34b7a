// The desktop app: a window on a core of its own, or on another machine's.
import { app } from 'electron';
import { CONNECT_ARGUMENT } from '../../features/machines/launch';
import { destinationSchema } from '../../features/machines/ssh';
import { codemuxHome, homePaths } from '../../system/home';
import { startConnected } from './connected';
import { startLocal } from './local';

const paths = homePaths(codemuxHome());
const destination = process.argv.find((word) => word.startsWith(CONNECT_ARGUMENT))?.slice(CONNECT_ARGUMENT.length);

// Chromium's spell checker would download dictionaries.
app.on('session-created', (session) => session.setSpellCheckerLanguages([]));

if (destination) startConnected(destinationSchema.parse(JSON.parse(destination)), paths, __dirname);
else startLocal(paths, __dirname);
