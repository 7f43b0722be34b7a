// The chat driver for an agent that speaks ACP without extensions.
import { acpDriver } from './acp';

export const startChat = acpDriver(() => ({}));
