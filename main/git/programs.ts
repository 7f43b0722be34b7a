// Decides which of the programs in git's settings may run when Codemux reads a repository by itself.
//
// Git needs a file's filter to tell whether that file has changed. But a folder that came in an archive brings its own
// `.git/config`, and opening it must not run what that names. So a program runs only if the user's own settings name
// it, if it is the standard command of a well-known tool, or if the user has accepted it for this repository.
import { CodemuxError } from '../../protocol/errors';

/** The commands that `git lfs install` and `git-crypt unlock` write into a repository. They run from the PATH. */
const STANDARD_COMMAND =
  /^(git-lfs (filter-process|clean -- %f|smudge -- %f)( --skip)?|git-lfs smudge --skip -- %f|("git-crypt"|git-crypt) (clean|smudge|diff))$/;

/** Git LFS in turn runs the programs of its extensions. */
const NAMES_A_PROGRAM = /^(filter\..*\.(clean|smudge|process)|diff\..*\.textconv|lfs\.extension\..*\.(clean|smudge))$/s;

interface Setting {
  isRepositorys: boolean;
  name: string;
  value: string;
}

export interface Programs {
  /** Git's settings that turn off whatever may not run. */
  settings: string[];
  /** The names of the filters that run, and of those that are turned off. */
  filters: { on: string[]; off: string[] };
  /** Whether diffs may use `textconv`, which cannot be turned off for one driver alone. */
  textconv: boolean;
  /** The settings that wait for the user's consent, each as `name=command`. */
  unaccepted: string[];
}

/** Parses `git config --list --show-scope -z`. */
function parse(listing: string): Setting[] {
  return [...listing.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(([, scope, name = '', value = '']) => ({
    isRepositorys: scope === 'local' || scope === 'worktree',
    name,
    value,
  }));
}

/** The value that git uses for a setting. A name without a value, which git reads as true, gives an empty text. */
export const valueIn = (listing: string, name: string): string | undefined =>
  parse(listing).findLast((setting) => setting.name === name)?.value;

const asText = ({ name, value }: Setting) => `${name}=${value}`;
const subsectionOf = ({ name }: Setting) => name.slice(name.indexOf('.') + 1, name.lastIndexOf('.'));
const subsectionsIn = (section: string, settings: Setting[]) => [
  ...new Set(settings.filter(({ name }) => new RegExp(`^${section}\\..*\\.`, 's').test(name)).map(subsectionOf)),
];

/** Git has no one switch for all filters, or for all hooks that settings define, so each is set by name. */
const setEach = (section: string, names: string[], assignments: string[]) =>
  names.flatMap((name) => {
    if (!name.includes('=')) return assignments.map((assignment) => `${section}.${name}.${assignment}`);
    throw new CodemuxError(
      'refused',
      `git's settings ${section}.${name}.* cannot be turned off; take the = out of their name`,
    );
  });

/** `accepted` has settings as `name=command`. `failed` names filters that are turned off because they do not work. */
export function programsIn(listing: string, accepted: string[], failed: string[] = []): Programs {
  const all = parse(listing);
  const allowed = new Set([...accepted, ...all.filter(({ isRepositorys }) => !isRepositorys).map(asText)]);
  // The last value of a setting is the one that git uses.
  const programs = [...new Map(all.map((setting) => [setting.name, setting])).values()].filter(
    ({ name, value }) => NAMES_A_PROGRAM.test(name) && value !== '',
  );
  const unaccepted = programs.filter((one) => !allowed.has(asText(one)) && !STANDARD_COMMAND.test(one.value));
  const hasExtension = subsectionsIn('lfs', unaccepted).length > 0;
  const filters = subsectionsIn('filter', programs);
  // Any filter could call Git LFS.
  const off = hasExtension ? filters : [...new Set([...subsectionsIn('filter', unaccepted), ...failed])];
  const on = filters.filter((name) => !off.includes(name));
  const converting = subsectionsIn(
    'filter',
    programs.filter(({ name }) => !name.endsWith('.smudge')),
  );
  return {
    settings: [
      ...setEach('hook', subsectionsIn('hook', all), ['enabled=false']),
      ...setEach('filter', off, ['clean=', 'smudge=', 'process=', 'required=false']),
      // When an optional filter fails, git goes on with the unfiltered file, and that would give a wrong count.
      ...setEach(
        'filter',
        on.filter((name) => converting.includes(name)),
        ['required=true'],
      ),
      // This cache is written into the repository.
      ...setEach('diff', subsectionsIn('diff', programs), ['cachetextconv=false']),
    ],
    filters: { on, off },
    textconv: subsectionsIn('diff', unaccepted).length === 0,
    unaccepted: unaccepted.map(asText),
  };
}
