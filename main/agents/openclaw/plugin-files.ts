import actions from '../../../hooks/plugins/openclaw/actions.js?raw';
import approvals from '../../../hooks/plugins/openclaw/approvals.js?raw';
import chats from '../../../hooks/plugins/openclaw/chats.js?raw';
import codemux from '../../../hooks/plugins/openclaw/codemux.js?raw';
import command from '../../../hooks/plugins/openclaw/command.js?raw';
import failure from '../../../hooks/plugins/openclaw/failure.js?raw';
import follower from '../../../hooks/plugins/openclaw/follower.js?raw';
import news from '../../../hooks/plugins/openclaw/news.js?raw';
import manifest from '../../../hooks/plugins/openclaw/openclaw.plugin.json?raw';
import outbox from '../../../hooks/plugins/openclaw/outbox.js?raw';
import packageJson from '../../../hooks/plugins/openclaw/package.json?raw';
import plugin from '../../../hooks/plugins/openclaw/plugin.js?raw';
import questions from '../../../hooks/plugins/openclaw/questions.js?raw';
import settings from '../../../hooks/plugins/openclaw/settings.js?raw';
import socket from '../../../hooks/plugins/openclaw/socket.js?raw';
import store from '../../../hooks/plugins/openclaw/store.js?raw';
import tools from '../../../hooks/plugins/openclaw/tools.js?raw';
import watcher from '../../../hooks/plugins/openclaw/watcher.js?raw';
import wording from '../../../hooks/plugins/openclaw/wording.js?raw';

type File = [name: string, text: string];

const DEFAULT_SOCKET = "'~/.codemux/codemux.sock'";

/** The plugin's files. package.json comes first, because it is what makes OpenClaw see a plugin in the folder. */
export function pluginFiles(socketPath: string): [File, ...File[]] {
  const modules = {
    actions,
    chats,
    codemux,
    command,
    failure,
    follower,
    approvals,
    news,
    outbox,
    plugin,
    questions,
    settings: settings.replace(DEFAULT_SOCKET, () => JSON.stringify(socketPath)),
    socket,
    store,
    tools,
    watcher,
    wording,
  };
  return [
    ['package.json', packageJson],
    ['openclaw.plugin.json', manifest],
    ...Object.entries(modules).map(([name, text]): File => [`${name}.js`, text]),
  ];
}
