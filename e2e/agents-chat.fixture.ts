// What the specs of real agents' chats share.
import { expect } from './harness';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC';

export const calling = (...calls) => `mock:tools ${JSON.stringify(calls)}`;

/** The latest request for a turn, as the model got it. */
export const lastRequest = (agent) => agent.model.requests.findLast(({ tools }) => tools?.length > 0);
export const toldToModel = (agent) => JSON.stringify(lastRequest(agent));

export const expectItems = (chat, type, expected) => expect.poll(() => chat.items(type)).toMatchObject(expected);

export async function sendImage(chat) {
  const image = await chat.call('upload', { type: 'image/png', data: PIXEL });
  await chat.call('submit', { text: '', images: [image] });
  await chat.until('review');
}

/** Ends the provider between turns, so that the next prompt resumes its session. */
export async function endProvider(chat) {
  process.kill(-(await chat.pid()), 'SIGKILL');
  await expect.poll(() => chat.pid()).toBe(null);
}
