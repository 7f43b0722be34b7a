import { expect, test } from 'vitest';
import { Manifests } from '../agents/manifests';
import { resumableFrom } from './resumable';

const claude = new Manifests().find('claude');
const from = (argv, env = {}, session = 'S') =>
  resumableFrom(claude, session, { argv, cwd: '/p', env, loginEnv: { CI: '1' } });

test.each([
  [
    ['claude', '--model', 'x', 'fix the build'],
    ['claude', '--model', 'x'],
  ],
  [
    ['claude', 'fix it', '--model=x', '--verbose'],
    ['claude', '--model=x', '--verbose'],
  ],
  [
    ['claude', '--add-dir', 'a', 'b', '--continue'],
    ['claude', '--add-dir', 'a', 'b'],
  ],
  [['claude', '--resume', 'old', '--', '--model is a word of my prompt'], ['claude']],
  [
    ['claude', '--settings', '{"apiKey":"k"}', '--mcp-config', 'servers.json'],
    ['claude', '--mcp-config', 'servers.json'],
  ],
  [
    ['node', '/opt/bin/claude', '--ide'],
    ['/opt/bin/claude', '--ide'],
  ],
  [[], ['claude']],
])('%j resumes as %j', (argv, repeated) => {
  expect(from(argv).command).toEqual([...repeated, '--resume', 'S']);
});

test('only variables that cannot be secret are kept', () => {
  const env = { FOO: '1', CI: '1', SHLVL: '1', CLAUDE_CONFIG_DIR: '/work', DB_PW: 'hunter2', ANTHROPIC_API_KEY: 'sk' };
  expect(from(['claude'], env).env).toEqual({ FOO: '1', CLAUDE_CONFIG_DIR: '/work' });
});

test('a session id that could pass for an option is not resumed', () => {
  expect(from(['claude'], {}, '--dangerously-skip-permissions')).toBeNull();
});
