import { mainPlugin, registryPlugin } from './plugins/main';
import { uiPlugin } from './plugins/ui';

export { IWebMCPRegistry } from './tokens';

export default [mainPlugin, registryPlugin, uiPlugin];
