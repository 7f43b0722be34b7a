// What a snapshot of a large repository costs, and whether a hook waits for one.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { puppet } from '../e2e/harness/puppet';
import { Git } from '../main/git/git';
import { Snapshots } from '../main/git/snapshots';
import { test } from './apps';
import { compare, elapsedMs, inSeries, median, times } from './measure';

const FOLDERS = 5000;
const FILES_EACH = 10;
const SAMPLES = 7;

const sourceOf = (name) => `export const name = '${name}';\n`.repeat(20);

test('a snapshot of 50,000 files', async ({ codemux }) => {
  const root = codemux.repository('code/project');
  for (const folder of times(FOLDERS, (index) => path.join(root, `p${index % 50}/d${index}`))) {
    mkdirSync(folder, { recursive: true });
    for (const file of times(FILES_EACH, (index) => path.join(folder, `${index}.ts`)))
      writeFileSync(file, sourceOf(file));
  }
  codemux.write(path.join(root, '.gitattributes'), '* text=auto\n');
  // Git reads every file that is as new as its index, which would slow the baseline.
  await sleep(1100);
  codemux.git(root, 'add', '.');
  codemux.git(root, '-c', 'gc.auto=0', 'commit', '--quiet', '-m', 'Add the source');
  codemux.git(root, 'repack', '-adq', '--window=0');

  let edits = 0;
  const edit = () => {
    for (const name of ['p0/d0/0.ts', 'p1/d1/1.ts', 'new.ts']) writeFileSync(path.join(root, name), sourceOf(++edits));
  };
  const afterEdits = (act) => async () =>
    median(
      await inSeries(SAMPLES, () => {
        edit();
        return elapsedMs(act);
      }),
    );

  const git = new Git(Promise.resolve(codemux.env));
  const snapshots = new Snapshots(path.join(codemux.root, 'own/snapshots'), git);
  console.log(`    the first snapshot: ${Math.round(await elapsedMs(() => snapshots.take(root)))} ms`);
  await compare(
    { work: 'A snapshot of 50,000 files, three of them edited', against: '`git status`', target: 2 },
    afterEdits(() => snapshots.take(root)),
    afterEdits(() => git.run(root, ['status'])),
  );

  await codemux.serve();
  const hookIn = async (folder) => {
    const agent = await puppet(codemux, await codemux.workspace(folder));
    const settled = () => codemux.call('turns.list', { workspace_id: agent.pane.split(':')[0] });
    await agent.finish();
    return async () => {
      const samples = await inSeries(SAMPLES, async (index) => {
        await settled();
        edit();
        // The second hook comes while the first one's snapshot is taken.
        return elapsedMs(() => agent.prompt(`Prompt ${++edits}`).then(() => agent.hook('Stop', { index })));
      });
      await settled();
      return median(samples) / 2;
    };
  };
  await compare(
    {
      work: "A turn's hooks in those 50,000 files, each",
      against: 'outside a repository',
      scale: ' ms more',
      target: 20,
    },
    await hookIn(root),
    await hookIn(codemux.folder('code/plain')),
  );
});
