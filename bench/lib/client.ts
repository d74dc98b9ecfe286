import type { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { App } from '../../ui-tests/support/plain';

export interface Reply {
  /** What the model would read. */
  text: string;
  /** The same as data, where it is JSON. */
  value: any;
  /** A second copy of the result that came with it. */
  copy?: unknown;
}

/** One way of calling a product's tools. */
export type Client = (tool: string, args: object) => Promise<Reply>;

export interface Cost {
  calls: number;
  tokens: number;
  ms: number;
}

/** What Claude Code refuses to take in. */
export const MOST_TOKENS_A_RESULT = 25_000;

export function tokensOf(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}

export function webMcpClient({ page }: App): Client {
  return async (tool, args) => {
    const result: any = await page.webmcp.callTool(tool, args, { timeout: 0 });
    return result.structuredContent
      ? fromContent(result)
      : { text: JSON.stringify(result), value: result };
  };
}

export function mcpClient(client: McpClient): Client {
  return async (name, args) =>
    fromContent(await client.callTool({ name, arguments: { ...args } }));
}

function fromContent({ content, structuredContent }: any): Reply {
  const text = content.map((part: any) => part.text ?? '').join('\n');
  const value = text.startsWith('{"') ? JSON.parse(text) : text;
  return { text, value, copy: structuredContent };
}

/** Calls tools, and adds up what that costs. Counting tokens takes none of the time. */
export class Meter {
  constructor(private readonly client: Client) {}

  private readonly log: (Reply & { args: object; ms: number })[] = [];

  async call(tool: string, args: object = {}): Promise<any> {
    const start = performance.now();
    const reply = await this.client(tool, args);
    this.log.push({ ...reply, args, ms: performance.now() - start });
    return reply.value;
  }

  /** Calls a tool, and follows a pending result to the final one. */
  async finish(tool: string, args: object = {}): Promise<any> {
    let result = await this.call(tool, args);
    while (result.status === 'pending') {
      const { pendingId } = result;
      result = await this.call('wait_for_result', { pendingId });
    }
    return result;
  }

  cost(): Cost {
    return {
      calls: this.log.length,
      tokens: this.sum(
        ({ args, text }) => tokensOf(JSON.stringify(args)) + tokensOf(text)
      ),
      ms: this.sum(({ ms }) => ms)
    };
  }

  copiedTokens(): number {
    return this.sum(({ copy }) => (copy ? tokensOf(JSON.stringify(copy)) : 0));
  }

  largestResult(): number {
    return Math.max(...this.log.map(({ text }) => tokensOf(text)));
  }

  /** Every text and number in the results, without JSON's escapes. */
  seen(): string {
    return this.log.flatMap(({ value }) => leavesOf(value)).join('\n');
  }

  transcript(): string {
    return this.log
      .map(
        ({ args, text, ms }) =>
          `> ${JSON.stringify(args)} (${ms.toFixed(0)} ms)\n${text}`
      )
      .join('\n');
  }

  private sum(part: (entry: Meter['log'][number]) => number): number {
    return this.log.reduce((sum, entry) => sum + part(entry), 0);
  }
}

function leavesOf(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(leavesOf)
    : [value];
}
