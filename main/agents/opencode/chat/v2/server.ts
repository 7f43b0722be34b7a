// Starts a private OpenCode 2 server, as `opencode --standalone` does. It exits when its stdin closes.
import { randomBytes } from 'node:crypto';
import type { DriverContext } from '../../../shared/chat/driver';
import { readMessages } from '../../../shared/chat/messages';
import { HOST, OpenCodeHttp } from '../http';

const ARGS = ['serve', '--stdio', '--hostname', HOST, '--port', '0'];

export async function startServer(context: DriverContext): Promise<OpenCodeHttp> {
  const password = randomBytes(24).toString('hex');
  const { stdout } = context.spawn(context.program, ARGS, { ...context.env, OPENCODE_PASSWORD: password });
  // Its first line says where it listens.
  const port = await new Promise<number>((resolve, reject) => {
    const onMessage = ({ url }: { url?: unknown }) => typeof url === 'string' && resolve(Number(new URL(url).port));
    void readMessages(context, stdout, onMessage).then((cause) => reject(new Error(cause)));
  });
  return new OpenCodeHttp({ port, user: 'opencode', password, query: { 'location[directory]': context.cwd } });
}
