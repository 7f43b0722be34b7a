// A real chat pane and a real chat keeper in one process, with a clock that the test moves.
import { duplexPair } from 'node:stream';
import { afterEach, beforeEach, vi } from 'vitest';
import { ALLOW, DENY } from '../../../protocol/choices';
import { Manifests } from '../../agents/manifests';
import { Notices } from '../../system/notices';
import { tempFolder } from '../../system/temp.fixture';
import { ChatKeepers } from '../chat-keepers/keepers';
import { Questions } from '../questions/questions';
import { SavedQuestions } from '../questions/saved-questions';
import { TurnFeed } from '../turn-feed';
import { ChatPane } from './chat-pane';
import { ChatKeeper } from './keeper/chat-keeper';
import { runs, startEvents } from './scripted-driver.fixture';

const manifests = new Manifests();
manifests.find('gemini').command = process.execPath;

export const finished = { type: 'turnEnded', outcome: 'finished' };
export const asks = (text = 'Run: ls') => ({
  type: 'requestOpened',
  id: 'r',
  asking: { kind: 'permission', text, choices: [ALLOW, DENY] },
});

export function useFakeClock() {
  beforeEach(() => {
    runs.length = 0;
    startEvents.length = 0;
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  });
  afterEach(() => vi.useRealTimers());
}

/** Lets the app and the keeper exchange all that they have to say. */
export const settled = () => vi.advanceTimersByTimeAsync(0);

/** Emits the events as the latest driver. */
export function emit(...events) {
  for (const event of events) runs.at(-1).context.emit(event);
  return settled();
}

/** Starts an app with one chat. With `keeper`, it finds that keeper running, as after a restart. */
export function open(folder = tempFolder(), running = undefined) {
  const keeper = running ?? new ChatKeeper(() => {});
  const sockets = [];
  function connect() {
    const [socket, keepersEnd] = duplexPair();
    socket.destroySoon = () => {
      socket.end();
      setImmediate(() => keepersEnd.destroy());
    };
    sockets.push({ socket, keepersEnd });
    keeper.accept(keepersEnd);
    return { kind: 'chat-keeper', protocol: 1, build: 'a', pid: 1, socket };
  }
  const chatKeepers = new ChatKeepers(running ? [connect()] : [], { build: () => 'a', start: async () => connect() });
  chatKeepers.setIdleMinutes(60);

  const questions = new Questions(new SavedQuestions(`${folder}/questions.json`, new Notices()));
  const launcher = {
    environmentFor: async () => ({}),
    agentShell: { programFor: async (file) => ({ file, env: {} }) },
  };
  const parts = {
    manifests,
    questions,
    launcher,
    notices: new Notices(),
    savedFolder: folder,
    chatsFolder: folder,
    refuseIfOpenElsewhere() {},
  };
  const pane = new ChatPane(
    { id: 'w1:p1', terminal_id: 't', name: null, kind: 'chat', agent: 'gemini' },
    { id: 'w1', path: folder },
    { ...parts, chatKeepers, turnFeed: new TurnFeed() },
  );
  const restored = pane.restore().then(settled);
  const { chat } = pane;
  return {
    ...{ folder, keeper, pane, chat, questions, restored, emit },
    status: () => pane.state.shown.status,
    sent: () => runs.flatMap(({ prompt }) => prompt.mock.calls.map(([{ text }]) => text)),
    last: () => chat.snapshot().items.at(-1),
    submit(text, images = []) {
      chat.submit({ text, images });
      return Promise.resolve(chat.conversation.agentRun?.ready).then(settled);
    },
    steer(text) {
      chat.submit({ text, images: [] }, { steer: true });
      return settled();
    },
    /** From here on, this app writes no file and sends nothing. What it has sent still arrives. */
    kill() {
      for (const store of [chat.store.file, pane.store, questions.saved.store]) store.keep = () => true;
      chat.transcript.file.append = () => {};
      for (const { socket, keepersEnd } of sockets) {
        socket.write = () => true;
        socket.removeAllListeners('data');
        setImmediate(() => keepersEnd.destroy());
      }
    },
  };
}
