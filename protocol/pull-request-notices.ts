// The keys of the inbox's notices about pull requests, from which the window offers to send a notice to the agent.

export const FEEDBACK = ['checks', 'comments'] as const;
export type Feedback = (typeof FEEDBACK)[number];

export const noticeKey = (workspaceId: string, feedback: Feedback): string => `pull-request:${workspaceId}:${feedback}`;

/** Null for the key of any other notice. */
export function feedbackOfNotice(key: string | null): { workspaceId: string; feedback: Feedback } | null {
  const [prefix, workspaceId, last] = key?.split(':') ?? [];
  const feedback = FEEDBACK.find((one) => one === last);
  return prefix === 'pull-request' && workspaceId && feedback ? { workspaceId, feedback } : null;
}
