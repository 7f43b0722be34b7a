// The chat keeper: a detached process that runs the chats' drivers and agents, so that they outlive the app.
import { KeeperServer } from '../../../terminals/keeper-server';
import { CHAT_PROTOCOL_VERSION } from '../../chat-keepers/wire';
import { ChatKeeper } from './chat-keeper';

const server: KeeperServer = new KeeperServer('chat-keeper', CHAT_PROTOCOL_VERSION, () => keeper);
const keeper = new ChatKeeper(server.exitIfUnneeded);

server.start();
