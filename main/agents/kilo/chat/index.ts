import { openCodeDriver } from '../../opencode/chat';
import { KILO } from '../variant';

export const startChat = openCodeDriver(KILO);
