import { Panel } from '@lumino/widgets';

import type { IUi } from '../context';
import { PANEL_ID } from '../context';
import { agentIcon } from '../icons';

/** The Agent side panel. Its contents load when it first shows. */
export class AgentPanel extends Panel {
  constructor(private _ui: IUi) {
    super();
    this.id = PANEL_ID;
    this.title.icon = agentIcon;
    this.title.caption = _ui.trans.__('Agent');
    this.addClass('jp-WebMCP-panel');
    this.node.tabIndex = -1;
    this.node.role = 'region';
    this.node.ariaLabel = this.title.caption;
  }

  protected override onBeforeShow(): void {
    void import('./contents').then(({ Contents }) => {
      if (this.widgets.length === 0) {
        this.addWidget(new Contents(this._ui));
      }
    });
  }

  protected override onActivateRequest(): void {
    this.node.focus();
  }
}
