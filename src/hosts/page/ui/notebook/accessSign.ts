import type { TranslationBundle } from '@jupyterlab/translation';
import { lockIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import type { Access } from '../../../../engine/guardrails/access';
import { hiddenIcon } from '../icons';

/** The sign on a restricted cell, and in the toolbar of a restricted notebook. */
export class AccessSign extends Widget {
  constructor(private _trans: TranslationBundle) {
    super();
    this.addClass('jp-WebMCP-accessSign');
  }

  set level(level: Access) {
    if (this.node.dataset.access === level) {
      return;
    }
    const trans = this._trans;
    const signs = {
      write: undefined,
      read: { icon: lockIcon, text: trans.__('read-only for agents') },
      none: { icon: hiddenIcon, text: trans.__('hidden from agents') }
    };
    const sign = signs[level];
    this.node.dataset.access = level;
    this.node.replaceChildren(
      ...(sign ? [sign.icon.element({ tag: 'span' }), sign.text] : [])
    );
  }
}
