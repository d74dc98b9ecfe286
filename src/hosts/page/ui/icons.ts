import { LabIcon } from '@jupyterlab/ui-components';

function icon(name: string, path: string): LabIcon {
  return new LabIcon({
    name: `jupyter-webmcp:${name}`,
    svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24" aria-hidden="true"><path class="jp-icon3" fill="#616161" fill-rule="evenodd" d="${path}"/></svg>`
  });
}

export const agentIcon = icon(
  'agent',
  'M10 4q1.2 7.8 9 9-7.8 1.2-9 9-1.2-7.8-9-9 7.8-1.2 9-9zm9-3q.6 3.4 4 4-3.4.6-4 4-.6-3.4-4-4 3.4-.6 4-4z'
);

export const hiddenIcon = icon(
  'hidden',
  'M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20zM8.1 5.6A7.5 7.5 0 0 1 18.4 15.9zM5.6 8.1 15.9 18.4A7.5 7.5 0 0 1 5.6 8.1z'
);
