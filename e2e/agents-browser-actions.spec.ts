// The real Claude Code looks at a web app that it has started, with the commands that the skill teaches.
import { expect } from '@playwright/test';
import { SIGN_UP, WELCOME } from './browser-actions.fixture';
import { Claude, test } from './harness/agents';
import { freePort } from './harness/remote';

const DEV_SERVER = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
createServer(({ url }, response) => {
  response.setHeader('Content-Type', 'text/html');
  response.end(readFileSync(url.startsWith('/welcome') ? 'welcome.html' : 'index.html'));
}).listen(process.argv[2], '127.0.0.1');
`;

/** It keeps the turn open at its end, until the test releases it. */
const tryForm = (port) => `set -e
until codemux browser open 127.0.0.1:${port} 2>/dev/null; do sleep 0.2; done
page=$(codemux browser snapshot)
handle() { echo "$page" | sed -n "s/.*$1.*ref=\\(e[0-9]*\\).*/\\1/p"; }
codemux browser fill "$(handle textbox)" Ada
codemux browser click "$(handle button)"
codemux browser console
bash job.sh
`;

test.use({ host: 'browser' });

const OPENERS = {
  'a terminal': (claude) => claude.start(),
  'a chat': async (claude) => (await claude.chat()).pane,
};

for (const [place, open] of Object.entries(OPENERS)) {
  test(`Claude Code in ${place} tries its dev server's form, and LIVE ends with the turn`, async ({
    codemux,
    install,
    window,
  }) => {
    test.slow();
    const claude = await install(Claude);
    const port = await freePort();
    const files = { 'dev.mjs': DEV_SERVER, 'index.html': SIGN_UP, 'welcome.html': WELCOME, 'try.sh': tryForm(port) };
    for (const [name, content] of Object.entries(files)) codemux.write(claude.inProject(name), content);
    claude.writeJson('.claude/settings.json', { permissions: { allow: ['Bash'] } });
    const page = await window.open();
    const pane = await open(claude);
    await codemux.call('pane.focus', { target: pane });
    const shown = page.locator(`[data-pane-id="${pane}"]`);
    const status = () => codemux.json('browser', 'status');

    const calls = [
      ['Bash', { command: `node dev.mjs ${port}`, description: 'Dev server', run_in_background: true }],
      ['Bash', { command: 'bash try.sh', description: 'Try the form' }],
    ];
    await claude.send(pane, `mock:tools ${JSON.stringify(calls)}`);
    const url = `http://127.0.0.1:${port}/welcome?name=Ada&plan=free`;
    await expect.poll(status, { timeout: 90_000 }).toEqual({ open: true, url, live: true, detached: true });
    await claude.jobPid();
    expect(await codemux.call('pane.list')).toMatchObject([{ pane_id: pane, status: 'working' }]);
    await expect(shown.getByTestId('live-chip')).toContainText(`LIVE 127.0.0.1:${port}/welcome`);

    claude.releaseJob();
    await expect(shown).toHaveAttribute('data-status', 'monitoring');
    await expect(page.getByTestId('live-chip')).toHaveCount(0);
    expect(await status()).toEqual({ open: true, url, live: false, detached: true });
    expect(JSON.stringify(claude.model.requests)).toMatch(/\[info\] joined as Ada.*\[error\] Uncaught TypeError/);
  });
}
