import { buildExtension } from './lib/extension';
import { installPython } from './lib/python';

installPython(['lab', 'test']);
buildExtension();
