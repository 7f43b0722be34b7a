// A server that prints nothing, and ways to see which ports a workspace has.
const SERVER = `const [port, host = '127.0.0.1', delay = 0] = process.argv.slice(2);
setTimeout(() => require('node:http').createServer((_, reply) => reply.end(process.cwd())).listen(port, host), delay);
`;

/** Gives the command. Its arguments are the port, the address, and the milliseconds to wait before it listens. */
export const installServer = (codemux) => `${process.execPath} ${codemux.write('server.cjs', SERVER)}`;

export const listedPorts = async (codemux) =>
  Object.fromEntries((await codemux.call('workspace.list')).map(({ workspace_id, ports }) => [workspace_id, ports]));

/** Each workspace's ports, as their distances from its CODEMUX_PORT. */
export async function offsets(codemux) {
  const listed = Object.entries(await listedPorts(codemux));
  return Object.fromEntries(listed.map(([id, ports]) => [id, ports.map(({ port }) => port % 10)]));
}
