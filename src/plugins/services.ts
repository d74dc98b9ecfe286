import { Token } from '@lumino/coreutils';

import type { IPage } from '../hosts/page/buildPage';

/** What the main plugin shares with this extension's other plugins. */
export const IWebMCPPage = new Token<IPage>('jupyter-webmcp:IWebMCPPage');
