import { describe, expect, test } from 'vitest';
import { definitionOf } from '../../agents/definitions';
import { Manifests } from '../../agents/manifests';
import { UNKNOWN_LAUNCH } from './agent-launch';
import { omissionsOf, resumableFrom, resumableSchema } from './resumable';
import { sortVariables } from './resume-variables';

const manifests = new Manifests();
const PANE = { cwd: '/p', env: { CI: '1', PATH: '/bin', GITHUB_TOKEN: 'ghp_x' } };

function from(argv, { accuracy = 'exact', session = 'S', ...more } = {}) {
  const launch = { commandLine: { argv, accuracy }, cwd: '/p', env: PANE.env, wrappers: [], ...more };
  return resumableFrom(manifests.runBy(argv), session, launch, PANE);
}

/** Words are parted by spaces, and an underscore stands for a space within one. */
const words = (line) => line.split(' ').map((word) => word.replaceAll('_', ' ').replace(/^''$/, ''));

function expectSorted(launched, repeated, omitted, accuracy) {
  const resumable = from(words(launched), { accuracy });
  const { args } = manifests.find(resumable.agent).resume;
  expect(resumable.command.slice(0, -args.length)).toEqual(words(repeated));
  expect(omissionsOf(resumable)).toEqual(omitted);
  expect(JSON.stringify(resumable)).not.toContain('SECRET');
}

test.each([
  'claude --add-dir My_Project other --model=x --verbose',
  "claude --tools ''",
  'claude --bare --disallowedTools Bash(git_push)',
  'codex -s read-only -C sub -a on-request',
  'copilot --plan --disallow-temp-dir --disable-builtin-mcps --deny-tool=shell(git_push)',
  'cursor-agent --sandbox enabled --plan',
  'gemini --admin-policy strict.toml --sandbox --yolo=false',
  'hermes --toolsets web --safe-mode',
  'kilo --pure --agent plan',
  'opencode --pure --agent plan',
  'opencode2 --standalone --auto',
  'pi --no-tools -nbt -xt bash --tools -write --no-approve',
])('%s is repeated whole', (line) => expectSorted(line, line, []));

test.each([
  ['claude --model x SECRET_prompt', 'claude --model x'],
  ['claude --add-dir a b --continue', 'claude --add-dir a b'],
  ['claude --resume old -- --model_is_a_word_of_my_prompt', 'claude'],
  ['node /opt/bin/claude --ide', '/opt/bin/claude --ide'],
  ['codex resume old -s read-only', 'codex -s read-only'],
  ['gemini -e docs SECRET_prompt', 'gemini -e docs'],
  ['gemini --prompt-interactive=SECRET', 'gemini'],
  ['pi -_a_list_of_SECRET_things', 'pi'],
])('%s loses only its prompt and its choice of session', (line, repeated) => expectSorted(line, repeated, []));

test.each([
  [
    'claude --settings {"apiKey":"SECRET"} --mcp-config servers.json',
    'claude --mcp-config servers.json',
    ['--settings'],
  ],
  ['claude --mcp-config a.json {"SECRET":1}', 'claude --mcp-config a.json', ['--mcp-config']],
  ['claude --settings /dev/fd/63', 'claude', ['--settings']],
  ['claude --append-system-prompt SECRET --ide', 'claude --ide', ['--append-system-prompt']],
  ['claude --new-in-next-release=SECRET', 'claude', ['--new-in-next-release']],
  ['codex -c sandbox=SECRET -cSECRET=1', 'codex', ['-c']],
  ['copilot --allow-url https://me:SECRET@example.com', 'copilot', ['--allow-url']],
  ['gemini --yolo false', 'gemini', ['--yolo']],
  ['muse --read-only', 'muse', ['--read-only']],
  ['pi --api-key SECRET --plan', 'pi', ['--api-key', '--plan']],
])('%s names what it cannot repeat', (line, repeated, omitted) => expectSorted(line, repeated, omitted));

describe('where arguments could only be read joined by spaces', () => {
  test.each([
    ['claude --model opus --verbose fix it', 'claude --model opus --verbose', []],
    ['claude --ide --add-dir My Project', 'claude --ide', ['--add-dir']],
    ['claude --settings=My Settings.json', 'claude', ['--settings']],
    ['claude --tools --ide', 'claude --ide', ['--tools']],
    ['claude --setting-sources --ide', 'claude', ['--setting-sources']],
    ['claude explain --dangerously-skip-permissions to me', 'claude', ['--dangerously-skip-permissions']],
  ])('%s', (line, repeated, omitted) => expectSorted(line, repeated, omitted, 'split'));
});

test('variables that cannot be secret are repeated, and the others are named', () => {
  const repeated = { FOO: '1', CLAUDE_CONFIG_DIR: '/work', PATH: '/venv/bin:/bin', VIRTUAL_ENV: '/venv' };
  const perShell = { SHLVL: '2', PWD: '/p', GPG_TTY: '/dev/pts/1', STARSHIP_SESSION_KEY: '77' };
  const env = { CI: '1', ...repeated, ...perShell, DB_PW: 'SECRET' };
  const resumable = from(['claude'], { env });
  expect(resumable.env).toEqual(repeated);
  expect(omissionsOf(resumable)).toEqual(['the variable DB_PW', 'the removal of the variable GITHUB_TOKEN']);
  expect(JSON.stringify(resumable)).not.toContain('SECRET');
});

test("an agent that lacks one of Codemux's defaults has lost nothing, unless the user had set that variable", () => {
  const launch = { commandLine: { argv: ['codex'], accuracy: 'exact' }, cwd: '/p', env: PANE.env, wrappers: [] };
  const omittedWith = (CODEX_EXEC_SERVER_URL) => {
    const pane = { ...PANE, env: { ...PANE.env, CODEX_EXEC_SERVER_URL } };
    return omissionsOf(resumableFrom(manifests.get('codex'), 'S', launch, pane));
  };
  expect(omittedWith('')).toEqual([]);
  expect(omittedWith('none')).toEqual(['the removal of the variable CODEX_EXEC_SERVER_URL']);
});

test('a default that Codemux gave at launch is neither stored nor named', () => {
  const env = { ...PANE.env, ...definitionOf('cline').variables.launchDefaults };
  expect(from(['cline'], { env })).toMatchObject({ env: {}, omitted: [] });
});

test('what could not be read, or was never recorded, is not taken for nothing', () => {
  const kinds = ({ omitted }) => omitted.map(({ kind }) => kind);
  expect(kinds(from(['pi'], { accuracy: 'overwritten' }))).toEqual(['unread_options']);
  expect(kinds(resumableFrom(manifests.find('claude'), 'S', UNKNOWN_LAUNCH, PANE))).toEqual([
    'unread_options',
    'unread_variables',
  ]);
  const ofFirstRelease = { agent: 'pi', session: 'S', command: ['pi', '--session', 'S'], cwd: '/p', env: {} };
  expect(resumableSchema.parse(ofFirstRelease)).toEqual({ ...ofFirstRelease, omitted: [{ kind: 'unrecorded' }] });
});

test('a session id that could pass for an option is not resumed', () => {
  expect(from(['claude'], { session: '--dangerously-skip-permissions' })).toBeNull();
});

test("an agent that started before its pane had Codemux's wrapper variable lacks nothing", () => {
  const paneEnv = { CLINE_BIN_PATH: '/home/.local/share/codemux/codemux-wrapper-cline' };
  expect(sortVariables({}, paneEnv, [])).toEqual({ repeated: {}, changed: [], removed: [] });
});
