exports.forward = exports.limit = void 0;
exports.forward = new Cursor(1);
module.exports.limit = 8;
exports.limit = 9;
exports.walk = walk;
other.size = 2;
visitors["Program:exit"] = function () { finish(); };
