import { sourcesOf, worldWith } from '../../__tests__/support/world';
import { hashText } from '../../core/text';
import type { Edit } from '../edits';

async function stored(source: string[], edit: Edit): Promise<unknown[]> {
  const cells = ['a', 'b'].map(id => ({ id, cell_type: 'raw', source }));
  const { world, agent, notebookPath } = worldWith('closed', cells);
  await agent.ok('edit_notebook', { notebookPath, edits: [edit] });
  return sourcesOf(JSON.parse(world.storage.read(notebookPath)!));
}

describe.each(['\r\n', '\r'])('with %j for line ends', end => {
  const source = [`x${end}`, 'y'];
  const target = { action: 'edit', cellId: 'a' } as const;

  test.each(['\n', end])(
    'find matches %j, and other cells stay',
    async sent => {
      const edit = { ...target, find: `x${sent}y`, replace: `1${sent}2` };
      expect(await stored(source, edit)).toEqual(['1\n2', source]);
    }
  );

  test('the hash is that of the plain text', async () => {
    const edit = {
      ...target,
      sourceHash: hashText('x\ny'),
      content: `1${end}2`
    };
    expect((await stored(source, edit))[0]).toBe('1\n2');
  });

  test('a new cell gets plain lines', async () => {
    const edit = { action: 'add', content: `1${end}2` } as const;
    expect((await stored(source, edit))[2]).toBe('1\n2');
  });
});
