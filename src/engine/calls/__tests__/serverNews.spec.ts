import { MemoryStorage } from '../../../hosts/memory/storage';
import { failedResult } from '../../core/errors';
import { disconnectError } from '../../kernels/disconnectReasons';
import { withServerNews } from '../serverNews';

test('a result says that the server is down only for as long as it is', async () => {
  const result = failedResult(disconnectError('unreachable'));
  const storage = new MemoryStorage();
  storage.before = () => Promise.reject(new Error('No connection'));
  expect(await withServerNews(result, storage)).toEqual(result);
  storage.before = () => undefined;
  expect(await withServerNews(result, storage)).toEqual({
    ...result,
    error: expect.stringContaining('is back now')
  });
});
