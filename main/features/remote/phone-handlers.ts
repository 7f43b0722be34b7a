import type { Manifests } from '../../agents/manifests';
import { ChatPane } from '../../panes/chat/chat-pane';
import type { Panes } from '../../panes/panes';
import type { Questions } from '../../panes/questions/questions';
import { asTerminal } from '../../panes/terminal/terminal-pane';
import type { Handlers } from '../../system/rpc/connection';
import { perConnection } from '../../system/rpc/per-connection';
import type { Terminals } from '../../terminals/types';
import type { FolderWatch } from '../../workspaces/folder-watch';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Workspaces } from '../../workspaces/workspaces';
import type { LiveBus } from '../bus/live-bus';
import { pressKeys } from '../panes/keys';
import { sendQuestionEvents } from '../questions/events';
import { interruptKeys } from './interrupt';
import { listAgents } from './listing';
import { agentTail } from './tail';

/** Changes come in bursts, and each would send the whole list again. */
const GATHERS_MS = 50;

export interface PhoneDependencies {
  layout: LayoutStore;
  workspaces: Workspaces;
  folders: FolderWatch;
  terminals: Terminals;
  panes: Panes;
  manifests: Manifests;
  bus: LiveBus;
  questions: Questions;
}

export function phoneHandlers(deps: PhoneDependencies): Partial<Handlers> {
  const { layout, workspaces, folders, panes, bus, questions, manifests, terminals } = deps;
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
    const gather = () => {
      timer ??= setTimeout(sendAgents, GATHERS_MS);
    };
    phone.onClose(
      ...[layout, folders, panes, bus].map(({ changed }) => changed.on(gather)),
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
    'phone.ping': () => {},
    'phone.interrupt': async ({ pane_id }) => {
      const pane = panes.get(pane_id);
      if (pane instanceof ChatPane) pane.chat.conversation.interrupt();
      else await pressKeys(asTerminal(pane), interruptKeys(pane), terminals);
    },
  };
}
