// Background tasks. A task that the user stopped never shows as Monitoring again.
import type { Task } from './signal';
import { monitorsOf, type PaneState, workOf } from './state';

const STOPPED_TASKS_KEPT = 200;

export function replaceTasks(state: PaneState, tasks: Task[], at: number): PaneState {
  const known = new Map(state.tasks.map((task) => [task.id, task]));
  const live = tasks.flatMap((task) => {
    if (state.stoppedTasks.includes(task.id)) return [];
    const before = known.get(task.id);
    return task.role === null ? (before ?? []) : { ...task, since: before?.since ?? at };
  });
  return { ...state, tasks: live };
}

export const addTask = (state: PaneState, task: Task, at: number): PaneState =>
  state.tasks.some(({ id }) => id === task.id) ? state : replaceTasks(state, [...state.tasks, task], at);

export const stopMonitors = (state: PaneState): PaneState => ({
  ...state,
  tasks: workOf(state),
  stoppedTasks: [...state.stoppedTasks, ...monitorsOf(state).map(({ id }) => id)].slice(-STOPPED_TASKS_KEPT),
  flag: null,
  flagRefused: true,
});
