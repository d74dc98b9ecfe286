// `jupyter webmcp` lists these tools until a page has told it its own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOOLS } from '../src/engine/tools';
import { listingOf } from '../src/engine/tools/listing';
import { ROOT } from './lib/project';

writeFileSync(
  join(ROOT, 'jupyter_webmcp/tools.json'),
  JSON.stringify(TOOLS.filter(tool => !tool.optional).map(listingOf))
);
