// What the fit needs of the source. It is bundled anew, since the word lists are read on import.

export { maskNoise } from '../../../src/fingerprint/noise.js';
export { isStock, wordsOf } from '../../../src/fingerprint/vocabulary.js';
export { compareSpecimens, rulesOut } from '../../../src/link/match-paste.js';
export { DIFFERENCES, DOUBTS, LIKENESSES } from '../../../src/link/overlap/signs.js';
export { readPastes } from '../../../src/link/pastes.js';
export { createExaminer } from '../../../src/link/specimen.js';
export { EMPTY_CONFIG } from '../../../src/model/config.js';
