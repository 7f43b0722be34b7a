import type { AgentDefinition } from '../shared/definition';
import { readMarkedBox } from '../shared/input-box';
import { claudeAdapter } from './adapter';
import { ClaudeRequestReader } from './answering';
import { history } from './history';
import { installer } from './installer';
import { claudeLimits } from './limits';
import manifest from './manifest.json';
import { usage } from './usage';

/** A mention starts only after a space, or after Chinese or Japanese punctuation. */
const MENTION = /(?<=^|[\s。、？！])@(?=\S)/g;

/**
 * Some versions, such as 2.1.150, cut a paste at each line's end and before each absolute path, and attach every piece
 * that is a picture's path.
 */
const PICTURE_PATH_END =
  /\.(?:png|jpe?g|gif|webp)(?=[^\S\n]*(?:$| \/| [a-z]:\\))(?<=(?:^| )(?:\/|[a-z]:\\).{0,4096})/gim;

export const claude: AgentDefinition = {
  position: 1,
  manifest,
  mentions: { terminal: MENTION, chat: MENTION, pastedPictures: PICTURE_PATH_END },
  adapter: claudeAdapter,
  installer,
  answering: () => new ClaudeRequestReader(),
  loadChat: () => import('./chat'),
  readInputBox: readMarkedBox,
  attachesPastedPictures: true,
  footer: { hints: /\? for shortcuts|shift\+tab to cycle|^\s*[⏸⏵]/i },
  limits: claudeLimits,
  usage,
  history,
  skillFolder: 'skills',
  variables: {
    markers: ['CLAUDECODE'],
    notInherited: [
      'CLAUDE_PID',
      'CLAUDE_PROJECT_DIR',
      'CLAUDE_ENV_FILE',
      'CLAUDE_EFFORT',
      'CLAUDE_PLUGIN_ROOT',
      'CLAUDE_PLUGIN_DATA',
      'CLAUDE_AGENT_SDK_VERSION',
      'CLAUDE_CODE_ENTRYPOINT',
      'CLAUDE_CODE_EXECPATH',
      'CLAUDE_CODE_SSE_PORT',
      'CLAUDE_CODE_SESSION_*',
      'CLAUDE_CODE_CHILD_SESSION',
      'CLAUDE_CODE_MESSAGING_*',
    ],
    sentWithHooks: ['CLAUDE_PID', 'CLAUDE_CODE_ENTRYPOINT', 'COPILOT_CLI'],
  },
};
