import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  ToolListChangedNotificationSchema,
  type CallToolResult,
  type ImageContent
} from '@modelcontextprotocol/sdk/types.js';
import { execFile } from 'node:child_process';
import type { Result } from './app';

/** Where an agent is started: a `Jupyter` will do. */
export interface Place {
  root: string;
  env: Record<string, string>;
}

export interface AgentOptions {
  name?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Reply {
  result: Result;
  text: string;
  isError: boolean;
  images: ImageContent[];
}

/** The MCP SDK's client, connected to `jupyter webmcp` or to the HTTP endpoint. */
export class Agent {
  readonly client: Client;
  listChanges = 0;
  stderr = '';

  constructor(name = 'Test agent') {
    this.client = new Client({ name, version: '1.0.0' });
    this.client.setNotificationHandler(
      ToolListChangedNotificationSchema,
      () => void this.listChanges++
    );
  }

  async overStdio(
    place: Place,
    { args = ['--no-browser'], env }: AgentOptions = {}
  ): Promise<this> {
    const transport = new StdioClientTransport({
      command: 'jupyter',
      args: ['webmcp', ...args],
      cwd: place.root,
      env: commandEnv(place, env),
      stderr: 'pipe'
    });
    transport.stderr?.on('data', chunk => (this.stderr += chunk));
    await this.client.connect(transport);
    return this;
  }

  async overHttp(baseUrl: string, token: string): Promise<this> {
    await this.client.connect(
      new StreamableHTTPClientTransport(new URL('webmcp/mcp', baseUrl), {
        requestInit: { headers: { Authorization: `Bearer ${token}` } }
      })
    );
    return this;
  }

  async toolNames(): Promise<string[]> {
    return (await this.client.listTools()).tools.map(tool => tool.name);
  }

  async reply(
    name: string,
    args: Result = {},
    options?: RequestOptions
  ): Promise<Reply> {
    const { content, isError = false } = (await this.client.callTool(
      { name, arguments: args },
      undefined,
      options
    )) as CallToolResult;
    const text = content[0].type === 'text' ? content[0].text : '';
    const images = content.filter(part => part.type === 'image');
    return { result: JSON.parse(text), text, isError, images };
  }

  async call(...call: Parameters<Agent['reply']>): Promise<Result> {
    return (await this.reply(...call)).result;
  }

  /** Calls a tool, and fails unless it succeeds. */
  async ok(...call: Parameters<Agent['reply']>): Promise<Result> {
    const { result, text } = await this.reply(...call);
    if (result.success !== true) {
      throw new Error(`${call[0]} did not succeed: ${text}`);
    }
    return result;
  }
}

/** As little as MCP clients pass on, with the test's runtime folder. */
export function commandEnv(
  { env }: Place,
  extra?: Record<string, string>
): Record<string, string> {
  const { PATH, JUPYTER_RUNTIME_DIR } = env;
  return { PATH, JUPYTER_RUNTIME_DIR, ...extra };
}

/** Runs `jupyter webmcp --check`. */
export function check(
  place: Place,
  { args = [], env }: AgentOptions = {}
): Promise<{ code: number; output: string }> {
  return new Promise(resolve =>
    execFile(
      'jupyter',
      ['webmcp', '--check', ...args],
      { cwd: place.root, env: commandEnv(place, env) },
      (error, stdout, stderr) =>
        resolve({ code: Number(error?.code ?? 0), output: stdout + stderr })
    )
  );
}

/** The width and height in a PNG's header. */
export function pngSize({ data }: ImageContent): [number, number] {
  const bytes = Buffer.from(data, 'base64');
  if (bytes.toString('latin1', 1, 4) !== 'PNG') {
    throw new Error('The image is not a PNG.');
  }
  return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
}
