// The delay from a server's `listen` to its port on the card. The server prints nothing, so only a scan can find it.
import { readFileSync } from 'node:fs';
import { card, expect } from '../e2e/harness';
import { addPanes, test } from './apps';
import { compare, inSeries } from './measure';

const SERVER = `const [file, delay] = process.argv.slice(2);
const note = () => require('node:fs').writeFileSync(file, String(Date.now()));
setTimeout(() => require('node:net').createServer().listen(process.env.CODEMUX_PORT, '127.0.0.1', note), delay);
`;

test('listen to port shown', async ({ codemux, page }) => {
  const pane = (await addPanes(codemux, 16)).at(-1);
  const server = `${process.execPath} ${codemux.write('server.cjs', SERVER)}`;
  const file = codemux.write('listened', '');
  const ports = card(page, pane).getByRole('button', { name: /^Open port/ });

  async function toCard(delayMs) {
    await codemux.shell(pane, `${server} ${file} ${delayMs}`);
    await expect.poll(() => ports.count(), { intervals: [10] }).toBe(1);
    const ms = Date.now() - Number(readFileSync(file, 'utf8'));
    await codemux.call('pane.keys', { target: pane, keys: ['C-c'] });
    await expect(ports).toHaveCount(0);
    return ms;
  }
  await compare(
    { work: "A silent server's `listen` to its port on the card, slowest of four", against: 'a second', target: 2 },
    // The delays spread the moment of `listen` over the time between two scans.
    async () => Math.max(...(await inSeries(4, (index) => toCard(index * 375)))),
    () => 1000,
  );
});
