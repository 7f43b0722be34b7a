import { lossesOfQuitting } from '../quit-losses';
import type { Services } from '../services';
import type { MainWindow } from './window';

/** True when nothing would be lost, or the user agrees to lose it. */
export async function confirmQuit(services: Services, window: MainWindow, options: { end: boolean }): Promise<boolean> {
  const losses = await lossesOfQuitting(services, options);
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
