// Some agents refuse a session until the client has called `authenticate`, even if the user is signed in.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AuthMethod, ClientContext } from '@agentclientprotocol/sdk';
import type { DriverContext } from '../driver';
import { isErrorReply, needsSignIn } from './endings';

/**
 * The time-out for the sign-in method that the manifest names. That method uses a key or a stored sign-in, and without
 * one the agent may never reply.
 */
const NAMED_WITHIN_MS = 10_000;
/** The time-out for any other method, which may send the user to a browser. */
const UNNAMED_WITHIN_MS = 60_000;

interface Authentication {
  agent: ClientContext;
  context: DriverContext;
  offered: AuthMethod[];
  /** The agent is known to sign in only with a command of its own. */
  hasOwnCommand: boolean;
}

/** ACP forbids passing a terminal sign-in method to `authenticate`. Older agents mark such a method in `_meta`. */
const needsTerminal = (method: AuthMethod): boolean =>
  ('type' in method ? method.type : method._meta?.type) === 'terminal' || !!method._meta?.['terminal-auth'];

/**
 * Returns whether the agent accepted. It never guesses among several methods, which could switch the user's account.
 */
async function authenticate({ agent, context, offered, hasOwnCommand }: Authentication): Promise<boolean> {
  const { authMethod, label, emit } = context;
  const methods = offered.filter((method) => !needsTerminal(method));
  const only = methods.length === 1 && !hasOwnCommand ? methods[0] : undefined;
  const method = authMethod ? methods.find(({ id }) => id === authMethod) : only;
  if (!method) return false;
  if (!authMethod) emit({ type: 'notice', text: `${label} signs in with “${method.name}”, which may open a browser.` });
  const accepted = agent.request('authenticate', { methodId: method.id }).then(
    () => true,
    (error) => (isErrorReply(error) ? false : Promise.reject(error)),
  );
  return Promise.race([accepted, sleep(authMethod ? NAMED_WITHIN_MS : UNNAMED_WITHIN_MS, false, { ref: false })]);
}

/** Runs `open`, and once more after `authenticate` if the agent asks for that. */
export async function withAuthentication<Result>(parts: Authentication, open: () => Promise<Result>): Promise<Result> {
  try {
    return await open();
  } catch (error) {
    if (needsSignIn(error) && (await authenticate(parts))) return open();
    throw error;
  }
}
