// What the specs of the sidebar, the palette, the overview and alerts share.
import { accessibilityFaults } from './harness/accessibility';
import { eventually, expect } from './window.fixture';

export * from './window.fixture';

const itemOf = (testId) => (page, id) => page.locator(`[data-testid="${testId}"][data-workspace-id="${id}"]`);
export const parkedRow = itemOf('parked-row');
export const railTile = itemOf('rail-tile');

export const cardOrder = (page) =>
  page.getByTestId('card').evaluateAll((cards) => cards.map((card) => card.dataset.workspaceId));

/** Playwright holds every page in focus, so a window's own blur has to be acted out. */
export const setFocus = (page, focused) =>
  page.evaluate((value) => {
    document.hasFocus = () => value;
    dispatchEvent(new Event(value ? 'focus' : 'blur'));
  }, focused);

/** A workspace whose program reports what it is told to. It starts far sooner than a puppet, but sends no hooks. */
export async function reporter(codemux, options = {}) {
  const made = await codemux.call('workspace.create', {
    path: codemux.project,
    command: ['sh', '-c', 'stty raw -echo; echo ready; exec cat'],
    ...options,
  });
  const { workspace_id: id, pane_id: pane } = made;
  await eventually(async () => (await codemux.call('pane.text', { target: pane, lines: 5 })).text).toContain('ready');
  const say = (state, message = '', app = 'claude-code') => {
    const data = `\x1b]7501;state=${state}:app=${app}:msg=${Buffer.from(message).toString('base64')}\x07`;
    return codemux.call('terminal.input', { pane_id: pane, data });
  };
  const until = (status) => codemux.call('status.wait', { target: pane, until: [status], timeout_ms: 15_000 });

  /** Only the agent `hasty` falls silent soon enough for `unknown`. */
  async function become(status, words = '') {
    if (status === 'monitoring') await codemux.call('monitor.start', { target: pane, reason: words });
    else if (status === 'unknown') await say('working', words, 'hasty');
    else await say({ permission: 'blocked', review: 'done' }[status] ?? status, words);
    await until(status);
  }
  return { id, pane, become };
}

/** To be called before the app starts. */
export const addHastyAgent = (codemux) =>
  codemux.write('.codemux/manifests/hasty.json', '{"engine": 1, "agent": "hasty", "working_ttl": 1}');

/** Runs axe in both themes. */
export async function expectAccessible(page, selector = 'html') {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-scheme', colorScheme);
    expect.soft(await accessibilityFaults(page, selector), `in the ${colorScheme} theme`).toEqual([]);
  }
}

/** Rests the pointer on a card, a row or a tile, and gives its hover card. */
export async function hoverCardOf(page, item) {
  await page.getByRole('main').hover();
  await expect(page.getByTestId('hover-card')).toHaveCount(0);
  await item.hover();
  return page.getByTestId('hover-card');
}

/** The statuses whose dots, within `scope`, look different a moment later. */
export const movingDots = (scope) =>
  scope.evaluate(async (element) => {
    const dots = [...element.querySelectorAll('[data-testid="status-dot"]')];
    const looks = () => dots.map((dot) => getComputedStyle(dot)).map(({ transform, opacity }) => transform + opacity);
    const first = looks();
    const moved = new Set();
    // Several looks to a beat: a pulse looks the same on its way down and up, so rarer ones can miss it.
    for (let look = 0; look < 11; look++) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      for (const [index, now] of looks().entries()) if (now !== first[index]) moved.add(dots[index].dataset.status);
    }
    return [...moved].sort();
  });
