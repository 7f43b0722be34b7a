// The composer's menus for the model, its effort and the permission mode.
import { Gauge } from 'lucide-react';
import type { ChatOptions } from '../../../protocol/chat';
import { useMachine } from '../machine/context';
import { OptionMenu } from './OptionMenu';

interface Props {
  paneId: string;
  /** The agent's name. */
  label: string;
  options: ChatOptions | undefined;
}

export function ComposerOptions({ paneId: pane_id, label, options }: Props) {
  const machine = useMachine();
  const { models = [], model = null, efforts = [], effort = null, modes = [], mode = null } = options ?? {};
  const choose = (what: 'model' | 'effort' | 'mode') => (id: string) =>
    machine.act('chat.configure', { pane_id, [what]: id });
  return (
    <>
      <OptionMenu name="Model" options={models} value={model} fallback={label} onChange={choose('model')} />
      {efforts.length > 1 && (
        <OptionMenu name="Effort" icon={Gauge} options={efforts} value={effort} onChange={choose('effort')} />
      )}
      <OptionMenu name="Permissions" options={modes} value={mode} onChange={choose('mode')} />
    </>
  );
}
