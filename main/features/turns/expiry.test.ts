import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createCheckout, moment } from '../../git/snapshots/snapshots.fixture';
import { Notices } from '../../system/notices';
import { diskUsage } from '../../system/trees';
import { Expiry } from './expiry';
import { TurnLogs } from './log';
import { Recorder } from './recorder';
import { Turns } from './turns';

const DAY_MS = 24 * 60 * 60_000;
const FILE_BYTES = 500_000;

/** Four turns, each of which rewrites one file that does not compress. */
async function recordTurns() {
  const checkout = createCheckout();
  const { root, home, snapshots } = checkout;
  const logs = new TurnLogs(path.join(home, 'turns'), new Notices());
  const parts = { logs, snapshots, folderOf: () => root, othersIn: () => [], elsewhere: () => [], exists: () => true };
  const recorder = new Recorder(parts);
  const turns = new Turns({ ...parts, recorder });
  snapshots.keep(() => logs.all().flatMap((log) => log.trees()));
  const pane = { id: 'w1:p1', workspaceId: 'w1', cwd: root };
  const apply = async (change) => {
    recorder.apply(pane, { ...change, at: await moment(), isGuess: false }, false);
    await turns.settled('w1');
  };
  for (const prompt of ['1', '2', '3', '4']) {
    await apply({ type: 'started', agent: 'sparrow', prompt, isAnnounced: true });
    checkout.put('data', randomBytes(FILE_BYTES));
    await apply({ type: 'ended', ending: null });
  }
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());

  return async function cleanUp(days, limits = {}) {
    vi.setSystemTime(Date.now() + days * DAY_MS);
    const expiry = new Expiry(parts, { ms: 14 * DAY_MS, turns: 9, repositoryBytes: 1e9, totalBytes: 1e9, ...limits });
    await expiry.cleanUp();
    expiry.stop();
    for (const { turn } of turns.of('w1'))
      expect(await checkout.changes(await turns.pairOf('w1', turn))).toHaveLength(1);
    await expect(turns.pairOf('w1', 1)).rejects.toThrow('turn 1 of w1 has expired');
    const versions = Math.floor((await diskUsage(path.join(home, 'snapshots'))) / FILE_BYTES);
    return { kept: turns.of('w1').map(({ turn }) => turn), versions };
  };
}

test('turns expire by their number, by the room on disk and by their age, and their objects go with them', async () => {
  const cleanUp = await recordTurns();
  expect(await cleanUp(0, { turns: 3 })).toEqual({ kept: [2, 3, 4], versions: 4 });
  expect(await cleanUp(0.01, { repositoryBytes: 3 * FILE_BYTES })).toEqual({ kept: [4], versions: 2 });
  expect(await cleanUp(15)).toEqual({ kept: [], versions: 1 });
});
