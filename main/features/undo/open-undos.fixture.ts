// The feature as the app starts it, on real snapshots, with a list of turns that the test fills.
import path from 'node:path';
import { Git } from '../../git/git';
import { Snapshots } from '../../git/snapshots';
import { Notices } from '../../system/notices';
import { Histories } from './histories';
import { Undos } from './undos';
import { Writer } from './writer';

export function openUndos({ home, folder, env, turns }, isAgentWorking = () => false) {
  const notices = new Notices();
  const snapshots = new Snapshots(path.join(home, 'snapshots'), new Git(Promise.resolve(env)));
  const histories = new Histories(path.join(home, 'undo'), notices);
  const agentsWorkingIn = () => (isAgentWorking() ? ['w1:p1'] : []);
  const writer = new Writer({ notices, agentsWorkingIn, foldersInUse: () => [folder] });
  const service = { of: () => turns, settledIn: async () => {}, pairOf: async (_id, turn) => turns[turn - 1] };
  const undos = new Undos({ snapshots, turns: service, histories, writer });
  for (const history of histories.all()) writer.recover(history);
  const workspace = { id: 'w1', path: folder };
  return {
    ...{ snapshots, histories, notices },
    undo: (target = {}, confirmed) => undos.undo(workspace, target, confirmed),
    redo: (which = {}) => undos.redo(workspace, which),
  };
}
