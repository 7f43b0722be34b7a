// `gh`, as the demo has it: it answers Codemux's `gh api graphql` from the demo's own files, and uses no network.
import { readFileSync } from 'node:fs';
import { messageOf } from '../../../../protocol/errors';
import { ANSWERS, type Arguments } from './answers';

/** Codemux names a request's top-level fields a0, a1 and so on, and passes every value as a variable. */
const FIELD = /\b(a\d+): (\w+)(.*?)(?=\ba\d+: |$)/g;
const ARGUMENT = /(\w+): \$(\w+)/g;

function respond({ query, variables }: { query: string; variables: Record<string, unknown> }) {
  const data: Record<string, object | null> = {};
  const errors: object[] = [];
  for (const [, alias = '', field = '', rest = ''] of query.matchAll(FIELD)) {
    const given = Object.fromEntries([...rest.matchAll(ARGUMENT)].map(([, name, key = '']) => [name, variables[key]]));
    try {
      const answer = ANSWERS[field];
      if (!answer) throw new Error(`the demo has no ${field}`);
      data[alias] = answer({ ...given, ...given.input } as Arguments);
    } catch (error) {
      data[alias] = null;
      errors.push({ type: 'UNPROCESSABLE', path: [alias], message: messageOf(error) });
    }
  }
  return { data, errors };
}

if (process.argv[2] === 'api' && process.argv.includes('--input=-')) {
  const body = JSON.stringify(respond(JSON.parse(readFileSync(0, 'utf8'))));
  process.stdout.write(`HTTP/1.1 200 OK\nContent-Type: application/json\r\n\r\n${body}`);
} else {
  console.error("This is the demo's scripted gh. It answers only Codemux, and never reaches GitHub.");
  process.exitCode = 1;
}
