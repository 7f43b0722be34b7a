// Removes "leaks" from an environment: variables that were set by whatever started Codemux, and not by the user.

import path from 'node:path';
import { NOT_INHERITED_VARIABLES } from '../../agents/names';
import { ENDPOINT_VARIABLES } from '../../browser/variables';
import { pathEntries, pathVariable } from '../../terminals/executables';

const names = (...lines: string[]) => new RegExp(`^(${lines.join(' ').replaceAll(' ', '|').replaceAll('*', '.*')})$`);

/**
 * The variables to remove. If users also export a product's variables as settings, that product's variables are listed
 * one by one, since a prefix would remove the user's settings too.
 */
const LEAKS = names(
  // Codemux, and what it runs on or is packaged in.
  'CODEMUX_* ELECTRON_* NODE_CHANNEL_* NODE_UNIQUE_ID CHROME_DESKTOP CHROME_CRASHPAD_PIPE_NAME',
  'ORIGINAL_XDG_CURRENT_DESKTOP APPIMAGE APPDIR ARGV0 OWD',
  // The desktop's launcher.
  'DESKTOP_STARTUP_ID XDG_ACTIVATION_TOKEN GIO_LAUNCHED_* INVOCATION_ID JOURNAL_STREAM',
  '__CFBundleIdentifier XPC_SERVICE_NAME XPC_FLAGS',
  // A parent shell or terminal.
  '_ PWD OLDPWD SHLVL COLUMNS LINES TERM TERMCAP TERM_PROGRAM* TERM_SESSION_ID COLORTERM COLORFGBG WINDOWID',
  'TERMINAL_EMULATOR LC_TERMINAL* ITERM_* KITTY_* GHOSTTY_* WEZTERM_* ALACRITTY_* KONSOLE_* GNOME_TERMINAL_*',
  'VTE_VERSION XTERM_* TILIX_ID TERMINATOR_* WARP_* WT_SESSION WT_PROFILE_ID VSCODE_* ZED_TERM INSIDE_EMACS',
  'NVIM VIM_TERMINAL',
  // A parent multiplexer.
  'TMUX TMUX_PANE STY WINDOW ZELLIJ ZELLIJ_SESSION_NAME ZELLIJ_PANE_ID HERDR_* CMUX_*',
  // A parent agent.
  ...NOT_INHERITED_VARIABLES,
);

/** Variables that count as the user's own, unless the `marker` variable shows that a parent program has set them. */
const LEAKS_UNDER = [
  { marker: 'CODEMUX_PANE_ID', leaks: names('BASH_FUNC_command_not_found_handle%%', ...ENDPOINT_VARIABLES) },
  { marker: 'npm_execpath', leaks: names('npm_* INIT_CWD NODE COLOR') },
  { marker: 'CHROME_DESKTOP', leaks: names('GDK_BACKEND NO_AT_BRIDGE FC_FONTATIONS') },
  { marker: 'VSCODE_GIT_ASKPASS_MAIN', leaks: names('GIT_ASKPASS') },
  { marker: 'KITTY_PID', leaks: names('TERMINFO') },
  { marker: 'GHOSTTY_RESOURCES_DIR', leaks: names('TERMINFO') },
];

function undoNpm(env: Record<string, string>): void {
  // npm puts the `node_modules/.bin` of every folder above the package, and then its own, ahead of the user's PATH.
  const entries = pathEntries(env);
  const last = entries.findLastIndex((entry) => path.basename(entry) === 'node-gyp-bin');
  const isInjected = (entry: string, index: number) =>
    /(node_modules[/\\]\.bin|node-gyp-bin)$/.test(entry) && (last === -1 || index <= last);
  env[pathVariable(env)] = entries.filter((entry, index) => !isInjected(entry, index)).join(path.delimiter);
  // npm sets this default, which would override the editor that git and others choose.
  if (env.EDITOR === 'vi') delete env.EDITOR;
}

function undoChromium(env: Record<string, string>, source: NodeJS.ProcessEnv): void {
  // Electron overwrites the desktop's name to make tray icons work, and saves a missing name as "undefined".
  const desktop = source.ORIGINAL_XDG_CURRENT_DESKTOP;
  if (desktop && desktop !== 'undefined') env.XDG_CURRENT_DESKTOP = desktop;
  if (env.DBUS_SESSION_BUS_ADDRESS === 'disabled:') delete env.DBUS_SESSION_BUS_ADDRESS;
}

/** Removes paths inside this folder from all values, including lists such as `LD_LIBRARY_PATH`. */
function withoutFolder(env: Record<string, string>, folder: string): Record<string, string> {
  const isInside = (entry: string) => entry === folder || entry.startsWith(folder + path.sep);
  const cleaned = Object.entries(env).flatMap(([name, value]) => {
    const entries = value.split(path.delimiter);
    if (!entries.some(isInside)) return [[name, value]];
    const rest = entries.filter((entry) => entry && !isInside(entry));
    return rest.length > 0 ? [[name, rest.join(path.delimiter)]] : [];
  });
  return Object.fromEntries(cleaned);
}

export function withoutLeaks(source: NodeJS.ProcessEnv): Record<string, string> {
  const leaks = [LEAKS, ...LEAKS_UNDER.filter(({ marker }) => source[marker]).map(({ leaks }) => leaks)];
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(source)) {
    if (value !== undefined && !leaks.some((leak) => leak.test(name))) env[name] = value;
  }
  // Keep CODEMUX_HOME, because the `codemux` command in a pane must find the same home.
  if (source.CODEMUX_HOME) env.CODEMUX_HOME = source.CODEMUX_HOME;
  if (source.npm_execpath) undoNpm(env);
  undoChromium(env, source);
  return source.APPIMAGE && source.APPDIR ? withoutFolder(env, source.APPDIR) : env;
}
