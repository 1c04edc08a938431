// Part of the v1 fingerprint: a message made only of these words says nothing of its cause.
const STOCK_WORDS = new Set(
  `a about after an and any are as at be been before being but by called can cannot could did didn do does doesn don during
  each for from got had has have here however if in instead into is isn it its must no non not of on one only or out over
  should so still than that the then there these this to too until up was wasn we were when where which while will with
  within would yet
  abort aborted actual actually assert asserted assertion assertions call caught check code command comparison condition
  contain contains context core deadline deep deeply diff differ different differs dumped empty equal equality equals err
  error errors evaluates eventually exceeded exception exceptions execution exit exited expect expectation expected
  expecting expects expression fail failed failing fails failure failures false falsy fatal finish finished found fulfilled
  function greater hook hooks identical killed left length less line longer make match max maximum message met mismatch
  never nil none null object occurred ok panic panicked process raise raised received result return returned right rhs lhs
  run running same satisfied see signal size status strict strictly string strings terminated test tests threw throw thrown
  time timed timeout took true truthy undefined unexpected unknown unwrap option value values wait waited waiting want
  completed wanted warning warnings zero operation future futures method mismatched calls exactly anonymous defined
  async done ensure promise resolves returning callback invoked specified jest increase long add set use argument last
  configure globally pass running lambda uses eq ne using compared pytest
  abandoned because reached suite msec attempted times passed normally complete expectmsg hit retry try
  forked vm without properly saying goodbye box dyn explicit following started ended
  data race detected index range bounds dereference pointer invalid memory address runtime segmentation fault violation`.split(
    /\s+/,
  ),
);

/** The words of masked text, in lower case. `toBeTruthy` and `link_closed` are one word each. */
export function wordsOf(masked: string): string[] {
  return masked.toLowerCase().match(/[a-z\u0080-\uffff][\w\u0080-\uffff]+/g) ?? [];
}

const FRAMEWORK_CALL =
  /^(?:assert_?\w{0,16}|expect_\w{2,5}|to(?:be|equal|strictequal|have|match|throw|contain)\w*|testtimeout|settimeout|assertion\w+)$/;

/** Whether any test framework might print the word, about any failure. */
export function isStock(word: string): boolean {
  return STOCK_WORDS.has(word) || FRAMEWORK_CALL.test(word);
}
