// Removes prompts, commands and output from a payload, in a way that still replays to the same status.
import { createHmac, randomBytes } from 'node:crypto';
import type { Manifest } from './manifest';
import type { Payload } from './payload';

const MAX_DEPTH = 5;
const MAX_MEMBERS = 40;
const WORD = /^[\w.:-]{1,80}$/;
const IDS = /(^i|_i|I)[dD]$/;
const LABELS =
  /(^|_)(event_name|tool_name|type|status|source|reason|trigger|mode|outcome|reply|role)$|^(tool|name|stopReason|hookName|timestamp)$/;
/** A tool's input or output. Any field in it may hold the user's text. */
const CONTENT = /^(tool_?(input|args|response|result|calls?)|args|parameters|metadata|data)$/i;

const isContent = (trail: string[]) => trail.slice(0, -1).some((key) => CONTENT.test(key));

/** A secret salt, so that a short text cannot be recovered by guessing. */
const SALT = randomBytes(16);
const digestOf = (text: string) => `#${createHmac('sha256', SALT).update(text).digest('hex').slice(0, 12)}`;

/**
 * Keeps ids, labels and the values that the manifest's rules match. Other texts become hashes, so equal texts stay
 * equal.
 */
export function redact(payload: Payload, { events, own_prompt }: Manifest): Payload {
  const sought = Object.values(events).flatMap((rules) => rules.flatMap(({ when }) => Object.values(when).flat()));

  function text(value: string, trail: string[]): string {
    const key = trail.at(-1) ?? '';
    const isLabel = IDS.test(key) || (LABELS.test(key) && !isContent(trail));
    if (value === '' || sought.includes(value) || (isLabel && WORD.test(value))) return value;
    return own_prompt && value.startsWith(own_prompt) ? own_prompt : digestOf(value);
  }

  function members(value: object, trail: string[]): Payload {
    const kept = Object.entries(value).filter(([key]) => WORD.test(key));
    return Object.fromEntries(kept.slice(0, MAX_MEMBERS).map(([key, member]) => [key, walk(member, [...trail, key])]));
  }

  function walk(value: unknown, trail: string[]): unknown {
    if (typeof value === 'string') return text(value, trail);
    if (typeof value !== 'object' || value === null) return value;
    if (trail.length >= MAX_DEPTH || isContent(trail)) return digestOf(JSON.stringify(value));
    return Array.isArray(value) ? Object.values(members(value, trail)) : members(value, trail);
  }

  return members(payload, []);
}
