// Hermes's approval transport. A decision is the choice that the plugin responds with.
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import { ALWAYS, permission } from '../../agents/permission';
import type { Dialect } from '../exchange';

const requestSchema = z.object({
  hook_event_name: z.literal('transport_request'),
  command: z.string(),
  description: z.string().nullish(),
  allowed_choices: z.array(z.string()),
});

const WIDER = [{ id: 'session', label: 'Allow for this session' }, ALWAYS];

export const hermesDialect: Dialect = {
  read(payload, summary) {
    const { command, description, allowed_choices: allowed } = requestSchema.parse(payload);
    if (!allowed.includes('once') || !allowed.includes('deny')) return null;
    const detail = description ? `Every command of this kind: ${description}` : 'Every command of this kind';
    const wider = WIDER.filter(({ id }) => allowed.includes(id)).map((choice) => ({ ...choice, detail }));
    return {
      askings: [{ ...permission(summary, { format: 'command', text: command }, wider), takes_text: false }],
      decide: ([answer]) => ({ choice: answer?.choices[0] === ALLOW.id ? 'once' : answer?.choices[0] }),
    };
  },
};
