// As much of OpenClaw's plugin SDK as the plugin uses. Only the type checker reads this file.
declare module 'openclaw/plugin-sdk/gateway-runtime' {
  export function createOperatorApprovalsGatewayClient(options: {
    config: object;
    clientDisplayName: string;
    onHelloOk(): void;
    onEvent(frame: { event: string }): void;
  }): Promise<{ start(): void; stop(): void }>;
  export function callGatewayFromCli(
    method: string,
    options: { timeout: string; json: boolean },
    params: object,
  ): Promise<unknown>;
}
