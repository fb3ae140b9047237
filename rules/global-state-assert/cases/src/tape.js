const frames = [];

function record(frame) {
  frames.push(frame);
}

function rewind() {
  frames.length = 0;
}

module.exports = { record, rewind, wipe: rewind, play: () => frames.slice() };
