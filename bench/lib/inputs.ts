import { streamOutput } from '../../ui-tests/support/plain';
import { Generator } from './generate';

/** A notebook and a text file of one size. They run in any Python kernel. */
export interface Input {
  notebook: any;
  text: string;
}

/** In the middle cell and on the middle line, and nowhere else. */
export const NEEDLE = 'threshold = ';

export function inputOfCells(count: number, seed: string): Input {
  return input(count, seed, '');
}

/** 200 cells whose printed output makes up the size, and as much text. */
export function inputOfBytes(bytes: number, seed: string): Input {
  const line =
    'step 1200 of 5000: loss 0.4172, accuracy 0.8853, rate 3e-4, 41 batches/s\n';
  const log = line.repeat(bytes / 200 / line.length);
  const { notebook, text } = input(200, seed, log);
  return { notebook, text: text + log.repeat(200) };
}

function input(count: number, seed: string, log: string): Input {
  const generator = new Generator(seed);
  const cells = Array.from({ length: count }, (_, index) => {
    const limit = generator.below(1000);
    const source = `total_${index} = sum(range(${limit}))\nprint("Total:", total_${index})`;
    const printed = `${log}Total: ${(limit * (limit - 1)) / 2}\n`;
    return index === count / 2
      ? { source: `${NEEDLE}0` }
      : index % 10 === 1
        ? { cell_type: 'markdown' as const, source: `## Part ${index}` }
        : {
            source,
            execution_count: index + 1,
            outputs: [streamOutput(printed)]
          };
  });
  return {
    notebook: generator.notebook(cells),
    text: cells.map(({ source }) => `${source}\n`).join('')
  };
}
