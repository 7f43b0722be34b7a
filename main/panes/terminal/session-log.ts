// The sessions that agents have had in a terminal, each with its transcript and the means to resume it. The pane itself
// keeps this list, so that it also has the sessions that came and went while the app was away.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { definitionOf } from '../../agents/definitions';
import type { HistoryLaunch } from '../../agents/shared/history';
import type { PaneState } from '../../status/state';
import type { Notices } from '../../system/notices';
import { Store } from '../../system/store';
import { type Resumable, resumableSchema } from '../resume/resumable';

const SESSIONS_VERSION = 1;

const sessionSchema = z.object({
  agent: z.string(),
  id: z.string(),
  /** When it last became the pane's session. */
  since: z.number(),
  /** See `HistorySource.locate`. */
  transcript: z.union([z.string(), z.object({ below: z.string(), endsWith: z.string() })]).nullable(),
  resumable: resumableSchema.nullable(),
});
export type LoggedSession = z.infer<typeof sessionSchema>;

const fileSchema = z.object({ sessions: z.array(sessionSchema) });

export class SessionLog {
  private readonly store: Store<z.infer<typeof fileSchema>>;
  private loaded: LoggedSession[] | undefined;
  private followed: { session: PaneState['session']; resumable: Resumable | null } | undefined;

  constructor(
    private readonly folder: string,
    notices: Notices,
  ) {
    this.store = new Store(path.join(folder, 'sessions.json'), SESSIONS_VERSION, fileSchema, notices);
  }

  /** The latest comes last. */
  get all(): LoggedSession[] {
    this.loaded ??= this.store.loadIfReadable()?.sessions ?? [];
    return this.loaded;
  }

  /** Call this after any change to the pane. */
  follow(
    { agent, session }: Pick<PaneState, 'agent' | 'session'>,
    resumable: Resumable | null,
    launch: () => HistoryLaunch,
  ): void {
    if (this.followed?.session === session && this.followed.resumable === resumable) return;
    this.followed = { session, resumable };
    const running = agent && session?.begun ? { agent, ...session } : null;
    const current = running ?? (resumable && { agent: resumable.agent, id: resumable.session, transcript: null });
    if (!current) return;

    const before = this.all.find(({ id }) => id === current.id);
    const located = () => definitionOf(current.agent)?.history?.locate(current.id, launch()) ?? null;
    const entry = {
      agent: current.agent,
      id: current.id,
      since: before && before === this.all.at(-1) ? before.since : Date.now(),
      transcript: current.transcript ?? before?.transcript ?? located(),
      // The pane forgets how to resume a session that the user has quit.
      resumable: resumable?.session === current.id ? resumable : (before?.resumable ?? null),
    };
    if (!isDeepStrictEqual(entry, before)) this.save([...this.all.filter((other) => other !== before), entry]);
  }

  changeFolders(change: (cwd: string) => string): void {
    const changed = this.all.map(({ resumable, ...session }) => ({
      ...session,
      resumable: resumable && { ...resumable, cwd: change(resumable.cwd) },
    }));
    if (changed.length > 0) this.save(changed);
  }

  private save(sessions: LoggedSession[]): void {
    this.loaded = sessions;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    } catch {
      // The store reports that it cannot save.
    }
    this.store.keep({ sessions });
  }
}
