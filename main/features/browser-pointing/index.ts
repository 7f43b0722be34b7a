// The user picks an element of a workspace's page, and an agent gets it with their comment.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { CodemuxError } from '../../../protocol/errors';
import type { Browsers } from '../../browser/browsers';
import type { Tab } from '../../browser/tab';
import type { Panes } from '../../panes/panes';
import { sendQuotedTo } from '../../panes/quoted-prompt';
import type { HomePaths } from '../../system/home';
import { newId } from '../../system/ids';
import type { Handlers } from '../../system/rpc/connection';
import { workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Feature } from '../feature';
import { pointAt, recordElement } from './elements';
import { savePicture } from './pictures';
import { type Pick, promptAbout } from './prompt';

const MAX_ERRORS = 10;
const MAX_PICKS = 10;

interface Dependencies {
  paths: HomePaths;
  layout: LayoutStore;
  panes: Panes;
  browsers: Browsers;
}

export function start({ paths, layout, panes, browsers }: Dependencies): Feature {
  /** A pick is recorded at once, because the page may reload while the user writes. The oldest comes first. */
  let picks: (Pick & { id: string; workspaceId: string })[] = [];

  function shownTab(workspaceId: string): Tab {
    const tab = browsers.of(workspaceIn(layout.current, workspaceId).id).current;
    if (!tab) throw new CodemuxError('refused', `the browser of ${workspaceId} shows no page; open one first`);
    return tab;
  }

  const handlers: Partial<Handlers> = {
    'browser_pointing.point': ({ workspace_id, at }) => pointAt(shownTab(workspace_id), at),
    'browser_pointing.pick': async ({ workspace_id, at }) => {
      const tab = shownTab(workspace_id);
      const element = await recordElement(tab, at);
      const logged = browsers.of(workspace_id).console.of(tab.id);
      const errors = logged.filter(({ level }) => level === 'error').slice(-MAX_ERRORS);
      const id = newId();
      picks = [...picks, { ...element, errors, id, workspaceId: workspace_id }].slice(-MAX_PICKS);
      const { label, box, selector, picture } = element;
      return { pick_id: id, label, box, selector, picture, error_count: errors.length };
    },
    'browser_pointing.send': async ({ pick_id, pane_id, comment }, window) => {
      const pane = panes.get(pane_id);
      const pick = picks.find(({ id }) => id === pick_id);
      if (!pick) throw new CodemuxError('not_found', 'that element is no longer picked; point at it again');
      if (comment.trim() === '') throw new CodemuxError('empty_agent_prompt', 'the comment is empty; write one');
      const picture = savePicture(path.join(paths.browser, pick.workspaceId, 'pointed'), pick.picture);
      const sent = await sendQuotedTo(pane, promptAbout(pick, comment, picture), window.signal).catch((error) => {
        rmSync(picture, { force: true });
        throw error;
      });
      picks = picks.filter((other) => other !== pick);
      return sent;
    },
  };
  return { handlers };
}
