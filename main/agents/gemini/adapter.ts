import path from 'node:path';
import * as z from 'zod';
import { homeIn } from '../../system/home';
import { hasArgument } from '../manifests';
import { type Adapter, LOG_EVENT } from '../shared/adapter';
import { isWithin, settingsIn } from '../shared/own-files';
import { textAt, valuesAt } from '../shared/payload';

const BACKGROUNDED = /^Command (?:moved to|is running in) background\W+PID: (\d{1,9})/;

export const geminiAdapter: Adapter = {
  listen() {
    let hasFailed = false;

    return ({ event, payload, signals }) => {
      // Its log has the cause, whereas the hook that follows reads like any other.
      if (event === 'AfterAgent' && hasFailed) return { signals: [] };
      hasFailed = event === `${LOG_EVENT}api_error` || (hasFailed && event !== 'BeforeAgent');
      // Unlike its title, this does not come while the dialog about trusting the folder is up.
      // In a resumed session it comes before the history has loaded, and what is typed until then is lost.
      if (event === 'SessionStart' && payload.source !== 'resume')
        return { signals: [...signals, { type: 'hinted', hint: 'open' }] };
      const pid = textAt(payload, 'tool_response.returnDisplay')?.match(BACKGROUNDED)?.[1];
      const command = textAt(payload, 'tool_input.command');
      if (!pid || !command) return { signals };
      const description = textAt(payload, 'tool_input.description');
      return { signals, jobs: [{ id: `job ${pid}`, command, description, pid: Number(pid) }] };
    };
  },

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
    // A folder that the user has refused is not asked about either.
    const decided = z.record(z.string(), z.string()).parse(settingsIn(folder, 'trustedFolders.json') ?? {});
    return !Object.entries(decided).some(([outer, rule]) =>
      isWithin(cwd, rule === 'TRUST_PARENT' ? path.dirname(outer) : outer),
    );
  },

  log: {
    tellsWords: true,
    file: ({ transcript }) => transcript,
    entryOf(line) {
      // The reply in its hook repeats the last streamed chunk.
      if (line.type === 'gemini') return { type: 'reply', payload: line };
      const content = line.type === 'error' && textAt(line, 'content')?.match(/^\[(API Error: .*)\]/s)?.[1];
      return content ? { type: 'api_error', payload: { content } } : null;
    },
  },
};
