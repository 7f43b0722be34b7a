import { constants, deflateSync, inflateSync } from 'node:zlib';

export const pack = (text: string): string => deflateSync(text, { level: constants.Z_BEST_SPEED }).toString('base64');

export const unpack = (deflated: string): string => inflateSync(Buffer.from(deflated, 'base64')).toString();
