// The table of processes as last listed, for the platforms where listing them means starting a program.
import { batched } from './batch';
import type { CommandLine } from './command-line';
import type { ProcessInfo, ProcessRef } from './platform';
import { pidExists } from './signals';
import { isNumeric, isSameProcess } from './start-time';

export interface Row {
  info: ProcessInfo;
  commandLine: CommandLine | null;
  isZombie: boolean;
}

export abstract class Snapshot<R extends Row = Row> {
  readonly isLive = false;
  protected rows = new Map<number, R>();

  /** Null if the processes could not be listed. */
  protected abstract list(): Promise<R[] | null>;

  /** After a failure the last table stays, since a failure says nothing about any process. */
  readonly refresh: () => Promise<boolean> = batched(async () => {
    const rows = await this.list();
    if (!rows?.length) return false;
    this.rows = new Map(rows.map((row) => [row.info.pid, row]));
    return true;
  });

  hasEnded(ref: ProcessRef): boolean {
    if (!pidExists(ref.pid)) return true;
    const row = this.rows.get(ref.pid);
    if (!row) return false;
    if (isSameProcess(row.info, ref)) return row.isZombie;
    // A row that started before `ref` is an earlier owner of the pid, in a table that is out of date.
    return !isNumeric(ref.started) || Number(row.info.started) > Number(ref.started);
  }

  info(pid: number): ProcessInfo | null {
    return this.living(pid)?.info ?? null;
  }

  all(): ProcessInfo[] {
    return [...this.rows.values()].filter((row) => !row.isZombie).map((row) => row.info);
  }

  commandLine(pid: number): CommandLine | null {
    return this.living(pid)?.commandLine ?? null;
  }

  protected living(pid: number): R | undefined {
    const row = this.rows.get(pid);
    return row && !row.isZombie && pidExists(pid) ? row : undefined;
  }
}
