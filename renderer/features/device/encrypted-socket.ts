// The device's side of the handshake that `device-cipher.ts` describes. The partysocket package is not used: its socket
// would count as open before this handshake, and it has no heartbeat to notice a silent link.
import { bytesToHex, randomBytes } from '@noble/hashes/utils';
import { DEVICE_PROTOCOL, SIGNED } from '../../../protocol/device';
import { type Cipher, createCipher } from '../../../protocol/device-cipher';
import { type Credentials, sign, signAsHex } from './credentials';

export interface SocketListener {
  onOpen(): void;
  onMessage(text: string): void;
  onClose(code?: number): void;
}

export interface TextSocket {
  readonly isOpen: boolean;
  send(text: string): void;
  /** Closes the socket. The listener is not called afterwards. */
  close(): void;
}

/** The socket counts as open only once the server has proved that it has the key too. */
export class EncryptedSocket implements TextSocket {
  isOpen = false;
  private isClosed = false;
  private socket: WebSocket | undefined;
  private cipher: Cipher | undefined;

  constructor(
    url: string,
    credentials: Credentials,
    private readonly listener: SocketListener,
  ) {
    this.connect(url, credentials).catch(() => this.fail());
  }

  send(text: string): void {
    if (this.cipher) this.socket?.send(this.cipher.encrypt(text));
  }

  close(): void {
    this.isOpen = false;
    this.isClosed = true;
    this.socket?.close();
  }

  private async connect(url: string, credentials: Credentials): Promise<void> {
    const [key_id, nonce] = [await signAsHex(credentials, SIGNED.keyId), bytesToHex(randomBytes(32))];
    if (this.isClosed) return;
    const socket = new WebSocket(`${url}?${new URLSearchParams({ key_id, nonce })}`, DEVICE_PROTOCOL);
    this.socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onclose = ({ code }) => this.fail(code);
    const challenge = await new Promise<MessageEvent>((resolve) => (socket.onmessage = resolve));
    this.cipher = createCipher(await sign(credentials, SIGNED.session(nonce, challenge.data)), 'device');
    socket.onmessage = ({ data }) => this.receive(data);
    this.send('');
  }

  private receive(data: unknown): void {
    if (this.isClosed) return;
    const text = data instanceof ArrayBuffer ? this.cipher?.decrypt(new Uint8Array(data)) : null;
    if (typeof text !== 'string') this.fail();
    else if (this.isOpen) this.listener.onMessage(text);
    else {
      this.isOpen = true;
      this.listener.onOpen();
    }
  }

  private fail(code?: number): void {
    if (this.isClosed) return;
    this.close();
    this.listener.onClose(code);
  }
}
