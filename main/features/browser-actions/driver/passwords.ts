// Playwright's snapshot has the text of password fields. The user may have typed it, and a snapshot goes to a model.
import type { Page } from 'playwright-core';

/** A text field and its states, then its text: on the same line, or below properties such as its placeholder. */
const FILLED_FIELD =
  /^( *- '?textbox(?: "(?:[^"\\\n]|\\.)*")?((?: \[[^\]\n]*\])*)'?:(?:(?:\n *- \/.*)+\n *- text:)?) .+$/gm;

/** A field that has no reference, or has gone since the snapshot, cannot be checked, and so counts as secret. */
async function isPlain(page: Page, states = ''): Promise<boolean> {
  const ref = /\[ref=(\w+)\]/.exec(states)?.[1];
  if (!ref) return false;
  const plain = page.getByRef(ref).and(page.locator('css=:not([type=password i])'));
  return (await plain.count().catch(() => 0)) > 0;
}

export async function withoutPasswords(page: Page, snapshot: string): Promise<string> {
  const plain = await Promise.all([...snapshot.matchAll(FILLED_FIELD)].map(([, , states]) => isPlain(page, states)));
  return snapshot.replace(FILLED_FIELD, (whole, field: string) => (plain.shift() ? whole : `${field} (hidden)`));
}
