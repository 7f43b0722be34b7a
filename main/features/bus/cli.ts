// The bus for the command line. It is a small, separate bundle, because hooks and status bars run it often.

import { definitionOf } from '../../agents/definitions';
import { Manifests } from '../../agents/manifests';
import type { Hook } from '../../agents/shared/adapter';
import { callerOf, isForeignHook, originOf } from '../../panes/origin';
import type { HomePaths } from '../../system/home';
import { type Ancestor, processInfo } from '../../system/processes';
import { BusFolder } from './folder';
import { syncHerdr } from './herdr';
import { recordHook } from './outside-hooks';
import { BusReader } from './reader';
import { type Report, report } from './reports';

/** For a hook that waits while the app is away. This is the smallest bundle that has the agents' adapters. */
export const dialogDuring = (agent: string, hook: Hook, pid: number) =>
  definitionOf(agent)?.adapter?.dialogDuring?.(hook, pid) ?? 'shown';

export function openBus(paths: HomePaths) {
  const folder = new BusFolder(paths);
  const manifests = new Manifests(paths.manifests);
  return {
    reader: new BusReader(folder, manifests),
    report: (reported: Report) => folder.update((records) => report(records, reported, manifests)),
    syncHerdr: () => syncHerdr(folder, process.env, manifests),

    async hook(agent: string, hook: Hook, ancestors: Ancestor[]): Promise<void> {
      const manifest = manifests.find(agent);
      if (!manifest) return;
      const origin = originOf(
        ancestors.map((one) => ({ ...processInfo(one.pid), ...one })),
        manifests,
      );
      const caller = callerOf(origin);
      if (!isForeignHook(origin, manifest))
        await folder.update((records) =>
          recordHook(records, manifest, { ...hook, caller }, manifests, performance.timeOrigin),
        );
    },
  };
}
