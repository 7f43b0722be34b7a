import { lossesOfQuitting, type QuitState } from '../../features/application/quit-losses';
import type { MainWindow } from './window';

/** True when nothing would be lost, or the user agrees to lose it. */
export async function confirmQuit(state: QuitState, window: MainWindow, options: { end: boolean }): Promise<boolean> {
  const losses = await lossesOfQuitting(state, options);
  if (losses.length === 0) return true;
  const answer = await window.ask({
    type: 'warning',
    title: 'Codemux',
    message: 'Quit, and lose work?',
    detail: losses.join('\n\n'),
    buttons: ['Cancel', 'Quit anyway'],
    defaultId: 0,
    cancelId: 0,
  });
  return answer === 1;
}
