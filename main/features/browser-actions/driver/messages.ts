// What the app and a driver's process say to each other.

/** An element: by Playwright's reference from a snapshot, or by a CSS selector. `name` is what the caller called it. */
export type Element = { name: string } & ({ ref: string } | { selector: string });

export type Step =
  | { type: 'snapshot' }
  | { type: 'click'; element: Element }
  | { type: 'fill'; element: Element; text: string }
  | { type: 'select'; element: Element; options: string[] }
  | { type: 'press'; key: string }
  | { type: 'wait'; element?: Element; text?: string; url?: string; gone: boolean };

export interface Failure {
  code: 'not_found' | 'timeout' | 'refused' | 'invalid_request';
  message: string;
}

export type ToDriver =
  { cdp: object } | { id: number; targetId: string; step: Step; timeoutMs: number } | { cancel: number };

export type FromDriver = { cdp: object } | { id: number; snapshot?: string; failure?: Failure };

export const staleHandle = (name: string): Failure => ({
  code: 'not_found',
  message: `${name} is a stale handle: its element is no longer on the page; take a new snapshot`,
});
