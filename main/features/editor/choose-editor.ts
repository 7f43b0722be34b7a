// Decides which editor opens a file: the one in the settings, then $VISUAL, then $EDITOR, then one that is installed.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import { findExecutable } from '../../panes/environment';
import { expandTilde } from '../../system/home';
import { type KnownEditor, knownEditor, macAppOf, SEARCH_ORDER } from './known-editors';

type Environment = Record<string, string>;

export interface Editor extends Omit<KnownEditor, 'names' | 'options'> {
  /** The program's absolute path, and the options that the user gave it. */
  command: [string, ...string[]];
}

/** These programs open a file with its default application, which runs a script or a `.desktop` file. */
const OPENERS = /^(xdg-open|open|gio|gnome-open|kde-open\d*|exo-open|mimeopen|wslview|explorer|start|cmd)$/;
/** With one of these options, the `open` of macOS uses an editor whatever the type is. */
const NAMES_AN_APP = /^-[A-Za-z]*[abet]$/;
/** In $EDITOR, these keep the command running until the file is closed, which nothing here waits for. */
const WAITS = ['--wait', '-w'];
const EMACS_IN_TERMINAL = ['-nw', '--no-window-system', '-t', '--tty'];

const nameOf = (program: string) =>
  path
    .basename(program)
    .toLowerCase()
    .replace(/(64)?\.(exe|cmd|bat|sh|basic|nox|gtk3)$/, '');

/** Splits at spaces outside quotes. A backslash is an ordinary character, since Windows paths have them. */
const wordsOf = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

function findProgram(name: string, env: Environment): string | null {
  const app = process.platform === 'darwin' && macAppOf(name);
  const places = [name, ...(app ? [`/Applications/${app}`, `~/Applications/${app}`] : [])];
  return places.map((place) => findExecutable(expandTilde(place), env)).find(Boolean) ?? null;
}

/** The editor that a command line starts, or an error message. `inTerminal` is the default for an unknown editor. */
function editorFrom(line: string, env: Environment, inTerminal: boolean): Editor | string {
  const [name = line, ...options] = findProgram(line, env) ? [line] : wordsOf(line);
  const program = findProgram(name, env);
  if (!program) return `${name} is not an executable on your PATH`;
  if (OPENERS.test(nameOf(name)) && !(process.platform === 'darwin' && options.some((one) => NAMES_AN_APP.test(one)))) {
    return `${name} is not an editor, and might run the file`;
  }
  // Debian's `editor` is a link to the real one.
  const known = knownEditor(nameOf(name)) ?? knownEditor(nameOf(realpathSync(program)));
  if (!known) return { command: [program, ...options], inTerminal, opensFolders: true, argsFor: ({ file }) => [file] };
  options.push(...(known.options ?? []));
  if (known.inTerminal || options.some((option) => EMACS_IN_TERMINAL.includes(option))) {
    return { ...known, inTerminal: true, command: [program, ...options] };
  }
  return { ...known, command: [program, ...options.filter((option) => !WAITS.includes(option))] };
}

interface Occasion {
  isFolder: boolean;
  /** The user is at another machine, and would not see a window that opens here. */
  isRemote: boolean;
  /** This machine has a desktop. Without one, an editor with a window is used only if the user has named it. */
  hasScreen: boolean;
}

/** Skips an editor that cannot be used here, such as a graphical editor for a remote user, and tries the next one. */
export function chooseEditor(setting: string, env: Environment, { isFolder, isRemote, hasScreen }: Occasion): Editor {
  const named = setting ? editorFrom(setting, env, isRemote || !hasScreen) : null;
  if (typeof named === 'string') throw new CodemuxError('not_found', `${named}; change the editor in Settings`);
  const suits = (editor: Editor | string | null): editor is Editor =>
    typeof editor === 'object' && !!editor && (editor.inTerminal || !isRemote) && (editor.opensFolders || !isFolder);

  const chosen = [named, ...[env.VISUAL, env.EDITOR].map((line) => (line ? editorFrom(line, env, true) : null))];
  const installed = () => SEARCH_ORDER.map((name) => editorFrom(name, env, true));
  const editor =
    chosen.find(suits) ??
    installed()
      .filter(suits)
      .find(({ inTerminal }) => inTerminal || hasScreen);
  if (editor) return editor;
  const kind = isFolder ? 'editor that opens folders' : 'editor';
  throw new CodemuxError(
    'not_found',
    isRemote
      ? `no terminal ${kind} was found on the machine that has the files; install one there, such as vim`
      : `no ${kind} was found; install one such as VS Code or vim, or name yours in Settings`,
  );
}
