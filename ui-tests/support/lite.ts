import { buildLiteSite, serveSite } from '../../scripts/lib/liteSite';
import { freePort } from '../../scripts/lib/service';

export interface Site {
  pageUrl(path: string): string;
  dispose(): Promise<void>;
}

export const EXPOSE_APP = {
  'jupyter-lite.json': {
    'jupyter-lite-schema-version': 0,
    'jupyter-config-data': { exposeAppInBrowser: true }
  }
};

/** Serves the demo as a JupyterLite site, which is built once for each name. */
export function startLite(
  name = 'test',
  config: Record<string, object> = {}
): Promise<Site> {
  return startSite(
    buildLiteSite(name, {
      config: { ...EXPOSE_APP, ...config },
      wheels: ['numpy==2.6.0']
    })
  );
}

export async function startSite(folder: string, venv?: string): Promise<Site> {
  const port = await freePort();
  const service = await serveSite(folder, port, venv);
  return {
    pageUrl: path => `http://127.0.0.1:${port}/${path}`,
    dispose: () => service.stop()
  };
}
