import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { ReactWidget } from '@jupyterlab/ui-components';
import type { PanelLayout } from '@lumino/widgets';
import React from 'react';

import type { IProposal } from '../../../../engine/activity/activityState';
import { ProposalView } from '../changes/proposalView';
import type { IUi } from '../context';
import { COMMANDS } from '../context';
import { Action } from '../controls';

/** Shows a notebook's proposals at their cells: the oldest of each cell. */
export class ProposalCards {
  constructor(
    private _ui: IUi,
    private _panel: NotebookPanel
  ) {}

  /** Returns false if a card has to wait, as it would move what the user is typing. */
  draw(cells: ReadonlyMap<string, Cell>, typing: boolean): boolean {
    const { content, context } = this._panel;
    const wanted = new Map<Cell, IProposal[]>();
    for (const proposal of this._ui.activity.proposals.filter(
      ({ path }) => path === context.path
    )) {
      const { anchorId } = proposal;
      const cell = anchorId ? cells.get(anchorId) : content.widgets[0];
      if (cell) {
        wanted.set(cell, [...(wanted.get(cell) ?? []), proposal]);
      }
    }
    let complete = true;
    for (const cell of new Set([...this._cards.keys(), ...wanted.keys()])) {
      const above =
        typing &&
        !cell.isDisposed &&
        content.widgets.indexOf(cell) < content.activeCellIndex;
      if (above) {
        complete = false;
      } else {
        this._drawCard(cell, wanted.get(cell));
      }
    }
    return complete;
  }

  private _drawCard(cell: Cell, proposals?: IProposal[]): void {
    let card = this._cards.get(cell);
    if (!proposals) {
      card?.dispose();
      this._cards.delete(cell);
      return;
    }
    if (!card) {
      card = new Card(this._ui, cell);
      this._cards.set(cell, card);
    }
    card.proposals = proposals;
    card.update();
  }

  private _cards = new Map<Cell, Card>();
}

class Card extends ReactWidget {
  constructor(
    private _ui: IUi,
    private _cell: Cell
  ) {
    super();
    this.addClass('jp-WebMCP-card');
    // Keys and double clicks in the card are not meant for the notebook.
    this.node.dataset.lmSuppressShortcuts = 'true';
    this.node.ondblclick = event => event.stopPropagation();
    void _cell.ready.then(() => this._insert());
  }

  proposals: IProposal[] = [];

  protected render(): JSX.Element {
    const { app, trans } = this._ui;
    const [proposal, ...others] = this.proposals;
    const cell = this._cell;
    const returnFocus = (): void =>
      (proposal.kind === 'typing' ? cell.editor : cell.node)?.focus();
    return (
      <ProposalView
        key={proposal.id}
        ui={this._ui}
        proposal={proposal}
        onAnswer={returnFocus}
      >
        {others.length > 0 && (
          <Action run={() => app.commands.execute(COMMANDS.showPanel)}>
            {trans._n('%1 more', '%1 more', others.length)}
          </Action>
        )}
      </ProposalView>
    );
  }

  /** Below the input, as the outputs may be long. */
  private _insert(): void {
    if (!this.isDisposed && !this._cell.isDisposed) {
      const layout = this._cell.layout as PanelLayout;
      const input = layout.widgets.findIndex(widget =>
        widget.hasClass('jp-Cell-inputWrapper')
      );
      layout.insertWidget(input + 1, this);
    }
  }
}
