import { LIMITS } from '../../core/limits';
import { OutputCollector } from '../outputCollector';

const stream = (text: string) => ({
  output_type: 'stream',
  name: 'stdout',
  text
});

test('of endless printing, the start and the end are kept, with a mark', () => {
  const collector = new OutputCollector();
  const block = 'line\n'.repeat(200_000);
  for (const text of ['first\n', ...Array(25).fill(block), 'last\n']) {
    collector.add(stream(text));
  }
  const text = collector.outputs[0].text as string;
  expect(text.length).toBeLessThanOrEqual(LIMITS.keptOutputCharacters);
  expect([text.slice(0, 6), text.slice(-5)]).toEqual(['first\n', 'last\n']);
  expect(text.includes('too much output to keep')).toBe(true);
});

test('of endless displays, the first and the last are kept, with a mark', () => {
  const collector = new OutputCollector();
  const count = LIMITS.keptOutputs * 3;
  for (let index = 0; index < count; index++) {
    collector.add({
      output_type: 'display_data',
      data: { 'text/plain': `${index}` },
      metadata: {}
    });
  }
  const { outputs } = collector;
  expect(outputs.length).toBeLessThanOrEqual(LIMITS.keptOutputs);
  expect([outputs[0].data, outputs.at(-1)!.data]).toEqual([
    { 'text/plain': '0' },
    { 'text/plain': `${count - 1}` }
  ]);
  expect(outputs.some(({ text }) => String(text).includes('outputs cut'))).toBe(
    true
  );
});
