// Claude's to-dos, which it either writes as one list or keeps as numbered tasks.
import * as z from 'zod';
import type { Todo } from '../../../../protocol/chat';
import type { DriverContext } from '../../shared/chat/driver';

export const TODO_TOOLS = ['TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskList'];

const STATES = { pending: 'pending', in_progress: 'active', completed: 'done' } as const;
const status = z.enum(['pending', 'in_progress', 'completed']);
const task = z.object({ id: z.string(), subject: z.string(), status: status.default('pending') });

const writtenSchema = z.object({ todos: z.array(z.object({ content: z.string(), status })) });
const createdSchema = z.object({ task });
const listedSchema = z.object({ tasks: z.array(task) });
const updateSchema = z.object({
  taskId: z.string(),
  subject: z.string().optional(),
  status: status.or(z.literal('deleted')).optional(),
});

export class Todos {
  private readonly byId = new Map<string, Todo>();

  /** A resumed session keeps its tasks but does not list them again, so start from the saved ones. */
  constructor(private readonly context: Pick<DriverContext, 'emit' | 'resume' | 'todos'>) {
    for (const todo of context.resume ? context.todos : []) if (todo.id) this.byId.set(todo.id, todo);
  }

  /** Updates the to-dos from a tool call that has succeeded. */
  take(tool: string, input: unknown, output: unknown): void {
    if (!TODO_TOOLS.includes(tool)) return;
    const written = writtenSchema.safeParse(input).data?.todos;
    const all =
      written?.map(({ content, status }, index) => ({ id: String(index), subject: content, status })) ??
      listedSchema.safeParse(output).data?.tasks;
    const created = createdSchema.safeParse(output).data?.task;
    if (all) this.byId.clear();
    for (const { id, subject, status } of all ?? (created ? [created] : [])) {
      this.byId.set(id, { id, text: subject, state: STATES[status] });
    }
    const update = updateSchema.safeParse(input).data;
    if (update) this.update(update);
    this.context.emit({ type: 'todos', todos: [...this.byId.values()] });
  }

  clear(): void {
    this.byId.clear();
  }

  private update({ taskId: id, subject, status }: z.infer<typeof updateSchema>): void {
    const todo = this.byId.get(id);
    if (status === 'deleted') this.byId.delete(id);
    else if (todo) this.byId.set(id, { id, text: subject ?? todo.text, state: status ? STATES[status] : todo.state });
  }
}
