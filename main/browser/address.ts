// Which addresses the browser may be sent to, and what is said of one that does not open.
import { CodemuxError } from '../../protocol/errors';
import { asTitle } from '../../protocol/text';

export const BLANK_PAGE = 'about:blank';
const MAX_ADDRESS_CHARS = 32_768;

/** `localhost:3000` would otherwise be read as an address with the scheme `localhost`. */
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
/** Hosts that seldom have a certificate: IP addresses, names with no dot, and those reserved for local use. */
const LOCAL_HOST = /^[\d.]+$|^[^.]+$|\.(?:localhost|local|test|internal)$/;

function parse(text: string): URL | null {
  try {
    return new URL(text);
  } catch {
    return null;
  }
}

export const isWebAddress = (text: string): boolean => /^https?:$/.test(parse(text)?.protocol ?? '');

function withScheme(text: string): string {
  if (HAS_SCHEME.test(text) || /^[/\\.~]/.test(text)) return text;
  const url = parse(`http://${text}`);
  return url && (url.port || LOCAL_HOST.test(url.hostname)) ? url.href : `https://${text}`;
}

/** The `http` or `https` address that was typed, with or without its scheme. Refuses anything else. */
export function webAddress(typed: string): string {
  if (typed.length > MAX_ADDRESS_CHARS) {
    throw new CodemuxError('limit', `an address may have ${MAX_ADDRESS_CHARS} characters at most`);
  }
  const address = withScheme(typed.replace(/[\t\r\n]/g, '').trim());
  if (isWebAddress(address)) return new URL(address).href;
  throw new CodemuxError('refused', `"${asTitle(typed)}" is not an http or https address, and only those open here`);
}

const ADVICE: Record<string, string> = {
  'net::ERR_CONNECTION_REFUSED': 'check that its server is running',
  'net::ERR_BLOCKED_BY_CLIENT': "it leads to one of Codemux's own servers, which pages may not reach",
};

/** `cause` is the browser's name for the error. */
export function loadFailure(url: string, cause: string): CodemuxError {
  const advice = ADVICE[cause];
  return new CodemuxError('unavailable', `could not open ${asTitle(url)}: ${cause}${advice ? `; ${advice}` : ''}`);
}
