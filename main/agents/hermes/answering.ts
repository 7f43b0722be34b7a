// Hermes's approval transport. A decision is the choice that the plugin responds with.
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import type { Dialect } from '../shared/answering/exchange';
import { ALWAYS, permission } from '../shared/permission';

const requestSchema = z.object({
  hook_event_name: z.literal('transport_request'),
  command: z.string(),
  description: z.string().nullish(),
  allowed_choices: z.array(z.string()),
});

const WIDER = [
  { id: 'session', label: 'Allow for this session', lasting: 'for this session' },
  { ...ALWAYS, lasting: "in every session, saved in Hermes's settings" },
];

export const hermesDialect: Dialect = {
  read(payload, summary) {
    const { command, description, allowed_choices: allowed } = requestSchema.parse(payload);
    if (!allowed.includes('once') || !allowed.includes('deny')) return null;
    // Hermes allows by the kind of danger that it found, and only the description names that kind.
    const wider = WIDER.filter(({ id }) => description && allowed.includes(id)).map(({ lasting, ...choice }) => ({
      ...choice,
      detail: `Every command that Hermes flags as “${description}”, ${lasting}`,
    }));
    return {
      askings: [
        {
          ...permission(summary, { format: 'command', text: command }, { wider, reason: description }),
          takes_text: false,
        },
      ],
      decide: ([answer]) => ({ choice: answer?.choices[0] === ALLOW.id ? 'once' : answer?.choices[0] }),
    };
  },
};
