/** The variables by which Playwright MCP and agent-browser attach to a browser, instead of starting their own. */
export const ENDPOINT_VARIABLES = ['PLAYWRIGHT_MCP_CDP_ENDPOINT', 'AGENT_BROWSER_CDP'];
