// Notebooks that look like an analysis, the same for the same seed.
import { createHash } from 'node:crypto';
import { notebookOf, streamOutput } from '../../ui-tests/support/plain';

export interface Cell {
  source: string;
  cell_type?: 'markdown';
  [field: string]: unknown;
}

const MEASURES = ['fare', 'distance', 'minutes', 'tip', 'rating'];
const GROUPS = ['zone', 'weekday', 'payment'];
const STATISTICS = ['mean', 'median', 'max', 'std'];

/** Makes the dataframe `trips` that the generated cells work on. */
export const LOAD_TRIPS = `import numpy as np
import pandas as pd

rng = np.random.default_rng(7)
trips = pd.DataFrame({name: rng.gamma(4, 3, 2000) for name in ${JSON.stringify(MEASURES)}})
trips["zone"] = rng.choice(["north", "east", "south", "west"], 2000)
trips["weekday"] = rng.integers(0, 5, 2000)
trips["payment"] = rng.choice(["card", "cash", None], 2000)
trips.loc[rng.random(2000) < 0.1, "tip"] = np.nan`;

export class Generator {
  constructor(private readonly seed: string) {}

  private draws = 0;

  below(limit: number): number {
    return parseInt(this.hex().slice(0, 8), 16) % limit;
  }

  /** Sections of a heading and five code cells, each of which runs on `trips`. */
  analysis(count: number): Cell[] {
    return Array.from({ length: count }, (_, index) =>
      index % 6 === 0 ? this.heading(index / 6 + 1) : this.code(index)
    );
  }

  /** An analysis with outputs, as if it had been run. */
  finishedAnalysis(count: number): Cell[] {
    return this.analysis(count).map((cell, index) =>
      cell.cell_type
        ? cell
        : {
            ...cell,
            execution_count: index,
            outputs: /\nprint\(/.test(cell.source) ? [this.output()] : []
          }
    );
  }

  /** A cell of one to three lines. Three in five print something. */
  code(index: number): Cell {
    const [measure, other, group, statistic] = [
      MEASURES,
      MEASURES,
      GROUPS,
      STATISTICS
    ].map(names => names[this.below(names.length)]);
    const name = `${measure}_${statistic}_${index}`;
    const limit = 5 + this.below(10);
    const sources = [
      `${name} = trips.groupby("${group}")["${measure}"].${statistic}()\nprint(${name}.round(2))`,
      `long_trips = trips[trips["${other}"] > ${limit}]\n${name} = long_trips["${measure}"].${statistic}()\nprint(f"${statistic} ${measure} above ${limit}: {${name}:.3f}")`,
      `${name} = trips["${measure}"].quantile([0.25, 0.5, 0.${70 + limit}])\nprint(${name}.round(2).tolist())`,
      `# Outliers would distort the ${statistic}\n${name} = trips["${measure}"].clip(upper=${limit * 4}).${statistic}()`,
      `${name} = (trips["${measure}"] / trips["${other}"]).${statistic}()`
    ];
    return { source: sources[this.below(sources.length)] };
  }

  /** The cells get ids like JupyterLab's own. */
  notebook(cells: Cell[]): any {
    return notebookOf(
      cells.map(cell => ({
        id: this.hex().replace(
          /(.{8})(.{4})(.{4})(.{4})(.{12}).*/,
          '$1-$2-$3-$4-$5'
        ),
        ...cell
      }))
    );
  }

  private heading(section: number): Cell {
    const measure = MEASURES[this.below(MEASURES.length)];
    const group = GROUPS[this.below(GROUPS.length)];
    return {
      cell_type: 'markdown',
      source: `## ${section}. The ${measure} by ${group}\n\nDoes the ${measure} depend on the ${group}, once the short trips are left out?`
    };
  }

  private output(): object {
    const lines = ['east', 'north', 'south', 'west']
      .slice(this.below(4))
      .map(zone => `${zone.padEnd(9)}${this.below(4000) / 100}\n`);
    return streamOutput(lines.join(''));
  }

  private hex(): string {
    return createHash('sha256')
      .update(`${this.seed} ${this.draws++}`)
      .digest('hex');
  }
}
