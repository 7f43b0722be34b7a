// Tab, in real shells.
import { expect, test } from './harness';
import { needs } from './harness/needs';

const SHELLS = {
  bash: { args: ['--norc'], setUp: 'eval "$(codemux completions bash)"' },
  zsh: { args: ['-f'], setUp: 'autoload compinit; compinit -uD; eval "$(codemux completions zsh)"' },
  fish: { args: ['--no-config'], setUp: 'set fish_autosuggestion_enabled 0; codemux completions fish | source' },
};
const CASES = [
  ['works', 'workspace'],
  ['pane new --sp', 'pane new --split'],
  ['pane new --split r', 'pane new --split right'],
  ['read --lines 5 w2:', 'read --lines 5 w2:p1'],
  ['send my', String.raw`send my\ \$\(job\)`],
  ['replay not', 'replay notes.jsonl'],
];

for (const [shell, { args, setUp }] of Object.entries(SHELLS)) {
  test(`${shell} completes commands, options, live targets and files`, async ({ codemux }) => {
    needs(shell);
    codemux.write('code/project/notes.jsonl', '');
    await codemux.serve();
    const { pane_id } = await codemux.call('workspace.create', { path: codemux.project, command: [shell, ...args] });
    await codemux.call('workspace.create', { path: codemux.project });
    await codemux.call('pane.rename', { target: 'w2:p1', name: 'my $(job)' });
    const type = (data) => codemux.call('terminal.input', { pane_id, data });
    await codemux.expectText(pane_id, /[$#%>]$/);
    await type(`${setUp}; echo set up | tr a-z A-Z\r`);
    await codemux.expectText(pane_id, 'SET UP');

    for (const [typed, completed] of CASES) {
      await type(`\x15codemux ${typed}\t`);
      await expect.poll(() => codemux.text(pane_id), { intervals: [20] }).toContain(`codemux ${completed}`);
    }
  });
}
