// The Program Status Protocol (OSC 7501), by which a program tells its terminal what it is doing.

export const PROGRAM_STATUS_OSC = 7501;

const STATES = ['idle', 'working', 'blocked', 'done', 'error', 'clear'] as const;
const KINDS = ['permission', 'question', 'auth'] as const;
/** 4,096 bytes a sequence, less its introducer and terminator. */
const MAX_BODY_BYTES = 4087;
const MAX_KEY_BYTES = 16;
const MAX_APP_BYTES = 32;
const MAX_ID_BYTES = 128;
const MAX_TITLE_BYTES = 192;
const MAX_MESSAGE_BYTES = 2048;
/** The protocol does not limit the number of records, and a program must not be able to fill the keeper's memory. */
const MAX_RECORDS = 256;
const EVICTION_ORDER = ['idle', 'done', 'error', 'working', 'blocked'];
const ID = /^[\w.+-]{1,32}(\/[\w.+-]{1,32}){0,7}$/;
const BASE64 = /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?$/;

export interface StatusRecord {
  /** Empty for the program itself; `a/b` is a child of `a`. */
  id: string;
  state: Exclude<(typeof STATES)[number], 'clear'>;
  kind?: (typeof KINDS)[number];
  app?: string;
  title?: string;
  message?: string;
}

export type Report = StatusRecord | { id: string; state: 'clear' };

/** Null when the text breaks the protocol's rules. */
function decodeText(encoded: string | undefined, maxBytes: number): string | undefined | null {
  if (!encoded) return undefined;
  const bytes = Buffer.from(encoded, 'base64');
  const text = bytes.toString();
  const isUtf8 = Buffer.from(text).equals(bytes);
  return BASE64.test(encoded) && bytes.length <= maxBytes && isUtf8 && !/\p{Cc}/u.test(text) ? text : null;
}

/** Parses the text between `7501;` and the terminator. Returns null for an invalid report. */
export function parseReport(body: string): Report | null {
  if (Buffer.byteLength(body) > MAX_BODY_BYTES) return null;
  const fields = new Map<string, string>();
  for (const pair of body.split(':')) {
    const [, key, value = ''] = pair.trim().match(/^([^=\s]+)\s*=\s*(.*)$/s) ?? [];
    if (key === undefined) continue;
    if (Buffer.byteLength(key) > MAX_KEY_BYTES) return null;
    fields.set(key, value);
  }
  const state = STATES.find((known) => known === fields.get('state'));
  const id = fields.get('id');
  const app = fields.get('app') ?? '';
  const title = decodeText(fields.get('title'), MAX_TITLE_BYTES);
  const message = decodeText(fields.get('msg'), MAX_MESSAGE_BYTES);
  if (!state || title === null || message === null || Buffer.byteLength(app) > MAX_APP_BYTES) return null;
  if (id !== undefined && (id.length > MAX_ID_BYTES || !ID.test(id))) return null;
  if (state === 'clear') return { id: id ?? '', state };
  const kind = state === 'blocked' ? KINDS.find((known) => known === fields.get('kind')) : undefined;
  return { id: id ?? '', state, kind, app: /^[\w.+-]+$/.test(app) ? app : undefined, title, message };
}

/** The index of the record to evict from a full table: the oldest child record in the least urgent state. */
function leastImportant(records: StatusRecord[]): number {
  const oldest = (wanted: string) => records.findIndex(({ id, state }) => id !== '' && state === wanted);
  return EVICTION_ORDER.map(oldest).find((index) => index !== -1) ?? 0;
}

/** A report replaces its record whole; `clear` removes a record and its children. */
export function applyReport(records: StatusRecord[], report: Report): StatusRecord[] {
  if (report.state === 'clear') {
    return report.id ? records.filter(({ id }) => id !== report.id && !id.startsWith(`${report.id}/`)) : [];
  }
  const others = records.filter(({ id }) => id !== report.id);
  if (others.length >= MAX_RECORDS) others.splice(leastImportant(others), 1);
  others.push(report);
  return others;
}
