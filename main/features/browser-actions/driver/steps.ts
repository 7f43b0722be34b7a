// Carries out one step on a page, with Playwright.
import type { Frame, FrameLocator, Locator, Page } from 'playwright-core';
import { asTitle } from '../../../../protocol/text';
import { orElse, StaleError, unlessClicked, unlessInSeveralFrames } from './failures';
import type { Element, Step } from './messages';

interface Limits {
  timeout: number;
  signal: AbortSignal;
}

/** Other usual names of keys, in lower case. */
const KEY_NAMES: Record<string, string> = {
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter', del: 'Delete' },
  ...{ up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
  ...{ pageup: 'PageUp', pagedown: 'PageDown' },
};

const keyName = (name: string) =>
  name.length < 2 ? name : (KEY_NAMES[name.toLowerCase()] ?? name.replace(/^./, (first) => first.toUpperCase()));

async function press({ keyboard }: Page, chord: string): Promise<void> {
  const keys = chord.split(/(?<=[^+])\+/).map(keyName);
  const held: string[] = [];
  try {
    for (const key of keys) {
      await keyboard.down(key);
      held.unshift(key);
    }
  } finally {
    // Playwright's own `press` leaves the modifiers down when it does not know the last key.
    for (const key of held) await keyboard.up(key);
  }
}

const locatorOf = (page: Page, element: Element): Locator =>
  'ref' in element ? page.getByRef(element.ref) : page.locator(`css=${element.selector}`).filter({ visible: true });

/** A handle's element never comes back, so there is nothing to wait for. A frame that has gone makes `count` throw. */
async function isStale(page: Page, element: Element): Promise<boolean> {
  if (!('ref' in element)) return false;
  return (
    (await locatorOf(page, element)
      .count()
      .catch(() => 0)) === 0
  );
}

async function actOn(page: Page, element: Element, act: (locator: Locator) => Promise<unknown>): Promise<void> {
  if (await isStale(page, element)) throw new StaleError(element.name);
  await act(locatorOf(page, element)).catch(async (error) => {
    throw (await isStale(page, element)) ? new StaleError(element.name) : error;
  });
}

/** Looks in every frame, as a snapshot does. */
function untilText(page: Page, text: string, gone: boolean, limits: Limits): Promise<unknown> {
  const shownIn = (place: Frame | FrameLocator) => place.getByText(text).filter({ visible: true }).first();
  if (!gone) return shownIn(page.frameLocator()).waitFor(limits).catch(unlessInSeveralFrames);
  const untilHidden = (frame: Frame) =>
    shownIn(frame)
      .waitFor({ state: 'hidden', ...limits })
      .catch((error) => frame.isDetached() || Promise.reject(error));
  return Promise.all(page.frames().map(untilHidden));
}

async function wait(page: Page, { element, text, url, gone }: Extract<Step, { type: 'wait' }>, limits: Limits) {
  const state = gone ? 'hidden' : 'visible';
  const until = (locator: Locator) => locator.first().waitFor({ state, ...limits });
  const untilElement = async (one: Element) => {
    if (!gone) await actOn(page, one, until);
    else if (!(await isStale(page, one))) await until(locatorOf(page, one));
  };
  const unmet = (what: string) => `${what} did not ${gone ? 'go' : 'appear'}`;
  await Promise.all([
    element && orElse(untilElement(element), unmet(asTitle(element.name))),
    text && orElse(untilText(page, text, gone, limits), unmet(`the text "${asTitle(text)}"`)),
    url &&
      orElse(
        page.waitForURL(({ href }) => href.includes(url), { waitUntil: 'commit', ...limits }),
        `the address did not come to contain "${asTitle(url)}"`,
      ),
  ]);
}

/** Only a snapshot has a result. The build keeps passwords out of it: see scripts/build-playwright.mjs. */
export async function runStep(page: Page, step: Step, limits: Limits): Promise<string | undefined> {
  if (step.type === 'snapshot') return page.ariaSnapshot({ mode: 'ai', ...limits });
  if (step.type === 'press') await press(page, step.key);
  else if (step.type === 'wait') await wait(page, step, limits);
  else {
    await actOn(page, step.element, (locator) => {
      if (step.type === 'fill') return locator.fill(step.text, limits);
      if (step.type === 'select') return locator.selectOption(step.options, limits);
      return locator.click(limits).catch(unlessClicked);
    });
  }
  return undefined;
}
