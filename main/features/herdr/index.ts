// The socket methods of herdr, another agent multiplexer, so that scripts written for it work with Codemux.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { CodemuxError } from '../../../protocol/errors';
import { HERDR_PROTOCOL, type HerdrEvent, STATUS_CHANGED, type StatusSubscription } from '../../../protocol/herdr';
import type { Params } from '../../../protocol/methods';
import { VERSION } from '../../../protocol/version';
import type { Pane } from '../../panes/pane';
import type { Panes } from '../../panes/panes';
import { asPrompt } from '../../panes/send';
import type { ResolveTarget } from '../../panes/targets';
import { waitLimits } from '../../panes/wait';
import type { Connection, Handlers } from '../../system/rpc/connection';
import { locate, workspaceIn } from '../../workspaces/layout';
import type { LayoutStore } from '../../workspaces/layout-store';
import type { Attention } from '../attention/attention';
import type { Feature } from '../feature';
import type { Host } from '../host';
import { ABOUT_AGENT, ABOUT_PANE, ABOUT_PROMPT, ABOUT_WORKSPACE, withHerdrCodes } from './errors';
import { followLifecycle, linesOf } from './lifecycle';
import { readPane } from './read';
import { recordOf, tabsOf } from './records';
import { followStatuses } from './statuses';
import { awaitPrompted, awaitStatus } from './waits';

interface Dependencies {
  host: Host;
  layout: LayoutStore;
  panes: Panes;
  attention: Attention;
  resolve: ResolveTarget;
}

export function start({ host, layout, panes, attention, resolve }: Dependencies): Feature {
  const describe = (pane: Pane) => recordOf(pane, layout.current);

  const withAgent = <Outcome>(target: string, use: (pane: Pane) => Outcome | Promise<Outcome>, codes = ABOUT_AGENT) =>
    withHerdrCodes(codes, () => {
      const pane = resolve({ target });
      if (pane.state.agent === null) throw new CodemuxError('not_found', `no agent runs in ${pane.id}`);
      return use(pane);
    });

  async function prompt({ target, text, wait }: Params<'agent.prompt'>, { signal }: Connection) {
    const delivery = { text: asPrompt(text), limits: waitLimits(signal, wait?.timeout_ms ?? undefined) };
    const promptIn = async (pane: Pane) => {
      const from = await pane.ability('prompts').send(delivery, () => describe(pane));
      return wait ? awaitPrompted({ pane, from, until: wait.until, limits: delivery.limits, describe }) : from;
    };
    return { type: 'agent_prompted', agent: await withAgent(target, promptIn, ABOUT_PROMPT) } as const;
  }

  function subscribe({ subscriptions }: Params<'events.subscribe'>, connection: Connection) {
    const statuses = subscriptions.filter((entry): entry is StatusSubscription => entry.type === STATUS_CHANGED);
    const kinds = new Set(subscriptions.map(({ type }) => type));
    for (const { pane_id } of statuses) if (pane_id) panes.get(pane_id);

    const replied = nextTurn();
    const send = (line: HerdrEvent) => void replied.then(() => connection.send(line));
    connection.keepOpen();
    connection.onClose(followStatuses(panes, statuses, (data) => send({ event: STATUS_CHANGED, data })));
    if (statuses.length < subscriptions.length) {
      const ends = followLifecycle(layout, panes, (kind, data) => kinds.has(kind) && linesOf(kind, data).forEach(send));
      for (const end of ends) connection.onClose(end);
    }
    return { type: 'subscription_started' } as const;
  }

  const handlers: Partial<Handlers> = {
    ping: () => ({ type: 'pong', version: VERSION, protocol: HERDR_PROTOCOL, server: 'codemux' }),
    'agent.list': () => ({
      type: 'agent_list',
      agents: panes.all().flatMap((pane) => (pane.state.agent === null ? [] : describe(pane))),
    }),
    'agent.get': async ({ target }) => ({ type: 'agent_info', agent: await withAgent(target, describe) }),
    'agent.focus': ({ target }) =>
      withAgent(target, async (pane) => {
        attention.reveal(pane.id);
        attention.lookAtTab(locate(layout.current, pane.id).tab);
        await host.show();
        return { type: 'agent_info', agent: describe(pane) } as const;
      }),
    'agent.prompt': prompt,
    'agent.wait': async ({ target, until, timeout_ms }, { signal }) => {
      const limits = waitLimits(signal, timeout_ms ?? undefined);
      const waitIn = (pane: Pane) => awaitStatus({ pane, from: describe(pane), until, limits, describe });
      return { type: 'agent_info', agent: await withAgent(target, waitIn) };
    },
    'agent.read': async (request) => ({
      type: 'pane_read',
      read: await withAgent(request.target, (pane) => readPane(pane, layout.current, request)),
    }),
    'pane.read': async (request) => ({
      type: 'pane_read',
      read: await withHerdrCodes(ABOUT_PANE, () => readPane(panes.get(request.pane_id), layout.current, request)),
    }),
    'agent.explain': async ({ target }) => ({
      type: 'agent_explain',
      explain: await withAgent(target, (pane) => ({ ...pane.view().status, evidence: pane.log.history })),
    }),
    'tab.list': ({ workspace_id }) =>
      withHerdrCodes(ABOUT_WORKSPACE, () => {
        const { current } = layout;
        const listed = workspace_id ? [workspaceIn(current, workspace_id)] : current.workspaces;
        return { type: 'tab_list', tabs: listed.flatMap((workspace) => tabsOf(workspace, current, panes)) } as const;
      }),
    'events.subscribe': (request, connection) => withHerdrCodes(ABOUT_PANE, () => subscribe(request, connection)),
  };
  return { handlers };
}
