import { describeValue } from '../bridge/describeValue';
import type { ErrorCode, Fields } from '../../../engine/core/errors';
import {
  ERROR_CODES,
  isRecord,
  messageOf,
  ToolError
} from '../../../engine/core/errors';
import { assertUnfenced } from '../../../engine/guardrails/commands';
import { TOOL_NAME } from '../../../engine/guardrails/settings';
import type { IWebMCPRegistry } from '../../../tokens';
import type { ITool } from '../../../engine/tools/tool';
import { schemaArguments } from './schemaArguments';

/** The fields that say how a call went, which only the dispatcher sets. */
const RESERVED = ['success', 'isError', 'status', 'pendingId'];

/** Another extension's tool, in the form that the dispatcher runs. */
export function extensionTool(definition: IWebMCPRegistry.ITool): ITool {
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
  return {
    name,
    title: title ?? name,
    description,
    arguments: schemaArguments(definition.inputSchema),
    effect: readOnlyHint
      ? 'read'
      : consequentialHint
        ? 'consequential'
        : 'change',
    trusted: !untrustedContentHint,
    runs: runsCode ? 'code' : undefined,
    opensDialogs: true,
    async handler(args, call, { restrictions }) {
      await restrictions.checkOpenTexts();
      // It knows nothing of the owner's fences; one that only reads can cross the others.
      if (!readOnlyHint || restrictions.anyOpen) {
        assertUnfenced(call.policy, restrictions.anyOpen, name);
      }
      await restrictions.assertNoneNamed(args);
      const reportProgress = (message: string): void => {
        call.progress = () => ({ message });
      };
      try {
        return fieldsOf(
          await definition.execute(args, { agent: call.agent, reportProgress })
        );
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
