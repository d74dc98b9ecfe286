import type { IUi } from '../context';

/** One fact about the page's state, and what to do about it. */
export interface INotice {
  level: 'info' | 'warning' | 'error';
  /** A few words, for the status bar. */
  summary: string;
  /** Text between backticks is something to type. */
  text: string;
}

/** The first notice says whether agents can use the tools. */
export function noticesOf(ui: IUi): INotice[] {
  const { state, trans } = ui;
  const { fault } = state.policy;
  const notices: INotice[] = [];
  if (fault) {
    notices.push({
      level: 'error',
      summary: trans.__('unusable settings'),
      text: trans.__(
        'Every call is refused until you correct the WebMCP settings, in the Settings Editor or in their file. %1',
        fault
      )
    });
  }
  if (state.paused) {
    notices.push({
      level: 'warning',
      summary: trans.__('paused'),
      text: trans.__(
        'Agents are paused, so every call is refused. Resume them in the Agent panel.'
      )
    });
  }
  return [...notices, registration(ui)];
}

export function connectionNotice({
  waysIn: { connectedAgents: names },
  trans
}: IUi): INotice | undefined {
  return names.length === 0
    ? undefined
    : {
        level: 'info',
        summary: trans._n('%1 agent', '%1 agents', names.length),
        text: trans.__(
          'Connected through `jupyter webmcp`: %1. The Agent panel lists the calls, and can pause them.',
          names.join(', ').replaceAll('`', "'")
        )
      };
}

function registration({ registry, trans, waysIn }: IUi): INotice {
  const status = waysIn.webmcp;
  const tools = trans._n('%1 tool', '%1 tools', registry.listed().length);
  switch (status.state) {
    case 'starting':
      return {
        level: 'info',
        summary: trans.__('starting'),
        text: trans.__('The tools are being registered.')
      };
    case 'native':
      return {
        level: 'info',
        summary: tools,
        text: trans.__(
          'The tools are registered with the browser. An agent outside it connects through a WebMCP bridge, or through `jupyter webmcp`.'
        )
      };
    case 'polyfill':
      return {
        level: 'info',
        summary: trans.__('%1 (polyfill)', tools),
        text: trans.__(
          'WebMCP is off in this browser, so a polyfill offers the tools to agents inside the page only. For an outside agent, start Chrome with `--enable-features=WebMCP` and use a bridge, or use `jupyter webmcp`, which works in any browser.'
        )
      };
    case 'insecure':
      return {
        level: 'warning',
        summary: trans.__('insecure origin'),
        text: trans.__(
          'Browsers offer WebMCP only to secure pages, and %1 is not one. Open Jupyter through https or localhost (an SSH tunnel will do), or use `jupyter webmcp`, which works in any browser.',
          location.origin
        )
      };
    case 'refused':
      return {
        level: 'error',
        summary: trans.__('registration refused'),
        text: trans.__(
          'The browser refused to register the tools. Remove the header `Permissions-Policy: tools=()` or `Origin-Agent-Cluster: ?0` from the server, give an embedding iframe `allow="tools"`, or use `jupyter webmcp`, which works in any browser. The browser said: %1',
          status.reason
        )
      };
  }
}
