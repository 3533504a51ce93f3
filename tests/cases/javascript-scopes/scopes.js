const { join, sep: separator = fallback } = require("path");
let depth = 0; // depth of walk

function walk(root, { filter, limit = depth }, ...rest) {
  seen = found;
  if (filter) {
    var seen = 1;
    let found = [], root = null;
    found[limit] = root;
  }
  again: for (const [key, value] of rest) {
    if (/key/.test(`${key} value`)) continue again;
  }
  try {
    rest.forEach(item => visit(item, root.name));
  } catch ({ message }) {
    depth++;
  }
  return { seen, root: separator };
}

const visit = async (item) => item;
module.exports.reset = function () { depth = 0; };
Queue.prototype.drain = function () {};
const hooks = { before() {}, after: () => {} };

class Walker extends Base {
  #steps = 0;
  constructor(root) {
    this.root = root;
  }
  step() {
    this.#steps += 1;
    return new Walker(root);
  }
}
