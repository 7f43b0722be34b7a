// The keeper: a detached process that holds the terminals, so that they outlive the app.
import { KeeperServer } from '../keeper-server';
import { PROTOCOL_VERSION } from '../wire';
import { Keeper } from './keeper';

const server: KeeperServer = new KeeperServer('keeper', PROTOCOL_VERSION, () => keeper);
const { paths, files, exitIfUnneeded, scheduleMaintenance } = server;
const keeper = new Keeper(paths.scrollback, files.hookAddress, exitIfUnneeded, scheduleMaintenance);

process.on('exit', () => keeper.hooks.withdraw());
// No terminal starts before hooks can be taken.
server.start(keeper.hooks.listen());
