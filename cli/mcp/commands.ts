// `codemux mcp`, which an agent starts as its MCP server, and the commands that register it with agents.
import path from 'node:path';
import type { Command } from 'commander';
import { codemuxHome, homePaths } from '../../main/system/home';
import { addInstallCommands } from '../additions';
import { sayJson } from '../output';

async function serve(): Promise<void> {
  if (process.stdin.isTTY) {
    console.error('This server speaks MCP on standard input. To give it to an agent, run codemux mcp install.');
  }
  (await import('./server')).serveMcp();
}

export function addMcpCommands(program: Command): void {
  const mcp = program
    .command('mcp')
    .description('serve the browser, monitor, notify and ask as MCP tools')
    .action(serve);
  addInstallCommands(mcp, {
    noun: 'MCP server',
    force: 'even if the agent has another server named codemux',
    advice: 'An agent gets the tools when it next starts.',
    load: ({ hooks, writeCommand }) => ({
      fits: hooks.takesMcpServers,
      change(agent, context, options) {
        const change = hooks.changeMcpEntry(agent, context, options);
        // The entry names the `codemux` script in `bin/`, which the app may never have written.
        if (options.wanted && !options.dryRun) writeCommand(context.paths.bin, path.join(__dirname, 'cli.cjs'));
        return change;
      },
    }),
  });
  mcp
    .command('print')
    .description('print its entry, to add by hand')
    .action(async () => {
      const { hooks } = await import('../../main/app/headless');
      sayJson({ mcpServers: { codemux: hooks.mcpLaunch(homePaths(codemuxHome())) } });
    });
}
