import path from 'node:path';
import * as z from 'zod';
import { homeIn } from '../../system/home';
import { type Adapter, LOG_EVENT } from '../shared/adapter';
import { hasArgument } from '../shared/arguments';
import { isWithin, settingsIn } from '../shared/own-files';
import { textAt, valuesAt } from '../shared/payload';

const BACKGROUNDED = /^Command (?:moved to|is running in) background\W+PID: (\d{1,9})/;

export const geminiAdapter: Adapter<{ hasFailed: boolean }> = {
  initialState: { hasFailed: false },

  read({ event, payload, signals }, { hasFailed }) {
    // Only the log reports a failure. The `AfterAgent` hook that follows looks like a success, so it is dropped.
    if (event === 'AfterAgent' && hasFailed) return { signals: [] };
    const state = { hasFailed: event === `${LOG_EVENT}api_error` || (hasFailed && event !== 'BeforeAgent') };
    // `SessionStart` shows that Gemini accepts prompts: unlike the terminal title, it does not come while the trust
    // dialog is open. In a resumed session, though, it comes before the history has loaded, and text typed until then
    // is lost.
    if (event === 'SessionStart' && payload.source !== 'resume')
      return { signals: [...signals, { type: 'hinted', hint: 'open' }], state };
    const pid = textAt(payload, 'tool_response.returnDisplay')?.match(BACKGROUNDED)?.[1];
    const command = textAt(payload, 'tool_input.command');
    if (!pid || !command) return { signals, state };
    const description = textAt(payload, 'tool_input.description');
    return { signals, state, jobs: [{ id: `job ${pid}`, command, description, pid: Number(pid) }] };
  },

  // Gemini runs that turn without hooks. The answer restarts it with the same arguments, and so repeats the turn.
  promptsBeforeTrust: true,

  asksForTrust({ argv, cwd, env }) {
    const folder = path.join(env.GEMINI_CLI_HOME || homeIn(env), '.gemini');
    const settings = settingsIn(folder, 'settings.json');
    const isOff = valuesAt({ settings }, 'settings.security.folderTrust.enabled').includes(false);
    if (
      isOff ||
      env.GEMINI_CLI_TRUST_WORKSPACE ||
      env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ||
      hasArgument(argv, ['--skip-trust'])
    )
      return false;
    // Gemini asks only about folders with no recorded decision, so a refused folder counts like a trusted one.
    const decided = z.record(z.string(), z.string()).parse(settingsIn(folder, 'trustedFolders.json') ?? {});
    return !Object.entries(decided).some(([outer, rule]) =>
      isWithin(cwd, rule === 'TRUST_PARENT' ? path.dirname(outer) : outer),
    );
  },

  log: {
    hasLastWords: true,
    file: ({ transcript }) => transcript,
    entryOf(line) {
      // The reply is taken from the log, because the hook's copy repeats the last streamed chunk.
      if (line.type === 'gemini') return { type: 'reply', payload: line };
      // Without its status in the title, nothing else shows that an interrupt or a refusal has ended the turn.
      if (line.type === 'info' && line.content === 'Request cancelled.') return { type: 'cancelled', payload: {} };
      const content = line.type === 'error' && textAt(line, 'content')?.match(/^\[(API Error: .*)\]/s)?.[1];
      return content ? { type: 'api_error', payload: { content } } : null;
    },
  },
};
