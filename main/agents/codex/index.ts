import type { AgentDefinition } from '../shared/definition';
import { codexAdapter } from './adapter';
import { codexRequestReader } from './answering';
import { footer } from './footer';
import { history } from './history';
import { readCodexBox } from './input-box';
import { installer } from './installer';
import { codexLimits } from './limits';
import manifest from './manifest.json';
import { mayBeSkill, withoutQuotedSkills } from './skill-mentions';
import { usage } from './usage';

export const codex: AgentDefinition = {
  position: 2,
  manifest,
  mentions: { escapeInTerminal: (text) => withoutQuotedSkills(text, mayBeSkill) },
  adapter: codexAdapter,
  installer,
  answering: () => codexRequestReader,
  loadChat: () => import('./chat'),
  readInputBox: readCodexBox,
  attachesPastedPictures: true,
  footer,
  usage,
  history,
  limits: codexLimits,
  skillFolder: 'skills',
  mcpSessionKey: 'threadId',
  variables: {
    // Codex skips its daemon whenever this is set (tui/src/daemon_startup.rs), and takes an empty value for "run
    // commands here". `--no-daemon` would miss a typed `codex`, and is an error in older versions or if an alias has it.
    defaults: { CODEX_EXEC_SERVER_URL: '' },
    markers: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID', 'CODEX_SANDBOX'],
    notInherited: ['CODEX_SANDBOX*', 'CODEX_CI', 'CODEX_MANAGED_*'],
    session: 'CODEX_THREAD_ID',
  },
};
