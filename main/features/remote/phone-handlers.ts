import type { Services } from '../../app/services';
import { ChatPane } from '../../panes/chat/chat-pane';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { paneHandlers } from '../panes/handlers';
import { interruptKeys } from './interrupt';
import { listAgents } from './listing';
import { agentTail } from './tail';

/** Changes come in bursts, and each would send the whole list again. */
const GATHERS_MS = 50;

export function phoneHandlers(services: Services) {
  const { layout, workspaces, folders, panes, bus, questions, manifests } = services;
  const press = paneHandlers(services)['pane.keys'];
  const phones = new WeakSet<Connection>();
  const agents = () => {
    const views = panes.all().map((pane) => pane.view());
    return listAgents(workspaces.view().workspaces, views, bus.elsewhere());
  };

  const subscribe = (phone: Connection) => {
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
    for (const unsubscribe of [
      ...[layout, folders, panes, bus].map(({ changed }) => changed.on(gather)),
      questions.opened.on((data) => phone.send({ event: 'question', data })),
      questions.closed.on(({ question }) =>
        phone.send({ event: 'question.closed', data: { question_id: question.id } }),
      ),
      () => clearTimeout(timer),
    ]) {
      phone.onClose(unsubscribe);
    }
  };

  return {
    'phone.attach': (_params, phone) => {
      if (!phones.has(phone)) subscribe(phone);
      phones.add(phone);
      return { agents: agents(), questions: questions.all() };
    },
    'phone.tail': async ({ pane_id }) => ({ text: await agentTail(panes.get(pane_id), manifests) }),
    'phone.ping': () => {},
    'phone.interrupt': async ({ pane_id }) => {
      const pane = panes.get(pane_id);
      if (pane instanceof ChatPane) pane.chat.conversation.interrupt();
      else await press({ target: pane_id, keys: interruptKeys(pane) });
    },
  } satisfies Partial<Handlers>;
}
