// Answers Hermes through its approval transport. A decision is the choice that Codemux's plugin returns to Hermes.
import * as z from 'zod';
import { ALLOW } from '../../../protocol/choices';
import { ALWAYS, permission } from '../shared/permission';
import type { RequestReader } from '../shared/request-reader';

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

export const hermesRequestReader: RequestReader = {
  read(payload, summary) {
    const { command, description, allowed_choices: allowed } = requestSchema.parse(payload);
    if (!allowed.includes('once') || !allowed.includes('deny')) return null;
    // A lasting approval in Hermes covers a category of dangerous commands, and only the description names the
    // category.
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
