// What Codemux adds to the start of a task, beyond the steps that the user would take by hand.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from '../e2e/harness';
import { press } from '../e2e/window.fixture';
import { OFTEN, test } from './apps';
import { compare, times } from './measure';

const FILES = 2000;
const SETUP = 'cp README.md installed';
/** It notes when it had its prompt, in Unix milliseconds, and then reports one turn. */
const AGENT = `#!/bin/sh
test -e .env -a -e installed && echo "$(date +%s%3N) $1" >~/prompted
[ -t 0 ] || exit 0
printf '\\033]7501;state=%s:app=wren\\007' working done
read -r line
`;

test('start a task', async ({ codemux, window }) => {
  const origin = codemux.repository('origin');
  for (const index of times(FILES)) codemux.write(`origin/src/${index % 50}/${index}.js`, `export default ${index};\n`);
  codemux.write('origin/.gitignore', '.env\ninstalled\n');
  codemux.write('origin/codemux.json', JSON.stringify({ setup: SETUP }));
  codemux.git(origin, 'add', '.');
  codemux.git(origin, 'commit', '-m', 'Add the source');
  codemux.git(codemux.project, 'clone', origin, '.');
  codemux.write('code/project/.env', 'KEY=1\n');
  const command = codemux.write('bin/wren', AGENT, 0o755);
  const manifest = { engine: 1, agent: 'wren', command, prompt_args: ['{prompt}'] };
  codemux.write('.codemux/manifests/wren.json', JSON.stringify(manifest));
  const page = await window.open();
  await codemux.workspace();
  await codemux.cli('trust');

  const file = path.join(codemux.home, 'prompted');
  async function untilPrompted(prompt, act) {
    codemux.write(file, '');
    const startedAt = Date.now();
    await act();
    await expect.poll(() => readFileSync(file, 'utf8'), OFTEN).toContain(prompt);
    return Number.parseInt(readFileSync(file, 'utf8'), 10) - startedAt;
  }

  await compare(
    {
      work: "Enter in New task to the agent's prompt",
      against: 'the same steps in a shell',
      scale: ' ms more',
      target: 2000,
    },
    async (round) => {
      const prompt = `Task number ${round}`;
      await press(page, 'workspace.new');
      await page.getByRole('textbox', { name: 'Prompt' }).fill(prompt);
      const ms = await untilPrompted(prompt, () => page.keyboard.press('Enter'));
      await codemux.until((await codemux.call('workspace.list'))[0].pane_ids[0], ['review', 'idle']);
      await expect(page.getByRole('dialog')).toBeHidden();
      return ms;
    },
    (round) => {
      const steps = `git worktree add -b hand-${round} ~/hand-${round} && cp .env ~/hand-${round} && cd ~/hand-${round} && ${SETUP} && ~/bin/wren 'By hand' </dev/null`;
      return untilPrompted('By hand', () =>
        promisify(execFile)('sh', ['-c', steps], { cwd: codemux.project, env: codemux.env }),
      );
    },
  );
});
