import type { VisibleCode } from './hiddenCode';
import {
  guardedHeader,
  HIDDEN,
  isShown,
  namesCell,
  withoutHiddenCode
} from './hiddenCode';
import { withoutEscapes } from './terminal';
import type { Json } from './values';
import { listed, textOf, trimLines } from './values';

/** The first line of a frame in IPython 8 and later, in Python, and in older IPython. */
const FRAME =
  /^(?: {2})?(?:(?:Cell|Input) In ?\[|File \S.*(?::\d+|", line \d+))|^(?:<[^>]+>|[^\s:][^:]*\.pyx?|[A-Z]:\\[^:]*\.pyx?) in \S|^\S+\.pyx?$/;
const FRAME_BODY = /^(?:\s|$|-*> *\d)/;
const MARKED_LINE = /^-*> *\d/;
const LINE_NUMBER = /^(?:\s*\(\.\.\.\))?(?:-*>)? *\d+(?: |$)/;
const FILLER = /^\s*(?:\(\.\.\.\)\s*)?$/;
const SKIPPED = /^\s*\[(?:\.\.\. skipping|Previous line repeated)/;
const BANNER = /^-{10,}$|^\S* *Traceback \(most recent call last\):?$/;
const CHAIN =
  /^(?:During handling of the above|The above exception was the direct)/;
const ERROR_LINE = /^[\w.<>]+(?::|$)/;
const LIBRARY_ROOT =
  /[\\/](?:(?:site|dist)-packages|[lL]ib[\\/]python[\d.]+(?:zip)?(?![\\/](?:site|dist)-packages|[\d.z]))[\\/]|\\[lL]ib\\(?!site-packages)/;
const LONGEST_UNFOLDED = 3;

interface IFrame {
  header: string;
  body: string[];
}

/** One exception of a chain. */
interface IException {
  frames: IFrame[];
  message: string[];
}

/** Pyodide names an error by its class's repr. */
export function errorNameOf(ename: unknown): string {
  return withoutEscapes(textOf(ename)).replace(
    /^<class '(?:.*\.)?([^.]+)'>$/,
    '$1'
  );
}

export function renderTraceback(output: Json, visible?: VisibleCode): string {
  const value = withoutEscapes(textOf(output.evalue)).trim();
  const error = [errorNameOf(output.ename), value].filter(Boolean).join(': ');
  const traceback = trimLines(
    withoutEscapes([output.traceback].flat().map(textOf).join('\n'))
  );
  const guarded = (text: string): string =>
    visible ? withoutHiddenCode(text, visible) : text;
  const chain = parse(traceback);
  if (chain) {
    const isLast = (index: number): boolean => index === chain.length - 1;
    return chain
      .flatMap(({ frames, message }, index) => [
        ...foldRepeats(foldFrames(frames, visible)),
        guarded(trimLines(message.join('\n')) || (isLast(index) ? error : ''))
      ])
      .filter(Boolean)
      .join('\n');
  }
  if (!traceback || traceback === error) {
    return guarded(error);
  }
  if (visible) {
    return `[traceback withheld: it may quote a hidden cell]\n${guarded(error)}`;
  }
  return value && traceback.includes(value)
    ? traceback
    : `${traceback}\n${error}`;
}

/** The exceptions of a Python traceback, or nothing for any other text. */
function parse(traceback: string): IException[] | undefined {
  const chain: IException[] = [{ frames: [], message: [] }];
  for (const line of traceback.split('\n')) {
    const { frames, message } = chain.at(-1)!;
    if (CHAIN.test(line)) {
      message.push(line);
      chain.push({ frames: [], message: [] });
    } else if (message.length) {
      message.push(line);
    } else if (FRAME.test(line.slice(0, 1000))) {
      frames.push({ header: line.trim(), body: [] });
    } else if (frames.length && FRAME_BODY.test(line)) {
      frames.at(-1)!.body.push(line);
    } else if (BANNER.test(line) || !line.trim() || SKIPPED.test(line)) {
      continue;
    } else if (ERROR_LINE.test(line)) {
      message.push(line);
    } else {
      return undefined;
    }
  }
  return chain.some(({ frames }) => frames.length) ? chain : undefined;
}

/** Of a run of library frames, only the call into it and the last one matter. */
function foldFrames(frames: IFrame[], visible?: VisibleCode): string[] {
  const texts: string[] = [];
  let run: IFrame[] = [];
  const endRun = (): void => {
    const shown = run.map(frame =>
      frameText(
        libraryPath(frame.header).replace(/( in [\w.<>]+)\(.*/, '$1'),
        frame
      )
    );
    if (run.length > LONGEST_UNFOLDED) {
      const folded = run.slice(1, -1);
      const packages = folded.map(
        ({ header }) =>
          /^(?:File )?"?(?:<frozen )?(\w*)/.exec(libraryPath(header))![1]
      );
      const count = `${folded.length} library frames`;
      shown.splice(1, folded.length, `[… ${count}: ${listed(packages, 4)}]`);
    }
    texts.push(...shown);
    run = [];
  };
  for (const frame of frames) {
    const { header } = frame;
    if (!namesCell(header) && isLibrary(header)) {
      run.push(frame);
      continue;
    }
    endRun();
    if (!visible || isFile(header)) {
      texts.push(frameText(header, frame));
    } else {
      const guarded = frameText(guardedHeader(header, frame.body), frame);
      texts.push(isVisible(frame, visible) ? guarded : HIDDEN);
    }
  }
  endRun();
  return texts;
}

/** Recursion repeats a few frames hundreds of times. */
function foldRepeats(texts: string[]): string[] {
  const seen = new Set<string>();
  const kept: string[] = [];
  let repeats = 0;
  texts.forEach((text, index) => {
    if (seen.has(text) && index < texts.length - 1) {
      repeats++;
      return;
    }
    if (repeats) {
      kept.push(
        repeats > 1 ? `[… ${repeats} repeated frames]` : texts[index - 1]
      );
    }
    seen.add(text);
    kept.push(text);
    repeats = 0;
  });
  return kept;
}

function isFile(header: string): boolean {
  return !namesCell(header) && !/^(?:File "?)?</.test(header);
}

function isLibrary(header: string): boolean {
  return (
    LIBRARY_ROOT.test(header) ||
    /<frozen |<__array_function__|\.p(?:yx|xi)\b/.test(header)
  );
}

/** The header without the folders above the package. */
function libraryPath(header: string): string {
  const root = LIBRARY_ROOT.exec(header);
  const [label] = /^(?:File "?)?/.exec(header)!;
  return root ? label + header.slice(root.index + root[0].length) : header;
}

/** A frame that quotes nothing could still name a hidden function. */
function isVisible({ body }: IFrame, visible: VisibleCode): boolean {
  const code = body.filter(line => !FILLER.test(line) && !SKIPPED.test(line));
  const numbered = code.some(line => MARKED_LINE.test(line));
  return (
    code.length > 0 &&
    code.every(line =>
      isShown(numbered ? line.replace(LINE_NUMBER, '') : line, visible)
    )
  );
}

/** The lines around the marked one add little, as the agent can read the cell. */
function frameText(header: string, { body }: IFrame): string {
  const numbered = body.some(line => MARKED_LINE.test(line));
  const kept = body.filter(
    line =>
      MARKED_LINE.test(line) ||
      !(
        FILLER.test(line) ||
        /skipping hidden/.test(line) ||
        (numbered && LINE_NUMBER.test(line))
      )
  );
  const code = kept.map(line =>
    line.replace(/^-*> *(\d+) +/, '--> $1 ').trimEnd()
  );
  return [header, ...code].join('\n');
}
