import { playLikeJupyter } from '../src/engine/__tests__/support/likeJupyter';
import { expect, test } from './support';

const PRELUDE = `import os, time
from IPython.display import clear_output, update_display
def wait_for(name):
    while not os.path.exists(name): time.sleep(0.02)`;

// src/engine/__tests__/memoryHost.spec.ts holds the memory host to the same list.
test('Jupyter gives the results that the memory host does', async ({
  lab,
  files
}) => {
  files.writeNotebook('a.ipynb', []);
  await playLikeJupyter({
    folder: files.folder,
    call: (tool, args) => lab.call(tool, args),
    open: path => lab.open(path),
    read: name => files.read(name),
    openGate: name => files.write(name, ''),
    prelude: PRELUDE,
    // One run shows every difference.
    expectEqual: (actual, expected) => expect.soft(actual).toEqual(expected)
  });
});
