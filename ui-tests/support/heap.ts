import type { CDPSession } from '@playwright/test';

/** V8 goes on compiling hot code, and DevTools keeps a record of each request. */
const NOT_DATA = ['code', 'native'];

/** The bytes of the JavaScript values that a page keeps alive. */
export async function heapData(session: CDPSession): Promise<number> {
  let json = '';
  const add = ({ chunk }: { chunk: string }) => (json += chunk);
  session.on('HeapProfiler.addHeapSnapshotChunk', add);
  await session.send('HeapProfiler.takeHeapSnapshot');
  session.off('HeapProfiler.addHeapSnapshotChunk', add);

  const { nodes, snapshot } = JSON.parse(json);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, size] = ['type', 'self_size'].map(name => fields.indexOf(name));
  let bytes = 0;
  for (let node = 0; node < nodes.length; node += fields.length) {
    if (!NOT_DATA.includes(types[type][nodes[node + type]])) {
      bytes += nodes[node + size];
    }
  }
  return bytes;
}
