// `last-task.json`: what the user chose for the last task, with which the next one is filled in.
import * as z from 'zod';
import { agentChoiceSchema, type TaskDefaults } from '../../../protocol/tasks';
import type { Launcher } from '../../panes/launcher';
import { isFolder } from '../../system/files';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { isInside } from '../../workspaces/folders';
import type { LayoutStore } from '../../workspaces/layout-store';

const VERSION = 1;
const schema = z.object({
  path: z.string(),
  agents: z.array(agentChoiceSchema),
  chat: z.boolean(),
  in_place: z.boolean(),
  run: z.boolean(),
});
type Choices = z.infer<typeof schema>;
type Remembered = Omit<Choices, 'in_place' | 'run'> & Partial<Choices>;

export class LastChoices {
  private readonly store: Store<Choices>;
  private last: Choices | null;

  constructor(
    file: string,
    private readonly parts: { notices: Notices; launcher: Launcher; layout: LayoutStore },
  ) {
    this.store = new Store(file, VERSION, schema, parts.notices);
    this.last = this.store.loadIfReadable();
  }

  /** A choice that is left out stays as it was. */
  remember({ in_place = this.last?.in_place ?? false, run = this.last?.run ?? true, ...others }: Remembered): void {
    this.last = { ...others, in_place, run };
    this.store.keep(this.last);
  }

  /** Leaves out a folder that is gone, and an agent that is not installed any more or cannot run a task that way. */
  async defaults(chat = this.last?.chat ?? false): Promise<TaskDefaults> {
    const { path, agents = [], in_place = false, run = true } = this.last ?? {};
    const usable = (await this.parts.launcher.agents())
      .filter((agent) => agent.installed && (chat ? agent.chat : agent.first_prompt))
      .map(({ kind }) => kind);
    const kept = agents.filter(({ agent }) => usable.includes(agent));
    const project = this.parts.layout.current.recent_folders.find(isFolder) ?? null;
    // The user may have opened another project since. The recent folders do not tell which subfolder was chosen.
    const isInProject = path && project && isFolder(path) && isInside(path, project);
    return {
      path: isInProject ? path : project,
      agents: kept.length > 0 ? kept : usable.slice(0, 1).map((agent) => ({ agent })),
      ...{ chat, in_place, run },
    };
  }
}
