import {
  buildLiteSite,
  serveSite,
  type SiteOptions
} from '../../scripts/lib/liteSite';
import { freePort } from '../../scripts/lib/service';

export interface Site {
  pageUrl(path: string): string;
  dispose(): Promise<void>;
}

const EXPOSE_APP = {
  'jupyter-lite.json': {
    'jupyter-lite-schema-version': 0,
    'jupyter-config-data': { exposeAppInBrowser: true }
  }
};

/** Serves the demo as a JupyterLite site, which is built once for each name. */
export async function startLite(
  name = 'test',
  { config, venv, wheels = ['numpy==2.6.0'] }: SiteOptions = {}
): Promise<Site> {
  const folder = buildLiteSite(name, {
    config: { ...EXPOSE_APP, ...config },
    venv,
    wheels
  });
  const port = await freePort();
  const service = await serveSite(folder, port, venv);
  return {
    pageUrl: path => `http://127.0.0.1:${port}/${path}`,
    dispose: () => service.stop()
  };
}
