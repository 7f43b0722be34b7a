// Scripted stand-in for the Gemini API, for Gemini CLI. Beside the scripts of server.mjs:
//
//   mock:ask    a question to the user, Red or Blue
import { call, DONE, defineMock, PLAIN, QUESTION, scripted } from './server.mjs';

/** Satisfies all of the CLI's side questions: which model to use, and who speaks next. */
const SIDE_ANSWER = {
  reasoning: 'mock',
  next_speaker: 'user',
  model_choice: 'flash',
  complexity_reasoning: 'mock',
  complexity_score: 1,
};

const SCRIPTS = {
  bash: (command) => call('run_shell_command', { command, description: 'Run a command' }),
  bg: (command) => call('run_shell_command', { command, description: 'Background job', is_background: true }),
  ask: () => call('ask_user', { questions: [{ ...QUESTION, type: 'choice' }] }),
};

function pickReply({ contents = [] }) {
  const last = contents.at(-1)?.parts?.at(-1) ?? {};
  return last.functionResponse ? DONE : (scripted(last.text ?? '', SCRIPTS) ?? PLAIN);
}

const chunk = (parts, finishReason, { input = 10, cached, output = 5 } = {}) => ({
  candidates: [{ index: 0, content: { role: 'model', parts }, finishReason }],
  usageMetadata: {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output,
    totalTokenCount: input + output,
  },
});

async function send(reply, request, out) {
  const tokens = out.mock.tokensFor(request);
  // The last words go with the reason for stopping, so each waits for the next.
  let parts = reply.calls?.map(([name, args]) => ({ functionCall: { name, args } }));
  for await (const text of out.words(reply)) {
    if (parts) out.event(chunk(parts, undefined, tokens));
    parts = [{ text }];
  }
  out.event(chunk(parts, 'STOP', tokens));
}

export const startMock = defineMock(import.meta.url, {
  answer(path, request, out) {
    if (path.endsWith(':countTokens')) return out.json({ totalTokens: 10 });
    if (path.endsWith(':generateContent')) return out.json(chunk([{ text: JSON.stringify(SIDE_ANSWER) }], 'STOP'));
    if (!path.endsWith(':streamGenerateContent')) return 404;
    // The other providers name the model in the body, which is where tests look for it.
    request.model = path.match(/models\/(.+):/)?.[1];
    const reply = pickReply(request);
    return reply.status ?? send(reply, request, out);
  },
});
