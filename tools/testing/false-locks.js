// Loaded with `node --import`, it makes `flock` grant every lock, as Docker Desktop's bind mounts do.
const dlopen = process.dlopen.bind(process);

process.dlopen = (addon, ...rest) => {
  dlopen(addon, ...rest);
  const { load, errno, os } = addon.exports;
  if (!rest[0].endsWith('koffi.node')) return;
  const library = (path) => ({
    func: (signature) => (signature.includes(' flock(') ? () => 0 : load(path).func(signature)),
  });
  addon.exports = { load: library, errno, os };
};
