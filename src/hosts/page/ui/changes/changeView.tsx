import type * as nbformat from '@jupyterlab/nbformat';
import type { TranslationBundle } from '@jupyterlab/translation';
import React, { useMemo } from 'react';

import '../../../../../style/changes.css';
import type { IChange } from '../../../../engine/activity/change';
import { sourceOf } from '../../../../engine/activity/change';
import { Paged } from '../controls';
import type { DiffLine } from './diffLines';
import { diffLines } from './diffLines';

const CHANGES_AT_FIRST = 20;
const LINES_AT_FIRST = 200;
const TAGS = { added: 'ins', removed: 'del', same: 'div' } as const;

/** What happens to each cell, in words and as a diff. */
export function Changes(props: {
  changes: readonly IChange[];
  trans: TranslationBundle;
}): JSX.Element {
  const { changes, trans } = props;
  return (
    <Paged
      items={changes}
      step={CHANGES_AT_FIRST}
      more={n => trans._n('%1 more cell…', '%1 more cells…', n)}
    >
      {(change, index) => <Change key={index} change={change} trans={trans} />}
    </Paged>
  );
}

function Change(props: {
  change: IChange;
  trans: TranslationBundle;
}): JSX.Element {
  const { change, trans } = props;
  const [before, after] = [change.before, change.after].map(placed =>
    placed ? sourceOf(placed.cell) : ''
  );
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const number = (change.before ?? change.after)!.index + 1;
  const line = (each: DiffLine, key: number): JSX.Element =>
    each.kind === 'skipped' ? (
      <div key={key} className="jp-mod-skipped">
        {trans._n('%1 unchanged line', '%1 unchanged lines', each.count)}
      </div>
    ) : (
      React.createElement(TAGS[each.kind], { key }, each.text)
    );
  return (
    <div className="jp-WebMCP-change">
      <div className="jp-WebMCP-changeTitle">
        {change.id &&
          trans.__('Cell %1: %2', number, effectsOf(change, trans).join(', '))}
      </div>
      <div className="jp-WebMCP-diff">
        <Paged
          items={lines}
          step={LINES_AT_FIRST}
          more={n => trans._n('%1 more line…', '%1 more lines…', n)}
        >
          {line}
        </Paged>
      </div>
    </div>
  );
}

function effectsOf(
  { before, after }: IChange,
  trans: TranslationBundle
): string[] {
  if (!after) {
    return [
      hasOutputs(before!.cell)
        ? trans.__('deleted with its outputs')
        : trans.__('deleted')
    ];
  }
  const { cell, index } = after;
  if (!before) {
    return [trans.__('new %1 cell', cell.cell_type)];
  }
  const old = before.cell;
  const effects = [
    sourceOf(old) !== sourceOf(cell) && trans.__('edited'),
    before.index !== index && trans.__('moved to position %1', index + 1),
    old.cell_type !== cell.cell_type &&
      trans.__('changed from %1 to %2', old.cell_type, cell.cell_type),
    tagsOf(old) !== tagsOf(cell) && trans.__('tags set to %1', tagsOf(cell)),
    hasOutputs(old) && !hasOutputs(cell) && trans.__('outputs cleared')
  ].filter(effect => effect !== false);
  return effects.length ? effects : [trans.__('same text')];
}

function hasOutputs({ outputs }: nbformat.ICell): boolean {
  return Array.isArray(outputs) && outputs.length > 0;
}

function tagsOf(cell: nbformat.ICell): string {
  return JSON.stringify(cell.metadata?.tags ?? []);
}
