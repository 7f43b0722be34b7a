// `codemux connect`, as far as a desktop window and a browser have it in common.
import { asDetail } from '../../../protocol/text';
import { Link } from './link';
import type { Destination } from './ssh';

/** Resolves once the far app has answered. The link ends with this process, and `report` hears how it fares. */
export async function openLink(destination: Destination, report: (line: string) => void): Promise<Link> {
  const link = new Link(destination);
  process.on('exit', () => link.close());
  // Such as a warning that a host key has changed, or a request to touch a security key.
  if (destination.showsSsh) link.sshSaid.on((line) => report(asDetail(line)));
  await link.open();
  const announce = (problem: string | null) =>
    report(problem === null ? `Connected to ${destination.host}.` : `Reconnecting, since ${problem}`);
  announce(null);
  link.changed.on(announce);
  return link;
}
