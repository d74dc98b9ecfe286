// Lets Jest import a file as text, as the bundler does for `with { type: 'text' }`.
module.exports = {
  /** @type {(source: string) => { code: string }} */
  process: source => ({ code: `module.exports = ${JSON.stringify(source)};` })
};
