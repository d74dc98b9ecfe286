import { Dialog } from '@jupyterlab/apputils';
import { InputGroup, searchIcon, UseSignal } from '@jupyterlab/ui-components';
import React, { useState } from 'react';

import '../../../../../style/toolList.css';
import type { IToolListing } from '../../../../engine/tools/listing';
import type { ISchema } from '../../../../engine/tools/portableSchema';
import type { IUi } from '../context';
import { showOwnerDialog } from '../dialog';
import { connectionNotice, noticesOf } from './notices';

export async function showToolList(ui: IUi): Promise<void> {
  await showOwnerDialog({
    title: ui.trans.__('WebMCP Tools'),
    body: (
      <UseSignal signal={ui.changed}>{() => <ToolList ui={ui} />}</UseSignal>
    ),
    buttons: [Dialog.okButton({ label: ui.trans.__('Close') })],
    focusNodeSelector: 'input'
  });
}

function ToolList({ ui }: { ui: IUi }): JSX.Element {
  const { registry, trans } = ui;
  const [query, setQuery] = useState('');
  const words = query.toLowerCase().split(/\s+/);
  const tools = registry.listed().filter(tool => {
    const names = Object.keys(tool.inputSchema.properties ?? {});
    const text = [tool.name, tool.title, tool.description, ...names].join(' ');
    return words.every(word => text.toLowerCase().includes(word));
  });
  const notices = noticesOf(ui).concat(connectionNotice(ui) ?? []);
  return (
    <div className="jp-WebMCP-toolList">
      {notices.map(({ level, summary, text }) => (
        <p key={summary} className="jp-WebMCP-notice" data-level={level}>
          {text
            .split('`')
            .map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}
        </p>
      ))}
      <InputGroup
        placeholder={trans.__('Search tools')}
        aria-label={trans.__('Search tools')}
        type="search"
        rightIcon={searchIcon}
        value={query}
        onChange={event => setQuery(event.target.value)}
      />
      <div className="jp-WebMCP-tools">
        {tools.map(tool => (
          <Tool key={tool.name} tool={tool} ui={ui} />
        ))}
        {tools.length === 0 && (
          <p role="status">{trans.__('No tool matches.')}</p>
        )}
      </div>
    </div>
  );
}

function Tool({ tool, ui }: { tool: IToolListing; ui: IUi }): JSX.Element {
  const { trans } = ui;
  const { annotations, inputSchema } = tool;
  const hints = [
    annotations.readOnlyHint && trans.__('read-only'),
    annotations.consequentialHint && trans.__('consequential'),
    annotations.untrustedContentHint && trans.__('untrusted content')
  ].filter(hint => hint !== false);
  const properties = Object.entries(inputSchema.properties ?? {});
  return (
    <details className="jp-WebMCP-tool">
      <summary>
        <code>{tool.name}</code>
        <span className="jp-WebMCP-toolTitle">{tool.title}</span>
        {hints.map(hint => (
          <span key={hint} className="jp-WebMCP-hint">
            {hint}
          </span>
        ))}
      </summary>
      <p>{tool.description}</p>
      {properties.length > 0 && (
        <dl>
          {properties.map(([name, schema]) => (
            <React.Fragment key={name}>
              <dt>
                <code>{name}</code>
              </dt>
              <dd>
                <i>
                  {inputSchema.required?.includes(name)
                    ? trans.__('%1, required', typeOf(schema))
                    : typeOf(schema)}
                </i>{' '}
                {schema.description}
              </dd>
            </React.Fragment>
          ))}
        </dl>
      )}
    </details>
  );
}

function typeOf({ type, items, properties, enum: values }: ISchema): string {
  if (items) {
    return `${typeOf(items)}[]`;
  }
  return properties
    ? `{${Object.keys(properties).join(', ')}}`
    : (values?.join(' | ') ?? type);
}
