// Text that the user has typed in a window and not yet sent.

import path from 'node:path';
import * as z from 'zod';
import { mergeEdit } from '../../../protocol/edits';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import { StoredMap } from '../../system/stored-map';
import type { ClosedList } from '../../workspaces/closed';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Feature } from '../feature';

/** Each text is kept under the name of the field that it was typed in. */
const FORMAT = { version: 1, field: 'drafts', value: z.string() };

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
  closed: ClosedList;
  layout: LayoutStore;
}

export function start({ paths, notices, closed, layout }: Dependencies): Feature {
  const drafts = new StoredMap(path.join(paths.home, 'drafts.json'), FORMAT, notices);
  const followers = new Followers();
  // A commit's message or a comment on an element lasts for as long as its workspace is open or can be reopened.
  closed.store.changed.on(({ removed }) => {
    if (!removed || layout.current.workspaces.some(({ id }) => id === removed)) return;
    for (const key of Object.keys(drafts.all()))
      if (key.startsWith(`landing:${removed}:`) || key === `pointing:${removed}`) drafts.set(key, undefined);
  });

  const handlers: Partial<Handlers> = {
    'draft.list': (_params, window) => {
      followers.add(window);
      return drafts.all();
    },
    'draft.save': ({ key, text: edited, base }, window) => {
      const text = mergeEdit(drafts.get(key) ?? '', edited, base);
      drafts.set(key, text || undefined);
      followers.tellOthers(window, { event: 'draft', data: { key, text } });
      return { text };
    },
  };
  return { handlers };
}
