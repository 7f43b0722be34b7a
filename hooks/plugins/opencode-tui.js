// Tells Codemux what OpenCode 2 is doing in this terminal, and brings back the user's answers.
// It does nothing where Codemux is absent.
// `codemux hooks uninstall` removes it.
//
// Sessions run in a background service that all terminals share, and every terminal receives the events of all of
// them. This plugin runs in the terminal's own process, and passes on only the events of that terminal's sessions.
import { AUTOMATIC_MS, ask, notify } from './opencode.js';

const OPENS_REQUEST = /^(permission\.asked|form\.created)$/;
const CLOSES_REQUEST = /^(permission\.replied|form\.(replied|cancelled))$/;
const ENDS_EXECUTION = /^session\.execution\.(succeeded|failed|interrupted)$/;
const TELLING = /^session\.(execution\.\w+|retry\.scheduled|text\.ended|shell\.started)$/;

const sessionOf = ({ data }) => data?.sessionID ?? data?.form?.sessionID;

/** OpenCode loads a plugin again when its file changes. Codemux still awaits the end of every running session then. */
function keptSessions() {
  const key = Symbol.for('codemux.sessions');
  globalThis[key] ??= {
    /** The top-level sessions that were on this terminal's screen when they were last prompted. */
    own: new Set(),
    /** The parent and title of each subagent's session. The interface learns them only after the first events. */
    children: new Map(),
    /** The sessions that Codemux knows to be running. */
    running: new Set(),
  };
  return globalThis[key];
}

class Reporter {
  /** The input of each running tool call. A request has only the call's id. */
  inputs = new Map();
  /** The model of each running session. */
  models = new Map();
  /** The open requests, each with its session and the means to cancel its wait for Codemux. */
  requests = new Map();
  queue = Promise.resolve();

  constructor({ client, data, ui }) {
    Object.assign(this, keptSessions());
    this.client = client;
    this.sessions = data.session;
    this.locations = data.location;
    this.router = ui.router;
  }

  rootOf(session) {
    const parent = this.children.get(session)?.parentID;
    return parent ? this.rootOf(parent) : this.sessions.root(session);
  }

  noteChild(session, { parentID, title }) {
    const root = parentID && this.rootOf(parentID);
    if (this.own.has(root) || (root && root === this.shownSession())) this.children.set(session, { parentID, title });
  }

  shownSession() {
    const route = this.router.current();
    return route.type === 'session' ? this.rootOf(route.sessionID) : undefined;
  }

  /** Updates which sessions are this terminal's, and returns whether the event's session is one. */
  claims({ type, data }, session) {
    const root = this.rootOf(session);
    const isPrompt = type === 'session.shell.started' || data.item?.type === 'user';
    if (session === root && (isPrompt || type === 'session.execution.started')) {
      if (root === this.shownSession()) this.own.add(root);
      else if (isPrompt && ![...this.running].some((id) => this.rootOf(id) === root)) this.own.delete(root);
    }
    return this.own.has(root);
  }

  take(event) {
    const { type, data } = event;
    if (type === 'server.connected') return void this.catchUp();
    if (type === 'session.created') this.noteChild(data.sessionID, data);
    // A call may also prompt a subagent that was created before this terminal started.
    if (type === 'session.tool.progress' && data.metadata?.sessionID && this.inputs.get(data.id)?.agent) {
      this.noteChild(data.metadata.sessionID, {
        parentID: data.sessionID,
        title: this.inputs.get(data.id).description,
      });
    }
    const session = sessionOf(event);
    if (!session || !this.claims(event, session)) return;

    if (OPENS_REQUEST.test(type)) return this.open(event);
    if (CLOSES_REQUEST.test(type)) this.close((id) => id === (data.requestID ?? data.id));
    if (type === 'session.execution.started') this.running.add(session);
    if (ENDS_EXECUTION.test(type)) {
      this.running.delete(session);
      this.models.delete(session);
      this.close((_, request) => request.session === session);
    }
    if (type === 'session.tool.called') this.inputs.set(data.id, data.input);
    if (type === 'session.tool.success' || type === 'session.tool.failed') this.inputs.delete(data.id);
    if (type === 'session.step.started') this.models.set(session, data.model);
    this.report(event, session);
  }

  /** Leaves out what may be long and is not needed, such as the output of tools. */
  report(event, sessionID) {
    const { type, data } = event;
    const send = (fields, extras) => this.send({ ...event, data: { sessionID, ...fields } }, extras);
    switch (type) {
      case 'session.inbox.enqueued':
        return send({ item: { type: data.item.type, payload: { text: data.item.payload?.text } } });
      case 'session.tool.success':
        return send({}, this.jobOf(data));
      case 'session.shell.ended':
        return send({ shell: data.shell });
      case 'session.step.ended':
        return send({ tokens: data.tokens }, { window: this.contextWindowOf(sessionID) });
      case 'session.usage.updated':
        return send(this.usageOf(this.rootOf(sessionID), data));
      case 'session.compaction.ended':
        return send({});
      default:
        if (TELLING.test(type) || CLOSES_REQUEST.test(type)) this.send(event);
    }
  }

  contextWindowOf(session) {
    const used = this.models.get(session);
    const models = this.locations.model.list(this.locationOf(session));
    return models?.find(({ providerID, id }) => providerID === used?.providerID && id === used?.id)?.limit?.context;
  }

  /** The totals of a top-level session and of each of its subagents. */
  usageOf(root, latest) {
    const family = [...new Set([root, ...this.sessions.family(root)])];
    const known = family.flatMap((id) => (id === latest.sessionID ? latest : (this.sessions.get(id) ?? [])));
    return { sessionID: root, sessions: known.map(({ tokens, cost }) => ({ tokens, cost })) };
  }

  /** The command that a tool call has left running in the background, if any. */
  async jobOf({ sessionID, metadata }) {
    if (metadata?.status !== 'running' || !metadata.shellID) return {};
    try {
      const shell = { id: metadata.shellID, location: this.locationOf(sessionID) };
      const [{ data }, service] = await Promise.all([this.client.shell.get(shell), this.client.server.info()]);
      return { job: { id: data.id, command: data.command, pid: data.pid, host: service.pid } };
    } catch {
      return {};
    }
  }

  locationOf(session) {
    return this.sessions.get(this.rootOf(session))?.location;
  }

  payloadOf(event) {
    const { id, created, type, data } = event;
    const session = sessionOf(event);
    const info = this.children.get(session) ?? this.sessions.get(session);
    const child = !!info?.parentID;
    return {
      id,
      created,
      type,
      data,
      cwd: this.locationOf(session)?.directory,
      child,
      subagent: child ? info.title : undefined,
      tool_input: this.inputs.get(data.source?.id),
    };
  }

  /** Sends events in order, without making the interface wait. */
  send(event, extras) {
    const payload = this.payloadOf(event);
    this.queue = this.queue.then(async () => notify({ ...payload, ...(await extras) })).catch(() => {});
    return payload;
  }

  open(event) {
    const { id, sessionID } = event.data.form ?? event.data;
    if (this.requests.has(id)) return;
    const waiting = new AbortController();
    this.requests.set(id, { session: sessionID, waiting });
    const reply = (decision) =>
      event.data.form
        ? this.client.session.form.reply({ ...decision, sessionID, formID: id })
        : this.client.permission.reply({ ...decision, sessionID, requestID: id });
    const tell = () => {
      if (waiting.signal.aborted) return;
      const payload = this.send(event);
      this.queue
        .then(() => ask(payload, waiting.signal))
        .then((printed) => printed && reply(JSON.parse(printed)))
        .catch(() => {});
    };
    if (event.data.form) tell();
    else setTimeout(tell, AUTOMATIC_MS);
  }

  close(matches) {
    for (const [id, request] of this.requests) {
      if (!matches(id, request)) continue;
      this.requests.delete(id);
      request.waiting.abort();
    }
  }

  /**
   * Reports what happened while no events arrived. A resumed session may have kept running without a terminal, and a
   * service that has crashed sends no end for the sessions that it ran.
   */
  async catchUp() {
    try {
      if (this.own.size === 0 && !this.shownSession()) return;
      const listActive = async () => Object.keys(await this.client.session.active());
      for (const sessionID of await listActive())
        this.noteChild(sessionID, await this.client.session.get({ sessionID }));
      // Ask again, since a session may have ended meanwhile.
      const known = [...this.running];
      const active = await listActive();
      const shown = this.shownSession();
      if (active.some((id) => this.rootOf(id) === shown)) this.own.add(shown);
      for (const sessionID of known.filter((id) => this.running.has(id) && !active.includes(id))) {
        const { outcome } = await this.client.session.get({ sessionID });
        this.take({ type: `session.execution.${outcome ?? 'interrupted'}`, data: { sessionID } });
      }
      for (const sessionID of active.filter((id) => !this.running.has(id))) {
        this.take({ type: 'session.execution.started', data: { sessionID } });
      }
      for (const sessionID of [...this.running]) await this.findRequests(sessionID);
    } catch {
      // The service cannot be reached. This runs again once it can.
    }
  }

  async findRequests(sessionID) {
    for (const data of await this.client.permission.list({ sessionID })) this.take({ type: 'permission.asked', data });
    for (const form of await this.client.session.form.list({ sessionID })) {
      this.take({ type: 'form.created', data: { form } });
    }
  }
}

export default {
  // If the plugin is installed for both the user and the project, OpenCode runs only one of the two with this id.
  id: 'codemux',
  setup(context) {
    const reporter = new Reporter(context);
    const stop = context.data.listen(({ details }) => {
      try {
        reporter.take(details);
      } catch {
        // An event of a later version must not disturb the interface.
      }
    });
    void reporter.catchUp();
    return () => {
      stop();
      reporter.close(() => true);
      return reporter.queue;
    };
  },
};
