import { buildExtension } from './lib/extension';

buildExtension();
