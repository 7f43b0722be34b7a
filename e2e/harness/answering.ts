import { expect } from './expect';

/** Clicks a button that answers a question. Scrolling counts as a move, after which it takes no click for a moment. */
export async function answerWith(button) {
  await button.scrollIntoViewIfNeeded();
  await button.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  await expect(button).toBeEnabled();
  // Playwright's own waiting would scroll again at each attempt.
  await button.click({ force: true });
}
