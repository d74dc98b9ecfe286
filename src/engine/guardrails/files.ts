import { blocked } from './policy';

// A name can follow a folder, or a drive such as "RTC:".

/** Files that Jupyter reads these guardrails, or the extension list, from. */
const OWNER_FILES =
  /(\.jupyterlab-settings|(^|[/:])(overrides\.json5?|page_config\.json|default_setting_overrides\.json5?|jupyter-lite\.(json|ipynb)))[. ]*$|(^|[/:])(overrides\.d|labconfig|labextensions|user-settings)(\/|$)/i;

/** Files that run as code when a kernel or the server starts. */
const START_FILES =
  /(^|[/:])(ipykernel_launcher(\.\w+)?|ipykernel(\.py|\/__(init|main)__\.py)|kernels\/[^/]+\/kernel\.json|(jupyter|ipython)\w*_config\.(py|json|d)|profile_\w+\/startup|\.jupytext\.py)[. ]*(\/|$)/i;

/** Copies that may be older than the access levels of their notebook. */
const NOTEBOOK_COPIES = /(^|[/:])(\.ipynb_checkpoints\/|\.~).*\.ipynb[. ]*$/i;

export function assertMayRead(path: string): void {
  if (NOTEBOOK_COPIES.test(path)) {
    throw blocked(
      `"${path}" is a checkpoint, which is not open to agents. Use the notebook itself.`
    );
  }
}

export function assertMayWrite(path: string): void {
  assertMayRead(path);
  if (/(^|[/:])\.ipynb_checkpoints(\/|$)/i.test(path)) {
    throw blocked(
      `"${path}" is where Jupyter keeps checkpoints, which only the owner can change.`
    );
  }
  if (START_FILES.test(path)) {
    throw blocked(
      `"${path}" would run when a kernel or Jupyter starts, so only the owner can change it.`
    );
  }
  if (OWNER_FILES.test(path)) {
    throw blocked(
      `"${path}" holds Jupyter's settings, which only the owner can change.`
    );
  }
}
