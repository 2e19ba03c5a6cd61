// Makes a `.wat` file a module whose default export is its binary, as the build does.
const { execFileSync } = require('node:child_process');

module.exports = {
  process(_source, path) {
    const bytes = execFileSync(process.execPath, [require.resolve('wabt/bin/wat2wasm'), path, '--output=-']);
    return { code: `exports.__esModule = true; exports.default = new Uint8Array([${[...bytes]}]);` };
  },
};
