import { asTitle } from '../../../protocol/text';

const MAX_NAMED = 3;

/** `a.ts, b.ts, c.ts and 4 more`. */
export function listed(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).map(asTitle).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
