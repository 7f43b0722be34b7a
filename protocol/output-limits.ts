// Keeps the cost of output in step with its length. One process parses every terminal, so a slow one delays them all.

/**
 * The capacity, in characters, of each of the two tables of hyperlinks. That is enough for some 25,000 ordinary links.
 */
const LINK_TABLE_SIZE = 4_000_000;
const LINK_OVERHEAD = 100;

interface Link {
  id?: string;
  uri: string;
}

interface Core {
  _oscLinkService: {
    registerLink(link: Link): number;
    getLinkData(number: number): Link | undefined;
    addLineToLink(): void;
  };
  _inputHandler: {
    _parser: { registerCsiHandler(id: { final: string }, handler: (given: { params: Int32Array }) => boolean): void };
  };
}

interface Size {
  cols: number;
  rows: number;
}

/**
 * xterm follows each link with a marker, and visits every marker whenever a row scrolls or a link is added.
 * These tables need no markers: when the newer one is full, the links of the older one become plain text.
 */
function keepLinksInTables({ _oscLinkService: service }: Core): void {
  const emptyTable = () => ({ links: new Map<number, Link>(), numbers: new Map<string, number>(), size: 0 });
  let [newer, older] = [emptyTable(), emptyTable()];
  let count = 0;
  service.registerLink = (link) => {
    const key = `${link.id ?? ''};${link.uri}`;
    const known = newer.numbers.get(key);
    if (known) return known;
    const number = older.numbers.get(key) ?? ++count;
    if (newer.size > LINK_TABLE_SIZE) [newer, older] = [emptyTable(), newer];
    newer.links.set(number, link);
    newer.numbers.set(key, number);
    newer.size += key.length + LINK_OVERHEAD;
    return number;
  };
  service.getLinkData = (number) => newer.links.get(number) ?? older.links.get(number);
  service.addLineToLink = () => {};
}

/**
 * Caps the repeat count of some escape sequences. xterm repeats an operation as often as its sequence says, which may
 * be two billion times.
 */
function limitRepeatCounts(size: Size, { _inputHandler: { _parser: parser } }: Core): void {
  const limit = (finals: string, most: () => number) => {
    for (const final of finals) {
      parser.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, most());
        // xterm's own handler goes on with the lowered count.
        return false;
      });
    }
  };
  // Scrolling and inserting or deleting rows; tabs; repeating a character.
  limit('ST^LM', () => size.rows);
  limit('IZ', () => size.cols);
  limit('b', () => size.cols * size.rows);
}

export function limitCostOfOutput(terminal: Size): void {
  const core = (terminal as Size & { _core: Core })._core;
  keepLinksInTables(core);
  limitRepeatCounts(terminal, core);
}
