import { readFileSync } from 'node:fs';
import { needs } from './harness/needs';
import { inOneApp } from './harness/one-app';
import { enter, eventually, expect, pointAt, screenOf, test } from './window.fixture';

inOneApp(() => {
  test('vim edits at a mouse click, and less pages with the wheel', async ({ codemux, page, pane }) => {
    needs('vim');
    needs('less');
    const screen = screenOf(page, pane);
    const file = codemux.write('code/project/note.txt', 'alpha\nbeta\ngamma\n');
    await enter(page, `vim --clean -c 'set mouse=a' note.txt`);
    await expect(screen).toContainText('gamma');
    await page.mouse.click(...(await pointAt(page, pane, 'beta')));
    await page.keyboard.type('i한 ');
    await page.keyboard.press('Escape');
    await enter(page, ':wq');
    await eventually(() => readFileSync(file, 'utf8')).toBe('alpha\n한 beta\ngamma\n');
    await expect(screen).toContainText('$ vim');

    await enter(page, 'seq -f row-%03g 500 | less');
    await expect(screen).toContainText('row-001');
    await page.mouse.wheel(0, 300);
    await expect(screen).not.toContainText('row-001');
    await page.keyboard.press('G');
    await expect(screen).toContainText('row-500');
    await page.keyboard.press('q');
    await expect(screen).toContainText('$ vim');
  });

  test('htop runs inside tmux, through a restart of the window', async ({ page, pane }) => {
    needs('tmux');
    needs('htop');
    const screen = screenOf(page, pane);
    // The server goes with its last client, so a failure leaves nothing behind.
    await enter(page, `tmux -S ~/tmux.sock new 'htop -p $$' \\; set destroy-unattached on`);
    await expect(screen).toContainText('Load average');
    await page.keyboard.press('Control+b');
    await page.keyboard.press('"');
    await expect(screen).toContainText('────────');

    await page.reload();
    await expect(screen).toContainText('Load average');
    await enter(page, 'exit');
    await expect(screen).not.toContainText('────────');
    await page.keyboard.press('F10');
    await expect(screen).toContainText('[exited]');
  });
});
