/**
 * Puts `around` in the way of a function, which keeps its name, its length and its promisified form.
 * @param {Inner} owner
 * @param {string} name
 * @param {(original: Function, self: Inner, args: Inner[]) => unknown} around
 */
module.exports = function wrap(owner, name, around) {
  if (typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: around });
};
