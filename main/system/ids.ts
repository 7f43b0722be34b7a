import { randomBytes } from 'node:crypto';

/** Short enough to type. It names something, and is no secret. */
export const newId = (prefix = ''): string => prefix + randomBytes(5).toString('hex');
