import { blocked } from './policy';

/** Files that Jupyter reads these guardrails, or the extension list, from. */
const OWNER_FILES =
  /(\.jupyterlab-settings|(^|\/)(overrides\.json5?|page_config\.json|default_setting_overrides\.json5?|jupyter-lite\.(json|ipynb)))[. ]*$|(^|\/)(overrides\.d|labconfig|labextensions|user-settings)(\/|$)/i;

/** Copies that may be older than the access levels of their notebook. */
const NOTEBOOK_COPIES = /(^|\/)(\.ipynb_checkpoints\/|\.~).*\.ipynb[. ]*$/i;

export function assertMayRead(path: string): void {
  if (NOTEBOOK_COPIES.test(path)) {
    throw blocked(
      `"${path}" is a checkpoint, which is not open to agents. Use the notebook itself.`
    );
  }
}

export function assertMayWrite(path: string): void {
  assertMayRead(path);
  if (/(^|\/)\.ipynb_checkpoints(\/|$)/i.test(path)) {
    throw blocked(
      `"${path}" is where Jupyter keeps checkpoints, which only the owner can change.`
    );
  }
  if (OWNER_FILES.test(path)) {
    throw blocked(
      `"${path}" holds Jupyter's settings, which only the owner can change.`
    );
  }
}
