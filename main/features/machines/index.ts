// The part of `codemux connect` that is the same for a desktop window and a browser.
import { asDetail } from '../../../protocol/text';
import { Link } from './link';
import type { Destination } from './ssh';

/** Resolves once the remote app has answered. The link ends with this process. `report` gets a line at each change. */
export async function openLink(destination: Destination, report: (line: string) => void): Promise<Link> {
  const link = new Link(destination);
  process.on('exit', () => link.close());
  // ssh may warn that a host key has changed, or ask the user to touch a security key.
  if (destination.showsSsh) link.sshStderr.on((line) => report(asDetail(line)));
  await link.open();
  const announce = (problem: string | null) =>
    report(problem === null ? `Connected to ${destination.host}.` : `Reconnecting, since ${problem}`);
  announce(null);
  link.changed.on(announce);
  return link;
}
