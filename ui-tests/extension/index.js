import { IWebMCPRegistry } from 'jupyter-webmcp';

export default {
  id: 'webmcp-example:plugin',
  autoStart: true,
  optional: [IWebMCPRegistry],
  activate(app, registry) {
    let ring = () => {};
    const tool = registry?.addTool({
      name: 'repeat',
      description: 'Repeat a word, at once or when the bell rings.',
      inputSchema: {
        properties: {
          word: { type: 'string' },
          times: { type: 'integer', minimum: 1 },
          wait: { type: 'boolean' }
        },
        required: ['word']
      },
      async execute({ word, times = 1, wait }, call) {
        if (word === '') {
          throw Object.assign(new Error('There is no word.'), {
            code: 'NOT_FOUND'
          });
        }
        if (wait) {
          call.reportProgress('Waiting for the bell.');
          await new Promise(resolve => (ring = resolve));
        }
        return { text: word.repeat(times) };
      }
    });
    app.commands.addCommand('webmcp-example:ring', { execute: () => ring() });
    app.commands.addCommand('webmcp-example:remove', {
      execute: () => tool.dispose()
    });
  }
};
