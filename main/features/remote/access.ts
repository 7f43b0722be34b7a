// The methods and events that a paired device may use. A device that is paired only to answer gets just the ones listed
// in this file.
import { CodemuxError } from '../../../protocol/errors';
import type { Events } from '../../../protocol/messages';
import type { Method, Params } from '../../../protocol/methods';
import type { Access } from '../../../protocol/remote';
import type { Panes } from '../../panes/panes';
import type { Gate } from '../../system/rpc/connection';
import type { Codes } from './codes';
import { isListed } from './listing';

const ANSWERING_METHODS: Method[] = [
  'phone.attach',
  'phone.ping',
  'phone.tail',
  'phone.reply',
  'question.answer',
  'question.release',
];
const ANSWERING_EVENTS: (keyof Events)[] = ['phone.agents', 'question', 'question.closed'];

/**
 * Methods that no device may call. They would hand out a secret that outlives a revocation, lock the user out, or open
 * a dialog on another screen.
 */
const LOCAL_ONLY_METHODS: Method[] = [
  'remote.on',
  'remote.off',
  'remote.pair',
  'remote.revoke',
  'app.open',
  'folder.pick',
  'file.reveal',
  'browser.endpoint',
];

const refused = (message: string) => new CodemuxError('refused', message);

const FULL_CONTROL: Gate = {
  checkMethod(method) {
    if (LOCAL_ONLY_METHODS.includes(method))
      throw refused('a paired device cannot do this; do it at the computer itself');
  },
  checkParams() {},
  passes: () => true,
};

const answering = (panes: Panes, codes: Codes): Gate => ({
  checkMethod(method) {
    if (!ANSWERING_METHODS.includes(method))
      throw refused('this device can only answer; pair it again with Full control for more');
  },
  checkParams(method, params) {
    if (method !== 'phone.tail' && method !== 'phone.reply') return;
    const pane = panes.get((params as Params<typeof method>).pane_id);
    if (!isListed(pane.view())) throw refused('this device can read only the panes that it lists');
    // The pane may show a pairing code. With that code, the device could pair itself again, to gain more access or to
    // outlast its revocation.
    if (codes.mayBeIn(pane.id))
      throw refused('they may show a pairing code, and are hidden until that is used or expires');
  },
  passes: (event) => ANSWERING_EVENTS.some((name) => name === event),
});

export const gateFor = (access: Access, panes: Panes, codes: Codes): Gate =>
  access === 'full' ? FULL_CONTROL : answering(panes, codes);
