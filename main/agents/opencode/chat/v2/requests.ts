// Asks the user the permission requests and questions of an OpenCode 2 server, and posts the answers.
import { DENY } from '../../../../../protocol/choices';
import { messageOf } from '../../../../../protocol/errors';
import type { DriverContext } from '../../../shared/chat/driver';
import { OpenRequests } from '../../../shared/chat/requests';
import type { Payload } from '../../../shared/payload';
import { formExchange, permissionExchange } from '../../v2/requests';
import type { OpenCodeHttp } from '../http';
import { mcpFormOf } from './mcp-form';
import { routeOf } from './session';

type Request = Payload & { id: string; sessionID: string };

export class Requests extends OpenRequests {
  constructor(
    private readonly server: OpenCodeHttp,
    private readonly context: DriverContext,
  ) {
    super(context.emit);
  }

  askPermission(data: Request, call: { id: string; input?: Payload; subagent?: string; onRefused(): void }): void {
    const { askings, decide } = permissionExchange({ data, cwd: this.context.cwd, tool_input: call.input });
    this.add(data.id, {
      askings,
      call: { id: call.id },
      subagent: call.subagent,
      settle: (answers) => {
        if (answers[0]?.choices.includes(DENY.id)) call.onRefused();
        this.send('POST', `${routeOf(data.sessionID)}/permission/${data.id}/reply`, decide(answers));
      },
    });
  }

  askForm(form: Request, subagent: string | undefined): void {
    const route = `${routeOf(form.sessionID)}/form/${form.id}`;
    const mcp = mcpFormOf(form);
    if (mcp) {
      // OpenCode does not say which session an MCP server's form is for, and has no way to decline one but to close it.
      this.add(form.id, {
        askings: mcp.form.askings,
        settle: (answers) => {
          const reply = mcp.form.reply(answers);
          if (reply.action === 'decline') this.send('DELETE', route);
          else this.send('POST', `${route}/reply`, { answer: { ...mcp.defaults, ...reply.content } });
        },
      });
      return;
    }
    const exchange = formExchange({ data: { form } });
    if (exchange) {
      const { askings, decide } = exchange;
      this.add(form.id, {
        askings,
        subagent,
        settle: (answers) => this.send('POST', `${route}/reply`, decide(answers)),
      });
      return;
    }
    // The turn would wait for this form for ever.
    const text = `${this.context.label} opened a form that a chat cannot show (${form.title}), so it was closed unanswered.`;
    this.context.emit({ type: 'notice', text });
    this.send('DELETE', route);
  }

  private send(method: string, route: string, body?: object): void {
    const { label, emit } = this.context;
    this.server.send(method, route, body).catch((error) => {
      emit({ type: 'notice', text: `${label} did not take the answer: ${messageOf(error)}` });
    });
  }
}
