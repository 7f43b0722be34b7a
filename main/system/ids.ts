import { randomBytes } from 'node:crypto';

/** A random id that is short enough to type, and so too short to use as a secret. */
export const newId = (prefix = ''): string => prefix + randomBytes(5).toString('hex');
