// `codemux remote`, which gives phones and other browsers access to the app.
import type { Command } from 'commander';
import { ACCESS_LABELS } from '../protocol/device';
import type { Pairing, RemoteState } from '../protocol/remote';
import { shortDuration } from '../protocol/text';
import { secondsAsMs, wholeNumber } from './arguments';
import { by_agent, call, caller } from './call';
import { JSON_OPTION, type JsonOption, present, table } from './output';

interface AddressOptions extends JsonOption {
  url?: string;
  bind?: string;
  port?: number;
  insecureHttp?: boolean;
}

interface PairOptions extends AddressOptions {
  full?: boolean;
  name?: string;
  ttl?: number;
}

const WHITE_ON_BLACK = '\x1b[38;5;231;48;5;16m';

const changeOf = ({ url, bind, port, insecureHttp }: AddressOptions) => ({
  ...{ url, bind, port, caller, by_agent },
  insecure_http: insecureHttp,
});

function describeState({ on, url, bind, port, public_url, insecure, problem }: RemoteState): string {
  if (!on) return 'Remote access is off.';
  if (problem) return problem;
  const serving = `Listening on ${bind}, port ${port}, for ${url}`;
  if (insecure)
    return `${serving}\nThis is plain HTTP: whoever can watch the network can take a device's key as it pairs, and whoever can change the page can take it later.`;
  if (public_url) return serving;
  return `${serving}\nOnly this machine can open that. For a phone, run \`tailscale serve --bg ${port}\` or a TLS proxy, and give its address with --url.`;
}

async function qrCode(link: string): Promise<string> {
  const { renderUnicodeCompact } = await import('uqr');
  const picture = renderUnicodeCompact(link, { border: 2 });
  // The block characters stand for the code's light squares, so force white on black for terminals with a light theme.
  return process.stdout.isTTY ? picture.replace(/^.+$/gm, `${WHITE_ON_BLACK}$&\x1b[0m`) : picture;
}

async function pairingInstructions({ url, code, access, expires_at }: Pairing): Promise<string> {
  const minutes = Math.round((expires_at - Date.now()) / 60_000);
  const may = access === 'full' ? 'have full control, as you have here' : 'only answer; --full gives it full control';
  return [
    await qrCode(url),
    `Scan this, or open ${url}`,
    `In a page that is already installed, enter ${code}`,
    `It works once, for ${minutes > 1 ? `${minutes} minutes` : 'about a minute at most'}. The device will ${may}.\n`,
    describeState(await call('remote.get', {})),
  ].join('\n');
}

async function pair(options: PairOptions): Promise<void> {
  const { full, name, ttl } = options;
  const access = full ? 'full' : 'answer';
  const pairing = await call('remote.pair', { ...changeOf(options), access, name, ttl_ms: ttl });
  present(options, pairing, options.json ? '' : await pairingInstructions(pairing));
}

async function list(options: JsonOption): Promise<void> {
  const state = await call('remote.get', {});
  const rows = state.devices.map(({ id, name, access, connected, last_seen_at }) => [
    ...[id, name, ACCESS_LABELS[access]],
    connected ? 'connected' : `${shortDuration(Date.now() - last_seen_at)} ago`,
  ]);
  const devices = rows.length > 0 ? table([['DEVICE', 'NAME', 'ACCESS', 'SEEN'], ...rows]) : 'No device is paired.';
  const code = state.unused_code;
  const unused = code
    ? `\nAn unused code (${ACCESS_LABELS[code.access]}) works for another ${shortDuration(code.expires_at - Date.now())}.`
    : '';
  present(options, state.devices, `${devices}${unused}\n\n${describeState(state)}`);
}

async function revoke(device: string | undefined, options: JsonOption & { all?: boolean }): Promise<void> {
  const revoked = await call('remote.revoke', { device, all: options.all });
  const lines = revoked.map(({ id, name }) => `Revoked ${name} (${id}).`);
  present(options, revoked, lines.join('\n') || 'No device is paired.');
}

export function addRemoteCommands(program: Command): void {
  const remote = program.command('remote').description('answer from a phone or another browser');
  const command = (name: string, description: string) =>
    remote
      .command(name)
      .description(description)
      .option(...JSON_OPTION);
  const withAddress = (name: string, description: string) =>
    command(name, description)
      .option('--url <url>', 'the address that a proxy or a forward gives; it is remembered')
      .option('--port <port>', 'the port to listen on (at first 7433); it is remembered', wholeNumber(1, 65_535))
      .option('--bind <ip>', 'listen on this address instead of 127.0.0.1')
      .option('--insecure-http', 'allow plain HTTP beyond this machine');
  const show = (options: JsonOption, state: RemoteState) => present(options, state, describeState(state));

  withAddress('pair', 'turn remote access on, and print a one-time QR code for a device, in place of any earlier one')
    .option('--full', 'give the device full control, not only answers')
    .option('--name <name>', 'what to call the device')
    .option('--ttl <seconds>', 'how long the code works (default: 600)', secondsAsMs)
    .action(pair);
  command('list', 'list the paired devices').action(list);
  command('revoke', 'cut a device off, for good')
    .argument('[device]', 'its id or name')
    .option('--all', 'every device')
    .action(revoke);
  withAddress('on', 'turn remote access on, or change its address').action(async (options: AddressOptions) =>
    show(options, await call('remote.on', changeOf(options))),
  );
  command('off', 'stop listening; devices stay paired').action(async (options: JsonOption) =>
    show(options, await call('remote.off', {})),
  );
}
