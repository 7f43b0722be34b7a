// Text that the user has typed in a window and not yet sent.

import path from 'node:path';
import { mergeEdit } from '../../../protocol/edits';
import type { HomePaths } from '../../system/home';
import type { Notices } from '../../system/notices';
import type { Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import type { Feature } from '../feature';
import { Drafts } from './drafts';

interface Dependencies {
  paths: HomePaths;
  notices: Notices;
}

export function start({ paths, notices }: Dependencies): Feature {
  const drafts = new Drafts(path.join(paths.home, 'drafts.json'), notices);
  const followers = new Followers();

  const handlers: Partial<Handlers> = {
    'draft.list': (_params, window) => {
      followers.add(window);
      return drafts.all();
    },
    'draft.save': ({ key, text: edited, base }, window) => {
      const text = mergeEdit(drafts.get(key), edited, base);
      drafts.set(key, text);
      followers.tellOthers(window, { event: 'draft', data: { key, text } });
      return { text };
    },
  };
  return { handlers };
}
