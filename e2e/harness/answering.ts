import { expect } from './expect';

/** Clicks a button that answers a question. Such a button ignores clicks for a moment after it has moved or scrolled. */
export async function answerWith(button) {
  await button.scrollIntoViewIfNeeded();
  await button.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  await expect(button).toBeEnabled();
  // Playwright's own waiting would scroll again at each attempt.
  await button.click({ force: true });
}
