import { useState } from 'react';
import { messageOf } from '../../../protocol/errors';
import { MAX_PUSH_WAIT_SECONDS } from '../../../protocol/limits';
import { Button } from '../../ui/Button';
import form from '../../ui/form.module.css';
import { useMachine, useView } from '../machine/context';
import { ChoiceField, NumberField, SecretField, SwitchField, TextField } from './fields';
import styles from './Settings.module.css';

export function PushFields() {
  const { push_url, push_format, push_token } = useView((view) => view.settings);
  return (
    <>
      <TextField
        name="push_url"
        label="Address"
        help="An ntfy topic or a webhook, told when an agent needs you or ends its turn while you are away."
        placeholder="https://server/topic"
      />
      {push_url && (
        <>
          <ChoiceField
            name="push_format"
            label="Format"
            help="A webhook is sent JSON."
            choices={{ ntfy: 'ntfy', webhook: 'Webhook' }}
          />
          <SecretField
            name="push_token"
            label="Token"
            help="An access token, or user:password, if the server wants one."
          />
          <NumberField
            name="push_after_seconds"
            label="Wait"
            help="Seconds before a push. What is over by then is not sent."
            min={0}
            max={MAX_PUSH_WAIT_SECONDS}
          />
          <SwitchField
            name="push_contents"
            label="Include contents"
            help="Titles, questions and last words. Whoever runs the server can read them."
          />
          <Test key={[push_url, push_format, push_token].join()} />
        </>
      )}
    </>
  );
}

function Test() {
  const machine = useMachine();
  const [outcome, setOutcome] = useState({ text: 'See whether a push arrives.', failed: false });

  async function send() {
    setOutcome({ text: 'Sending…', failed: false });
    try {
      await machine.client.call('push.test', {});
      setOutcome({ text: 'The server has taken it.', failed: false });
    } catch (error) {
      setOutcome({ text: `Not delivered: ${messageOf(error)}.`, failed: true });
    }
  }

  return (
    <div className={styles.row}>
      <div className={styles.text}>
        Test
        <p role="status" className={outcome.failed ? form.problem : form.hint}>
          {outcome.text}
        </p>
      </div>
      <Button onClick={send}>Send a test</Button>
    </div>
  );
}
