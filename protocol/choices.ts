import type { Choice } from './questions';

/** Every permission has these two choices. It may have more, such as `always`. */
export const ALLOW: Choice = { id: 'allow', label: 'Allow' };
export const DENY: Choice = { id: 'deny', label: 'Deny' };
