Router.prototype.route = function route(path) {
  return find(path);
};
module.exports = function create() {
  return start();
};
