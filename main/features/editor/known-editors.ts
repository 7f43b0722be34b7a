// The editors that Codemux can find by itself, and the arguments that send each one to a line.

interface Place {
  /** Always absolute, so that no editor takes it for an option such as `-c` or a command such as `+!ls`. */
  file: string;
  line: number;
  column: number;
}

export interface KnownEditor {
  /** The names of its program. Only those in `SEARCH_ORDER` are looked for. */
  names: string[];
  inTerminal: boolean;
  opensFolders: boolean;
  /** Options that it always gets. */
  options?: string[];
  argsFor(place: Place): string[];
}

/** A colon in the file's own name would make `file:line:column` ambiguous, so such a file opens at its top. */
const withColons =
  (...options: string[]) =>
  ({ file, line, column }: Place) =>
    file.slice('C:'.length).includes(':') ? [file] : [...options, `${file}:${line}:${column}`];

const vim = ({ file, line, column }: Place) => [`+call cursor(${line},${column})`, file];
const plusLine = ({ file, line }: Place) => [`+${line}`, file];
const plusLineColumn = ({ file, line, column }: Place) => [`+${line}:${column}`, file];
const lineOptions = ({ file, line, column }: Place) => ['--line', `${line}`, '--column', `${column}`, file];

const editors =
  (inTerminal: boolean, opensFolders: boolean) =>
  (names: string, argsFor: KnownEditor['argsFor']): KnownEditor => ({
    names: names.split(' '),
    inTerminal,
    opensFolders,
    argsFor,
  });
const projectWindow = editors(false, true);
const fileWindow = editors(false, false);
const projectTerminal = editors(true, true);
const fileTerminal = editors(true, false);

/** On Windows, Vim would otherwise expand wildcards and backticks in a file's name. */
const LITERAL_NAMES = { options: ['--literal'] };

const VS_CODE = 'code cursor windsurf codium code-insiders code-oss';
const JETBRAINS = 'idea webstorm pycharm goland rustrover clion phpstorm rubymine rider';

const KNOWN_EDITORS: KnownEditor[] = [
  projectWindow(VS_CODE, withColons('--goto')),
  projectWindow('zed zeditor subl sublime_text', withColons()),
  projectWindow(JETBRAINS, lineOptions),
  projectWindow('kate', lineOptions),
  { ...projectWindow('gvim mvim', vim), ...LITERAL_NAMES },
  projectWindow('emacs emacsclient', plusLineColumn),
  fileWindow('gedit gnome-text-editor', plusLineColumn),
  fileWindow('notepad++', ({ file, line, column }) => [`-n${line}`, `-c${column}`, file]),
  fileWindow('notepad', ({ file }) => [file]),
  { ...projectTerminal('nvim vim', vim), ...LITERAL_NAMES },
  projectTerminal('hx helix', plusLine),
  fileTerminal('micro kak', plusLineColumn),
  fileTerminal('nano', ({ file, line, column }) => [`+${line},${column}`, file]),
  fileTerminal('vi pico joe mg ne mcedit', plusLine),
];

export const knownEditor = (name: string): KnownEditor | undefined =>
  KNOWN_EDITORS.find(({ names }) => names.includes(name));

/** These apps do not put their command on the PATH until the user asks them to. */
const MAC_APPS: Record<string, string> = {
  code: 'Visual Studio Code.app/Contents/Resources/app/bin/code',
  cursor: 'Cursor.app/Contents/Resources/app/bin/cursor',
  zed: 'Zed.app/Contents/MacOS/cli',
  subl: 'Sublime Text.app/Contents/SharedSupport/bin/subl',
};

export const macAppOf = (name: string): string | undefined => MAC_APPS[name];

/** Editors that a developer chose to install come before those that a system brings. */
export const SEARCH_ORDER =
  `${VS_CODE} zeditor zed subl ${JETBRAINS} nvim hx kate emacs micro vim gnome-text-editor gedit notepad nano vi`.split(
    ' ',
  );
