// What the mock models share: a server on loopback, and the scripts that a prompt picks.
//
// Each mock exports `startMock()`. Run as `node MOCK.mjs [port]` it prints its base URL instead,
// and with MOCK_LOG=FILE it appends every request to that file as one JSON line.
//
// A line "mock:<name> [argument]" in the prompt picks the reply. After a tool's result the reply is "Done.".
// Every mock has these scripts, and lists its others:
//
//   mock:plain [text]      a short streamed answer (also the reply when there is no such line)
//   mock:whole <text>      an answer that comes in one piece
//   mock:slow [seconds]    an answer streamed over that long (default 20)
//   mock:broken            the connection breaks after "A false start", and the next attempt says "The real answer."
//   mock:error [status]    that HTTP error (default 500), on every retry too
//   mock:tools <json>      any calls in one reply: [["Bash",{"command":"ls"}],["Read",{...}]]
//   mock:bash <command>    the agent's shell tool
//   mock:bg <command>      the same, in the background
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

export const say = (text, streamMs = 200) => ({ text, streamMs });
export const call = (name, input) => ({ calls: [[name, input]] });
export const DONE = say('Done.', 600);

export const QUESTION = {
  question: 'Which colour?',
  header: 'Colour',
  options: [
    { label: 'Red', description: 'Warm' },
    { label: 'Blue', description: 'Cool' },
  ],
};

/** Numbered, because Gemini ends a turn that repeats itself. */
const LONG_TEXT = Array.from({ length: 40 }, (_, line) => `word word ${line}\n`).join('');

const COMMON_SCRIPTS = {
  plain: (text) => say(text || 'Hello from the mock.', 600),
  whole: (text) => ({ ...say(text), whole: true }),
  slow: (seconds) => ({ ...say(LONG_TEXT, (seconds || 20) * 1000), slow: true }),
  broken: () => ({ ...say('The real answer.'), breaksOnce: true }),
  error: (status) => ({ status: Number(status) || 500 }),
  tools: (json) => ({ calls: JSON.parse(json) }),
};

export const PLAIN = COMMON_SCRIPTS.plain();

/**
 * Makes the script "mock:limit [time]": the provider's refusal at a usage limit until that Unix time in seconds, and an
 * answer after it. Without a time the limit never resets. `refusal(resetsAt)` gives the `headers` and the `body`.
 */
export const usageLimit = (refusal) => (time) =>
  time && Date.now() >= time * 1000 ? PLAIN : { refusal: refusal(Number(time) || undefined) };

/** What the prompt's last "mock:" line asks for, if it has one. */
export function scripted(prompt, ownScripts, request) {
  const [, name, argument] = [...prompt.matchAll(/^mock:(\w+) *(.*)$/gm)].at(-1) ?? [];
  const scripts = { ...COMMON_SCRIPTS, ...ownScripts };
  return Object.hasOwn(scripts, name) ? scripts[name](argument.trim(), request) : undefined;
}

/** The request, with a line added to each text that has the words of one of the `scripts`. */
const withScripts = (body, scripts) =>
  JSON.parse(body, (_, value) => {
    const words = typeof value === 'string' && Object.keys(scripts).find((one) => value.includes(one));
    return words ? `${value}\n${scripts[words]}` : value;
  });

export const textOf = ({ content }) =>
  [content]
    .flat()
    .map((part) => (typeof part === 'string' ? part : (part?.text ?? '')))
    .join('\n');

let serial = 0;
export const newId = (prefix) => `${prefix}_mock${Date.now().toString(36)}${++serial}`;

/** One response. */
class Responder {
  constructor(res, mock) {
    this.res = res;
    this.mock = mock;
  }

  json(body, status = 200) {
    this.res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }

  refuse({ headers, body }) {
    for (const [name, value] of Object.entries(headers)) if (value !== undefined) this.res.setHeader(name, value);
    this.json(body, 429);
  }

  /** Sends a server-sent event, under the name of its type if it has one. */
  event(data) {
    if (!this.res.headersSent) this.res.writeHead(200, { 'content-type': 'text/event-stream' });
    const name = data.type ? `event: ${data.type}\n` : '';
    this.res.write(`${name}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
  }

  /** Gives a reply's words at its pace, until the client hangs up. */
  async *words({ text = '', streamMs, slow, whole, breaksOnce }) {
    if (breaksOnce && !this.mock.hasBroken) {
      this.mock.hasBroken = true;
      yield* this.words(say('A false start', 600));
      this.res.destroy();
      return;
    }
    const words = whole ? [text] : (text.match(/\S+\s*/g) ?? []);
    if (slow) {
      this.mock.slowReplies++;
      this.res.once('close', () => this.mock.slowReplies--);
    }
    for (const word of words) {
      if (this.res.destroyed) return;
      yield word;
      await sleep(streamMs / words.length);
    }
  }
}

/**
 * Makes a mock's `startMock`.
 * `answer(path, request, out)` responds, or gives the HTTP status to fail with, whose body `errorBody` makes.
 */
export function defineMock(moduleUrl, { answer, errorBody = (code, message) => ({ error: { code, message } }) }) {
  async function handle(mock, req, res) {
    const out = new Responder(res, mock);
    try {
      const body = Buffer.concat(await req.toArray()).toString() || '{}';
      const request = withScripts(body, mock.scripts);
      mock.requests.push(request);
      if (process.env.MOCK_LOG) appendFileSync(process.env.MOCK_LOG, `${JSON.stringify({ url: req.url, request })}\n`);
      await mock.held;
      const status = await answer(req.url.split('?')[0], request, out);
      if (status) out.json(errorBody(status, `Mock error ${status}`), status);
    } catch (error) {
      if (!res.headersSent) out.json(errorBody(400, String(error)), 400);
    }
    res.end();
  }

  async function startMock(port = 0) {
    const server = createServer((req, res) => handle(mock, req, res));
    await new Promise((resolve, reject) => server.once('error', reject).listen(port, '127.0.0.1', resolve));
    const mock = {
      url: `http://127.0.0.1:${server.address().port}`,
      requests: [],
      /** Words of a prompt, each with the "mock:" line that they stand for. It suits prompts that Codemux writes. */
      scripts: {},
      /** How many replies to mock:slow an agent is listening to now. */
      slowReplies: 0,
      /**
       * A test may replace this, to choose the token counts of the reply to a request: `{ input, cached, output }`,
       * where `input` includes `cached`.
       */
      tokensFor: () => undefined,
      /** Holds back every reply until the returned function is called. */
      hold() {
        let release;
        mock.held = new Promise((resolve) => (release = resolve));
        return release;
      },
      close() {
        server.close();
        server.closeAllConnections();
      },
    };
    return mock;
  }

  const isCommand = process.argv[1] && moduleUrl === pathToFileURL(process.argv[1]).href;
  if (isCommand) startMock(Number(process.argv[2] ?? 0)).then(({ url }) => console.log(url));
  return startMock;
}
