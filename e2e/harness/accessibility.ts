// Runs axe in a page. Its Playwright package would send the unminified source twice for each run, and bring back every
// rule that passed, which together cost more than the checks do.
import { readFileSync } from 'node:fs';

const AXE = new URL(import.meta.resolve('axe-core/axe.min.js'));

/** Each rule that the selected elements break, with the HTML of those that break it. */
export async function accessibilityFaults(page, selector = 'html') {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(readFileSync(AXE, 'utf8'));
  return page.evaluate(async (within) => {
    const { violations } = await window.axe.run(within, { resultTypes: ['violations'] });
    return violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
  }, selector);
}
