import { refreshProcesses } from '../system/processes';

interface RunningPane {
  id: string;
  pid: number | null;
  running(): string[];
}

/** What closing these panes would end. On macOS and Windows that takes a new list of processes, which may fail. */
export async function runningInPanes(panes: RunningPane[]): Promise<string[]> {
  const isListed = await refreshProcesses();
  return panes.flatMap((pane) => {
    const running = pane.running();
    const isUnknown = !isListed && running.length === 0 && pane.pid !== null;
    return isUnknown ? `Whatever runs in ${pane.id}: the system did not list its processes` : running;
  });
}
