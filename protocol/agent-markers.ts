/**
 * The variables that agents set for the commands that they run, and that nobody else sets. A command that has one may
 * not approve for the user, and a pane never inherits one.
 */
export const AGENT_MARKERS = [
  'AI_AGENT',
  'CLAUDECODE',
  'CODEX_THREAD_ID',
  'CODEX_SESSION_ID',
  'CODEX_SANDBOX',
  'COPILOT_CLI',
  'COPILOT_AGENT_SESSION_ID',
  'CURSOR_AGENT',
  'GEMINI_CLI',
  'HERMES_SESSION_ID',
  'HERMES_SESSION_KEY',
  'KILO',
  'KILO_PID',
  'MUSE_SESSION_ID',
  'MUSE_THREAD_ID',
  'OPENCLAW_SHELL',
  'OPENCODE',
  'OPENCODE_PID',
  'PI_CODING_AGENT',
];
