import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect } from '@playwright/test';
import { ROOT } from '../../scripts/lib/project';
import type { Result } from './app';

export interface ServerConfig {
  command: string;
  args: string[];
}

/** An MCP client of a real WebMCP bridge, doing what an agent would. */
export abstract class Bridge {
  protected readonly client = new Client({ name: 'test', version: '0' });

  abstract navigate(url: string): Promise<void>;
  abstract toolList(): Promise<string>;
  abstract call(tool: string, args: object): Promise<Result>;
  /** A PNG in base64 that shows the element. */
  abstract screenshot(selector: string): Promise<string>;

  /** All the text that the bridge has returned. */
  transcript = '';

  async connect({ command, args }: ServerConfig): Promise<void> {
    const env = {
      ...process.env,
      CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
      // npx must use the checkout's copy, which has the documented version.
      npm_config_offline: 'true'
    };
    await this.client.connect(
      new StdioClientTransport({
        command,
        args,
        env,
        cwd: ROOT,
        stderr: 'ignore'
      })
    );
  }

  async waitForTools(): Promise<void> {
    await expect
      .poll(() => this.toolList(), { timeout: 30_000 })
      .toContain('restart_kernel');
  }

  close(): Promise<void> {
    return this.client.close();
  }

  protected async content(name: string, args: object = {}): Promise<any[]> {
    const result = await this.client.callTool({ name, arguments: { ...args } });
    return result.content as any[];
  }

  protected async text(name: string, args?: object): Promise<string> {
    const parts = await this.content(name, args);
    const text = parts.map(part => part.text ?? '').join('\n');
    this.transcript += text;
    return text;
  }

  protected async image(name: string, args: object): Promise<string> {
    const parts = await this.content(name, args);
    const image = parts.find(part => part.type === 'image');
    expect(image, JSON.stringify(parts).slice(0, 500)).toBeDefined();
    return image.data;
  }
}

/** The indented JSON object within a bridge's prose. */
function jsonIn(text: string): any {
  const json = text.match(/^\{$.*?^\}$/ms)?.[0];
  expect(json, text).toBeDefined();
  return JSON.parse(json!);
}

export class PlaywrightBridge extends Bridge {
  async navigate(url: string): Promise<void> {
    await this.text('browser_navigate', { url });
  }

  async toolList(): Promise<string> {
    await this.text('browser_snapshot');
    return JSON.stringify(await this.client.listTools());
  }

  async call(tool: string, args: object): Promise<Result> {
    return jsonIn(await this.text(`webmcp_${tool}`, args));
  }

  screenshot(selector: string): Promise<string> {
    return this.image('browser_take_screenshot', { target: selector });
  }
}

export class DevToolsBridge extends Bridge {
  private pageId = 1;

  async navigate(url: string): Promise<void> {
    await this.text('navigate_page', { pageId: this.pageId, url });
  }

  toolList(): Promise<string> {
    return this.text('list_webmcp_tools', { pageId: this.pageId });
  }

  async call(toolName: string, args: object): Promise<Result> {
    const text = await this.text('execute_webmcp_tool', {
      pageId: this.pageId,
      toolName,
      input: JSON.stringify(args)
    });
    return jsonIn(text).output;
  }

  /** It takes no selector, so this is the whole window. */
  screenshot(): Promise<string> {
    return this.image('take_screenshot', { pageId: this.pageId });
  }
}
