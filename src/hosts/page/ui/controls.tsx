import type { LabIcon } from '@jupyterlab/ui-components';
import React from 'react';

import '../../../../style/controls.css';

interface IActionProps extends React.ButtonHTMLAttributes<HTMLButtonElement> {
  run: () => unknown;
  primary?: boolean;
}

export function Action({ run, primary, ...rest }: IActionProps): JSX.Element {
  return (
    <button
      type="button"
      className={`jp-WebMCP-action${primary ? ' jp-mod-primary' : ''}`}
      // The second click of a double click would hit whatever took this one's place.
      onClick={event => event.detail > 1 || run()}
      {...rest}
    />
  );
}

export function IconAction(props: {
  icon: LabIcon;
  label: string;
  run: () => unknown;
}): JSX.Element {
  const { icon, label, run } = props;
  return (
    <Action className="jp-WebMCP-iconAction" title={label} run={run}>
      <icon.react tag="span" className="jp-WebMCP-icon" />
    </Action>
  );
}

/** The first `step` of the items, and a button that shows as many more. */
export function Paged<T>(props: {
  items: readonly T[];
  step: number;
  more: (count: number) => string;
  children: (item: T, index: number) => React.ReactNode;
}): JSX.Element {
  const { items, step, more, children } = props;
  const [count, setCount] = React.useState(step);
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <Action className="jp-WebMCP-link" run={() => setCount(count * 2)}>
          {more(items.length - count)}
        </Action>
      )}
    </>
  );
}
