function broken(size) {
  return measure(size);

const limit = 1;

function after(size) {
  return size;
}
