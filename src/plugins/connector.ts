import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';

import { Connector } from '../hosts/page/connector/connector';
import type { IPage } from '../hosts/page/buildPage';
import { IWebMCPPage } from './services';

export const connectorPlugin: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-webmcp:connector',
  description: 'Takes calls from `jupyter webmcp` and from MCP over HTTP.',
  autoStart: true,
  requires: [IWebMCPPage],
  activate: (app, page: IPage): void => {
    // The server extension sets this; without it there is nothing to ask.
    if (PageConfig.getOption('webmcpConnector') === 'true') {
      new Connector(app.name, app.serviceManager.serverSettings, page);
    }
  }
};
