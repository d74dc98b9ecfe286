import type { ISettingRegistry } from '@jupyterlab/settingregistry';
import { DefaultSchemaValidator } from '@jupyterlab/settingregistry';

import type { Fields } from '../../../engine/core/errors';
import type { IArguments } from '../../../engine/tools/arguments';
import {
  invalidArguments,
  withoutNulls
} from '../../../engine/tools/arguments';
import { portableSchema } from '../../../engine/tools/portableSchema';

/** Arguments declared in JSON Schema, checked by the validator that JupyterLab ships. */
export function schemaArguments(declared: object = {}): IArguments {
  const portable = portableSchema(declared);
  const strict: Fields = {
    additionalProperties: false,
    ...declared,
    type: 'object'
  };
  delete strict.$schema;
  let validator: DefaultSchemaValidator | undefined;
  return {
    schema: () => portable,
    parse: input => {
      const raw = JSON.stringify(withoutNulls(input));
      validator ??= new DefaultSchemaValidator();
      const plugin = {
        id: 'arguments',
        schema: strict,
        raw
      } as ISettingRegistry.IPlugin;
      const errors = validator.validateData(plugin, false);
      if (errors) {
        const problems = errors.map(({ instancePath, message, params }) =>
          typeof params?.additionalProperty === 'string'
            ? `Unknown: ${params.additionalProperty}.`
            : `${instancePath.slice(1) || 'The input'} ${message}.`
        );
        throw invalidArguments(problems.join(' '), portable);
      }
      return JSON.parse(raw) as Fields;
    }
  };
}
