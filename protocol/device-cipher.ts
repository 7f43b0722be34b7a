// Encrypts one connection between a paired device and the remote server.
//
// The device opens `socket?key_id=ID&nonce=NONCE`, and the server answers with its own nonce, as text. Both derive the
// session key from the device's key and the two nonces. The device and then the server send an empty encrypted message,
// which proves that each has the key. All later messages are encrypted too, or a program that relayed the handshake
// could take the connection over.
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';

/** What encryption adds to a message. */
export const TAG_BYTES = 16;

const IV_BYTES = 12;

/** Each direction counts its messages, so that none can be repeated, reordered or sent back. */
function counter(direction: number): () => Uint8Array {
  let count = 0n;
  return () => {
    const iv = new DataView(new ArrayBuffer(IV_BYTES));
    iv.setUint8(0, direction);
    iv.setBigUint64(4, count++);
    return new Uint8Array(iv.buffer);
  };
}

export interface Cipher {
  encrypt(text: string): Uint8Array<ArrayBuffer>;
  /** Null for anything but the other side's next message. The connection must then be closed. */
  decrypt(bytes: Uint8Array): string | null;
}

export function createCipher(sessionKey: Uint8Array, side: 'device' | 'server'): Cipher {
  const [nextSent, nextReceived] = side === 'device' ? [counter(0), counter(1)] : [counter(1), counter(0)];
  return {
    encrypt: (text) => chacha20poly1305(sessionKey, nextSent()).encrypt(new TextEncoder().encode(text)),
    decrypt(bytes) {
      try {
        return new TextDecoder().decode(chacha20poly1305(sessionKey, nextReceived()).decrypt(bytes));
      } catch {
        return null;
      }
    },
  };
}
