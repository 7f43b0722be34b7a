import type { Manifests } from '../../agents/manifests';
import type { Panes } from '../../panes/panes';
import type { Questions } from '../../panes/questions/questions';
import type { Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { FolderWatch } from '../../workspaces/folder-watch';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Workspaces } from '../../workspaces/workspaces';
import type { LiveBus } from '../bus/live-bus';
import type { LastReply } from '../history';
import { sendQuestionEvents } from '../questions/events';
import { listAgents } from './listing';
import { agentTail } from './tail';

/** Changes come in bursts, and each would send the whole list again. */
const DEBOUNCE_MS = 50;

export interface PhoneDependencies {
  layout: LayoutStore;
  workspaces: Workspaces;
  folders: FolderWatch;
  panes: Panes;
  manifests: Manifests;
  bus: LiveBus;
  questions: Questions;
  lastReply: LastReply;
}

export function phoneHandlers(deps: PhoneDependencies): Partial<Handlers> {
  const { layout, workspaces, folders, panes, bus, questions, manifests, lastReply } = deps;
  const agents = () => {
    const views = panes.all().map((pane) => pane.view());
    return listAgents(workspaces.view().workspaces, views, bus.elsewhere());
  };

  const subscribe = perConnection((phone) => {
    let timer: NodeJS.Timeout | undefined;
    let sent = '';
    const sendAgents = () => {
      timer = undefined;
      const data = agents();
      const text = JSON.stringify(data);
      if (text !== sent) phone.send({ event: 'phone.agents', data });
      sent = text;
    };
    const sendSoon = () => {
      timer ??= setTimeout(sendAgents, DEBOUNCE_MS);
    };
    phone.onClose(
      ...[layout, folders, panes, bus].map(({ changed }) => changed.on(sendSoon)),
      ...sendQuestionEvents(questions, phone),
      () => clearTimeout(timer),
    );
  });

  return {
    'phone.attach': (_params, phone) => {
      subscribe(phone);
      return { agents: agents(), questions: questions.all() };
    },
    'phone.tail': async ({ pane_id }) => ({ text: await agentTail(panes.get(pane_id), manifests) }),
    'phone.reply': async ({ pane_id }) => ({
      text: (await lastReply(panes.get(pane_id)).catch(() => null))?.text ?? null,
    }),
    'phone.ping': () => {},
    'phone.interrupt': ({ pane_id }) => panes.get(pane_id).ability('agent').interrupt(),
  };
}
