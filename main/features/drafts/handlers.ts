import path from 'node:path';
import { mergeEdit } from '../../../protocol/edits';
import type { Services } from '../../app/services';
import type { Handlers } from '../../system/rpc/connection';
import { Followers } from '../../system/rpc/followers';
import { Drafts } from './drafts';

export function draftHandlers({ paths, notices }: Services) {
  const drafts = new Drafts(path.join(paths.home, 'drafts.json'), notices);
  const followers = new Followers();

  return {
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
  } satisfies Partial<Handlers>;
}
