import type { Choice } from './questions';

/** Every permission request offers the choices Allow and Deny. It may offer more, such as `always`. */
export const ALLOW: Choice = { id: 'allow', label: 'Allow' };
export const DENY: Choice = { id: 'deny', label: 'Deny' };

/** Closes a choice or a text question without giving what it asks for. */
export const CANCEL: Choice = { id: 'cancel', label: 'Cancel', secondary: true };
