import path from 'node:path';
import { projectAround } from '../../git/project-folder';
import { homeIn } from '../../system/home';
import { askCommand, hasAskCommand, hookCommand, powerShellCommand } from '../shared/install/command';
import { hookTable } from '../shared/install/edits/hook-table';
import { jsonMcpEntry } from '../shared/install/edits/mcp-entry';
import { allHooksDisabled, peekText, rejectedSyntax } from '../shared/install/peek';
import type { HookLocation, Installer } from '../shared/install/types';
import { compareVersions, type EventHistory, knownEvents } from '../shared/install/version';

/** An unknown event name stops Claude at launch with a warning. Events marked '0' are older than version 2. */
const HISTORY: EventHistory = {
  assumed: '2.1.150',
  knownSince: {
    SessionStart: '0',
    SessionEnd: '0',
    UserPromptSubmit: '0',
    PreToolUse: '0',
    PermissionRequest: '2.0.45',
    PostToolUse: '0',
    PostToolUseFailure: '2.1.150',
    PostToolBatch: '2.1.150',
    Notification: '0',
    Stop: '0',
    StopFailure: '2.1.150',
    Interrupt: '2.1.358',
    PreCompact: '0',
    PostCompact: '2.1.150',
  },
};

// The hooks are not async: payloads have no timestamp or counter, so they stay in order only if Claude waits for each
// hook. The notifier script enforces its own time limit. The `timeout` below, in seconds, covers a notifier that the
// user has edited.
const HANDLER = { type: 'command', command: hookCommand('claude'), timeout: 5 };
const POWERSHELL_HANDLER = { type: 'command', shell: 'powershell', command: powerShellCommand('claude'), timeout: 10 };
/** Claude shows its own dialog while the hook waits, so a long wait costs nothing. */
const ASK_SECONDS = 86_400;
const ASK_HANDLER = { type: 'command', command: askCommand('claude', ASK_SECONDS), timeout: ASK_SECONDS };
const SHELL_KNOWN_SINCE = '2.1.150';

/**
 * Windows may have no Git Bash, so PowerShell is used there. The exceptions are an older Claude, which requires Git
 * Bash, and a project's file, which other systems share.
 */
const usesPowerShell = (project: string | undefined, version: string | null) =>
  process.platform === 'win32' &&
  project === undefined &&
  compareVersions(version ?? HISTORY.assumed, SHELL_KNOWN_SINCE) >= 0;

const settingsIn = (folder: string) => path.join(folder, 'settings.json');
const userFolder = (env: NodeJS.ProcessEnv) => env.CLAUDE_CONFIG_DIR || path.join(homeIn(env), '.claude');

/** Every settings file that applies where Claude runs, highest precedence first. */
function settingsAt({ cwd, env, userFolder }: HookLocation): string[] {
  if (cwd === undefined) return [settingsIn(userFolder)];
  const personal = [projectAround(cwd, homeIn(env)), cwd].map((top) =>
    path.join(top, '.claude', 'settings.local.json'),
  );
  return [...personal, ...[path.join(cwd, '.claude'), userFolder].map(settingsIn)];
}

export const installer: Installer = {
  userFolder,
  aliasedProgram: (env) => path.join(userFolder(env), 'local', 'claude'),
  projectFolder: '.claude',
  installByDefault: 'always',
  needsVersion: true,
  worksOnWindows: true,
  reloads: true,

  edits: ({ folder, project, asks }, version) => [
    hookTable({
      file: settingsIn(folder),
      handler(event) {
        if (asks && event === 'PermissionRequest') return ASK_HANDLER;
        return usesPowerShell(project, version) ? POWERSHELL_HANDLER : HANDLER;
      },
      events: (registered) => knownEvents(HISTORY, version, registered),
    }),
  ],

  answering: { hidesDialog: false, isOn: ({ folder }) => hasAskCommand(peekText(settingsIn(folder))) },

  obstacle: (location) =>
    rejectedSyntax(settingsIn(location.folder), ['comments', 'a trailing comma']) ??
    allHooksDisabled(settingsAt(location)),

  mcpEntry: ({ env }, launch) =>
    jsonMcpEntry(path.join(env.CLAUDE_CONFIG_DIR || homeIn(env), '.claude.json'), launch, { type: 'stdio', ...launch }),
};
