// Codemux's control socket: JSON lines, and a connection for each request.
/** @import { Settings } from './types' */
import { statSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { codeOf, messageOf } from './failure.js';

/** @param {string} code @param {string} message */
const failure = (code, message) => Object.assign(new Error(message), { code });

/** A socket under /tmp could be another user's while Codemux is closed. @param {string} socketPath */
function requireOwn(socketPath) {
  const owner = process.getuid && statSync(socketPath, { throwIfNoEntry: false })?.uid;
  if (owner === undefined || owner === process.getuid?.()) return;
  throw failure('unreachable', `${socketPath} belongs to another user; run OpenClaw and Codemux as the same one`);
}

/** @param {string} socketPath @param {unknown} error */
function unreachable(socketPath, error) {
  const isClosed = codeOf(error) === 'ENOENT' || codeOf(error) === 'ECONNREFUSED';
  const cause = isClosed ? 'Codemux is not running' : `Codemux cannot be reached (${messageOf(error)})`;
  return failure('unreachable', `${cause}; start it, or set socketPath if ${socketPath} is not its socket`);
}

/**
 * Sends a request, and leaves the connection open for the events that follow its reply.
 * @param {Settings} settings @param {string} method @param {object} params @param {() => void} [onEvent]
 * @returns {Promise<{ result: any, socket: import('node:net').Socket }>}
 */
export const open = ({ socketPath, requestTimeoutSeconds }, method, params, onEvent) =>
  new Promise((resolve, reject) => {
    requireOwn(socketPath);
    const socket = connect(socketPath);
    /** @param {unknown} error */
    const fail = (error) => {
      clearTimeout(timer);
      socket.destroy();
      reject(error);
    };
    const giveUp = () => fail(failure('unanswered', `Codemux did not answer within ${requestTimeoutSeconds} s`));
    const timer = setTimeout(giveUp, requestTimeoutSeconds * 1000);
    const hungUp = () => fail(failure('unanswered', 'Codemux closed before it answered'));

    socket.on('close', hungUp);
    socket.on('error', (error) => ('address' in error ? fail(unreachable(socketPath, error)) : hungUp()));
    createInterface({ input: socket })
      .on('error', hungUp)
      .on('line', (line) => {
        try {
          const { event, error, result } = JSON.parse(line);
          if (event) return onEvent?.();
          if (error) return fail(failure(error.code, error.message));
          clearTimeout(timer);
          resolve({ result, socket });
        } catch (error) {
          fail(unreachable(socketPath, error));
        }
      });
    socket.write(`${JSON.stringify({ id: 'openclaw', method, params })}\n`);
  });

/** @param {Settings} settings @param {string} method @param {object} [params] */
export async function request(settings, method, params = {}) {
  const { result, socket } = await open(settings, method, params);
  socket.destroy();
  return result;
}
