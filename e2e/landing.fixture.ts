import path from 'node:path';

/** A task in a new worktree of the repository `main`, in an app that runs. */
export async function newTask(codemux, main, branch = 'fix') {
  const pane = await codemux.workspace(main, { worktree: branch, activate: true });
  const [id] = pane.split(':');
  const { path: folder } = (await codemux.call('workspace.list')).find(({ workspace_id }) => workspace_id === id);
  const get = () => codemux.call('landing.get', { workspace_id: id });
  return {
    ...{ id, pane, folder, get },
    write: (name, text = `${name}\n`) => codemux.write(path.join(folder, name), text),
    git: (...args) => codemux.git(folder, ...args),
    land: (...args) => codemux.run(['land', id, ...args]),
    /** Takes the step that the button names, as a script. */
    async press(label) {
      const { next, shown } = await get();
      if (next?.label !== label) throw new Error(`The next step is ${next?.label}, and not ${label}.`);
      return codemux.call('landing.step', {
        workspace_id: id,
        step: next.step,
        route: next.route,
        shown,
        scripted: true,
      });
    },
  };
}

export function commitIn(codemux, folder, name, text = `${name}\n`) {
  codemux.write(path.join(folder, name), text);
  codemux.git(folder, 'add', name);
  codemux.git(folder, 'commit', '-m', `Write ${name}`);
  return codemux.git(folder, 'rev-parse', 'HEAD');
}

export const addHook = (codemux, gitFolder, name, body) =>
  codemux.write(path.join(gitFolder, 'hooks', name), `#!/bin/sh\n${body}\n`, 0o755);
