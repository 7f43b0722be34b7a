// The speed of terminal output, of a key's echo, and of switching workspaces.
import { setTimeout as sleep } from 'node:timers/promises';
import { card, expect, paneIn } from '../e2e/harness';
import { addPanes, BARE, enter, giveBaselineSize, launchWithPlaywright, test, tmuxIn } from './apps';
import { compare, inSeries, median, percentile } from './measure';
import { flood, logLines, outputTimer } from './output';
import { frameMs, watchFor } from './paint';

const ROWS = '.xterm-rows';
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

async function typeLine(page, line) {
  await page.keyboard.insertText(line);
  await page.keyboard.press('Enter');
}

async function openBare(other) {
  const { page } = await launchWithPlaywright(BARE, other);
  await expect(page.locator(ROWS)).toContainText('$');
  return page;
}

/** Opens panes. The first is on screen, and the others have the baseline's size. */
async function openPanes(codemux, page, count) {
  const panes = await addPanes(codemux, count);
  for (const pane_id of panes.slice(1)) await giveBaselineSize(codemux, pane_id);
  await expect(paneIn(page, panes[0]).locator(ROWS)).toContainText('$');
  await expect(paneIn(page, panes[0]).locator('textarea')).toBeFocused();
  return panes;
}

test('32 MB into a hidden pane', async ({ codemux, page, other }) => {
  const [, hidden] = await openPanes(codemux, page, 2);
  const [timeOurs, timeBaseline] = [codemux, other].map((home) => outputTimer(home, flood()));
  const typeInTmux = tmuxIn(other).open();
  await compare(
    { work: '32 MB of coloured output into a hidden pane', against: 'tmux, detached', target: 1 },
    async () => (await timeOurs((line) => enter(codemux, hidden, line))).ms,
    async () => (await timeBaseline(typeInTmux)).ms,
  );
});

test('32 MB into the visible pane', async ({ codemux, page, other }) => {
  await openPanes(codemux, page, 1);
  const untilPainted = (page, timeOutput) => async () => {
    let painted = null;
    const { startedAt } = await timeOutput(async (line, endMarker) => {
      painted = await watchFor(page, ROWS, endMarker);
      await typeLine(page, line);
    });
    return (await painted()).paintedAt - startedAt;
  };
  await compare(
    { work: 'The same into the visible pane, to painted', against: 'the bare window', target: 1.3 },
    untilPainted(page, outputTimer(codemux, flood())),
    untilPainted(await openBare(other), outputTimer(other, flood())),
  );
});

async function echoP95(page, round) {
  let typed = `round${round}-`;
  await page.keyboard.press('Control+u');
  await page.keyboard.insertText(typed);
  const delays = await inSeries(100, async (index) => {
    const key = LETTERS[index % LETTERS.length];
    typed += key;
    const painted = await watchFor(page, ROWS, typed);
    // At a typist's pace, and not in step with the frames.
    await sleep(60 + (index % 17));
    await page.keyboard.press(key);
    const { pressedAt, paintedAt } = await painted();
    return paintedAt - pressedAt;
  });
  return percentile(delays, 0.95);
}

test('key to echo', async ({ codemux, page, other }) => {
  const [, hidden] = await openPanes(codemux, page, 2);
  const file = codemux.write('output', flood());
  const bare = await openBare(other);
  await compare(
    { work: 'Key to echo painted, p95, while a hidden pane floods', against: 'the bare window, at rest', target: 1.5 },
    async (round) => {
      await enter(codemux, hidden, `while cat ${file}; do :; done`);
      await codemux.expectText(hidden, /answered in.*\n?.*$/);
      const p95 = await echoP95(page, round);
      await codemux.call('pane.keys', { target: hidden, keys: ['C-c'] });
      await enter(codemux, hidden, `echo stopped-$((${round}))`);
      await codemux.expectText(hidden, `stopped-${round}`);
      return p95;
    },
    (round) => echoP95(bare, round),
  );
});

test('switching workspaces', async ({ codemux, page }) => {
  const panes = await openPanes(codemux, page, 6);
  const timeOutput = outputTimer(codemux, logLines(10_100));
  const endMarker = {};
  const visit = async (pane) => {
    const painted = await watchFor(page, `[data-pane-id="${pane}"] ${ROWS}`, endMarker[pane] ?? '$');
    await card(page, pane).click();
    const { pressedAt, paintedAt } = await painted();
    // A user stays on a workspace for at least this long.
    await sleep(500);
    return paintedAt - pressedAt;
  };
  for (const pane of panes) {
    await visit(pane);
    await timeOutput((line, words) => {
      endMarker[pane] = words;
      return enter(codemux, pane, line);
    });
  }
  await compare(
    { work: 'Switch to a workspace with full scrollback, to painted', against: 'a frame', scale: ' frames', target: 6 },
    async () => median(await inSeries(panes.length, (index) => visit(panes[index]))),
    () => frameMs(page),
  );
});
