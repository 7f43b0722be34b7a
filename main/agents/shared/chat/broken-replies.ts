// Marks the text that an agent was streaming when its request to the model failed, so that it does not pass for a reply.
import type { ChatEvent, DriverContext } from './driver';

type Text = Extract<ChatEvent, { type: 'text' }>;

/** Each of these shows that the model has finished what it was saying. Agents report usage after each reply. */
const COMPLETING: ChatEvent['type'][] = ['tool', 'usage', 'turnStarted', 'turnEnding', 'turnEnded'];

export function markingBrokenReplies(emit: DriverContext['emit']): DriverContext['emit'] {
  const streaming = new Map<string, Text>();
  /** Some agents stream their next attempt under the same id, which would add it to the broken text. */
  const attempts = new Map<string, number>();
  const withAttempt = (text: Text): Text =>
    attempts.has(text.id) ? { ...text, id: `${text.id} attempt ${attempts.get(text.id)}` } : text;

  return (event) => {
    if (event.type === 'text') {
      const key = `${event.role} ${event.id}`;
      if (event.whole || event.brokeOff) streaming.delete(key);
      else streaming.set(key, event);
      emit(withAttempt(event));
      return;
    }
    if (event.type === 'retrying') {
      const broken = [...streaming.values()];
      for (const text of broken) emit(withAttempt({ ...text, text: '', brokeOff: true }));
      for (const { id } of broken) attempts.set(id, (attempts.get(id) ?? 1) + 1);
    }
    if (event.type === 'retrying' || COMPLETING.includes(event.type)) streaming.clear();
    emit(event);
  };
}
