import { connectorPlugin } from './plugins/connector';
import { mainPlugin, registryPlugin } from './plugins/main';

export { IWebMCPRegistry } from './tokens';

export default [mainPlugin, registryPlugin, connectorPlugin];
