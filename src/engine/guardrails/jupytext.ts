import { PathExt } from '@jupyterlab/coreutils';

import type { Fields } from '../core/errors';
import { isRecord } from '../core/errors';

/** The names of the files that can pair all the notebooks below their folder. */
export const CONFIG_NAME =
  /^(\.?jupytext(\.(toml|ya?ml|json))?|pyproject\.toml)$/i;

/** YAML between two `---` lines at the top, behind any language's comment sign. */
const HEADER =
  /^(?:.*\n){0,4}?([^\w\n]{0,3}?) ?---[ *)]*\n([^]*?)\n\1 ?---[ *)]*$/m;
const HEADER_LENGTH = 100_000;

const ENDINGS: Record<string, string> = {
  notebook: 'ipynb',
  markdown: 'md',
  myst: 'md',
  pandoc: 'md',
  rmarkdown: 'Rmd',
  quarto: 'qmd',
  marimo: 'py',
  script: 'auto',
  'c++': 'cpp'
};

/** One of a pair's formats: `root//folder/prefix/suffix.ending:style`. */
interface IFormat {
  root: string;
  folder: string;
  prefix: string;
  suffix: string;
  ending: string;
}

/** The YAML at the top of a text, if it can be jupytext's. */
export function headerOf(text: string): string | undefined {
  const top = text.slice(0, HEADER_LENGTH).replaceAll('\r', '');
  const match = new RegExp(HEADER, 'my').exec(top);
  // YAML's escapes can spell any key.
  if (!match || !/jupyt|\\/.test(match[2])) {
    return undefined;
  }
  const sign = match[1].length;
  return match[2]
    .split('\n')
    .map(line => (sign ? line.slice(sign).replace(/^ | \*\)$/g, '') : line))
    .join('\n');
}

/** The pairings that a header names, each a list of formats with commas between. */
export async function pairingsInHeader(header: string): Promise<string[]> {
  const fields = await parse(header, 'yaml');
  return [fields, fields.jupyter].flatMap(pairingsInMetadata);
}

export function pairingsInMetadata(metadata: unknown): string[] {
  const { jupytext, jupytext_formats, nbrmd_formats } = fieldsOf(metadata);
  return pairings(
    fieldsOf(jupytext).formats ?? jupytext_formats ?? nbrmd_formats
  );
}

export function pairingsInConfig(config: Fields): string[] {
  return pairings(config.formats ?? config.default_jupytext_formats);
}

/** jupytext's options in a file whose name fits `CONFIG_NAME`. */
export async function configIn(path: string, text: string): Promise<Fields> {
  const isYaml = /\.(ya?ml|json)$/i.test(path);
  const fields = await parse(text, isYaml ? 'yaml' : 'toml');
  return /pyproject\.toml$/i.test(path)
    ? fieldsOf(fieldsOf(fields.tool).jupytext)
    : fields;
}

/** The other files that `pairing` joins to the one at `path`. */
export function pairedPaths(path: string, pairing: string): string[] {
  const formats = pairing.split(',').map(formatOf);
  return formats
    .flatMap(from => formats.map(to => convert(path, from, to)))
    .filter((other): other is string => !!other && other !== path);
}

function pairings(value: unknown): string[] {
  if (Array.isArray(value)) {
    return value.flatMap(pairings);
  }
  if (typeof value === 'string') {
    return value.split(';');
  }
  // A table from folders to formats.
  const formats = Object.entries(fieldsOf(value)).map(([root, format]) =>
    root ? `${root.replace(/\/$/, '')}///${String(format)}` : String(format)
  );
  return formats.length ? [formats.join()] : [];
}

function formatOf(text: string): IFormat {
  const [, root = '', folder = '', prefix = '', name] =
    /^(?:(?:(.*)\/\/)?(?:(.*)\/)?(.*)\/)?([^/:]*)/s.exec(text.trim())!;
  const dot = name.lastIndexOf('.');
  return {
    root,
    folder,
    prefix,
    suffix: name.slice(0, Math.max(dot, 0)),
    ending: ENDINGS[name.toLowerCase()] ?? name.slice(dot + 1)
  };
}

/** The path in the format `to`, if `path` is in the format `from`. */
function convert(path: string, from: IFormat, to: IFormat): string | undefined {
  const ending = PathExt.extname(path).slice(1);
  const stem = PathExt.basename(path, `.${ending}`);
  const fits =
    from.ending === ending || (from.ending === 'auto' && ending !== 'ipynb');
  if (!fits || !stem.startsWith(from.prefix) || !stem.endsWith(from.suffix)) {
    return undefined;
  }
  let folder = `/${PathExt.dirname(path)}/`.replace('//', '/');
  // Formats such as "../notebooks//ipynb,../scripts//py" name folders side by side.
  const own = from.folder.replace(/^(\.\.\/)+/, '');
  if (own) {
    if (!folder.endsWith(`/${own}/`)) {
      return undefined;
    }
    folder = folder.slice(0, -own.length - 1);
  }
  if (from.root) {
    const at = folder.lastIndexOf(`/${from.root}/`);
    if (at < 0) {
      return undefined;
    }
    const below = folder.slice(at + from.root.length + 1);
    folder = `${folder.slice(0, at)}/${to.root}${below}`;
  }
  const base = stem.slice(from.prefix.length, stem.length - from.suffix.length);
  const other = PathExt.join(
    folder,
    to.folder.replace(/^(\.\.\/)+/, ''),
    `${to.prefix}${base}${to.suffix}.${to.ending === 'auto' ? 'py' : to.ending}`
  );
  return to === from ? undefined : other;
}

/** What does not parse pairs nothing, for jupytext either. */
async function parse(text: string, language: 'yaml' | 'toml'): Promise<Fields> {
  const parser = await (language === 'yaml'
    ? import('yaml').then(
        ({ parse }) =>
          (): unknown =>
            parse(text, {
              version: '1.1',
              uniqueKeys: false,
              logLevel: 'silent'
            })
      )
    : import('smol-toml').then(
        ({ parse }) =>
          (): unknown =>
            parse(text)
      ));
  try {
    return fieldsOf(parser());
  } catch {
    return {};
  }
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}
