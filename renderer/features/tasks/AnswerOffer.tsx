// The first-run screen's offer to answer agents from Codemux. The ticks take effect when the first task starts.
import { useState } from 'react';
import type { Integration } from '../../../protocol/integrations';
import form from '../../ui/form.module.css';
import { useMachine } from '../machine/context';
import styles from './FirstRun.module.css';

const isOffered = ({ installed, uninstalled, fault, answering }: Integration) =>
  installed &&
  !uninstalled &&
  fault?.mend !== 'after' &&
  !answering?.on &&
  (answering?.offered || answering?.hides_dialog);

export function useAnswerOffer(integrations: Integration[]) {
  const machine = useMachine();
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const offers = integrations.filter(isOffered).map(({ agent, label, answering }) => ({
    agent,
    label,
    hides: !!answering?.hides_dialog,
    ticked: chosen[agent] ?? !answering?.hides_dialog,
  }));
  return {
    offers,
    tick: (agent: string, ticked: boolean) => setChosen({ ...chosen, [agent]: ticked }),
    async accept() {
      const declined = offers.filter(({ ticked, hides }) => !ticked && !hides).map(({ agent }) => agent);
      for (const { agent, ticked } of offers)
        if (ticked) await machine.act('integration.install', { agent, ask: true });
      if (declined.length === 0) return;
      // Save the user's refusal, so that the offer is not repeated. Do so only for agents that already have hooks,
      // because the call would install them for the others.
      for (const { agent, registered } of (await machine.act('integration.report', {}))?.agents ?? []) {
        if (registered && declined.includes(agent)) await machine.act('integration.install', { agent, ask: false });
      }
    },
  };
}

export function AnswerOffer({ offers, tick }: ReturnType<typeof useAnswerOffer>) {
  if (offers.length === 0) return null;
  const hiding = offers.filter(({ hides }) => hides);
  return (
    <fieldset className={styles.offer}>
      <legend className={form.label}>Answer their requests from the sidebar</legend>
      {[...offers.filter(({ hides }) => !hides), ...hiding].map(({ agent, label, ticked }) => (
        <label key={agent}>
          <input type="checkbox" checked={ticked} onChange={({ target }) => tick(agent, target.checked)} />
          {label}
        </label>
      ))}
      <p className={form.hint}>
        Codemux never answers by itself.{' '}
        {hiding.length > 0 &&
          `With ${hiding.map(({ label }) => label).join(' and ')}, the agent’s own dialog is hidden while Codemux waits.`}
      </p>
    </fieldset>
  );
}
