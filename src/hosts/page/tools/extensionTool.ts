import { describeValue } from '../bridge/describeValue';
import type { ErrorCode, Fields } from '../../../engine/core/errors';
import {
  ERROR_CODES,
  isRecord,
  messageOf,
  ToolError
} from '../../../engine/core/errors';
import { TOOL_NAME } from '../../../engine/guardrails/settings';
import type { IWebMCPRegistry } from '../../../tokens';
import type { IPageTool } from './pageTool';
import { schemaArguments } from './schemaArguments';

/** The fields that say how a call went, which only the dispatcher sets. */
const RESERVED = ['success', 'isError', 'status', 'pendingId'];

/** Another extension's tool, in the form that the registry lists. */
export function extensionTool(definition: IWebMCPRegistry.ITool): IPageTool {
  const { name, title, description, annotations = {}, runsCode } = definition;
  if (!TOOL_NAME.test(name)) {
    throw new Error(
      `A tool's name is 1 to 64 letters, digits, "_" or "-", unlike "${name}".`
    );
  }
  const {
    readOnlyHint,
    consequentialHint = true,
    untrustedContentHint = true
  } = annotations;
  const declared = schemaArguments(definition.inputSchema);
  return {
    name,
    title: title ?? name,
    description,
    arguments: declared,
    effect: readOnlyHint
      ? 'read'
      : consequentialHint
        ? 'consequential'
        : 'change',
    trusted: !untrustedContentHint,
    prepare: input => ({
      type: 'extension',
      args: declared.parse(input),
      readOnly: !!readOnlyHint,
      runsCode: !!runsCode
    }),
    async run(args, call) {
      try {
        return fieldsOf(await definition.execute(args, call));
      } catch (error) {
        const { code } = (error ?? {}) as { code?: ErrorCode };
        const known = code && ERROR_CODES.includes(code);
        throw new ToolError(known ? code : 'COMMAND_FAILED', messageOf(error));
      }
    }
  };
}

function fieldsOf(returned: unknown): Fields {
  const value = describeValue(returned);
  if (isRecord(value) && value.success === false) {
    throw new Error(JSON.stringify(value));
  }
  return isRecord(value) && !RESERVED.some(key => key in value)
    ? value
    : { result: value };
}
